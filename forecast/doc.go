// Package forecast forecasts a series from its times and values alone.
//
// [Fit] reads the step and the seasons from the calendar, chooses the plain or
// the log scale, finds level shifts and anomalies, and averages a few Gaussian
// processes whose parameters have priors. [Model.Ahead] gives the forecast,
// [Model.Parts] its trend and seasons, and [Backtest] how it would have done.
//
// This package only builds models. The result is a [gp.Predictor], which can be
// read, saved, sampled and updated like any other. Time grows in proportion to the rows.
package forecast
