// Package beamforecast forecasts any number of series on Apache Beam.
//
//	rows, badRows := beamforecast.Read(s, "sales/*.parquet", columns, nil)
//	results, badSeries := beamforecast.Forecast(s, &forecast.Spec{Ahead: 12}, rows)
//	beamforecast.Write(s, "forecasts.csv", 1, results)
//
// Only [Forecast] is needed: it takes [Rows] from any source. All the modelling is in package
// forecast, and the results are those that it gives for the same series in one process.
//
// The pipeline is a batch, in the global window. Its counters are in the namespace [Namespace].
package beamforecast
