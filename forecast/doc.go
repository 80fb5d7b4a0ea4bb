// Package forecast forecasts series from their times and values.
//
// [Run] takes a frame of one series or many, and does what gpdemo forecast does.
// The series of a collection help each other; [Learn] and [Shared.Forecast] split
// that work for callers who spread it over machines.
//
// [Fit] is for one series. It reads the step and the seasons from the calendar, works
// out what the values can be, finds closed days, level shifts and anomalies, and averages
// a few Gaussian processes whose parameters have priors. [Model.Ahead] gives the
// forecast, [Model.Parts] its trend and seasons, and [Backtest] how it would have done.
//
// This package only builds models. The result is a [gp.Predictor], which can be
// read, saved, sampled and updated like any other. Time grows in proportion to the rows.
package forecast
