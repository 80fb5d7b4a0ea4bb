package beamforecast_test

import (
	"context"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	"example.com/covary/beam/beamforecast"
	"example.com/covary/forecast"
)

func Example() {
	beam.Init()
	pipeline, s := beam.NewPipelineWithRoot()
	columns := beamforecast.Columns{By: []string{"store", "product"}, Time: "date", Value: "units"}
	rows, badRows := beamforecast.Read(s, "sales/*.parquet", columns, nil)
	results, badSeries := beamforecast.Forecast(s, &forecast.Spec{Ahead: 28}, rows)
	beamforecast.Write(s, "forecasts.csv", 1, results)
	beamforecast.WriteProblems(s, "problems.csv", beam.Flatten(s, badRows, badSeries))
	if err := beamx.Run(context.Background(), pipeline); err != nil {
		log.Fatal(err)
	}
}
