package main

import (
	"context"
	"slices"

	"example.com/covary/forecast"
)

// seriesOutcome is what became of one series.
type seriesOutcome struct {
	keyedSeries
	err      error
	summary  seriesSummary
	warnings []string

	// These are nil after release.
	model             *forecast.Model
	forecast          *forecast.Forecast
	holdout, backtest *forecast.Score
}

func (c *forecastCommand) forecastOne(ctx context.Context, o *seriesOutcome, s *forecast.Settings) (err error) {
	if c.holdout > 0 {
		o.holdout, err = forecast.Backtest(ctx, o.Series, c.holdout, 1, s)
		if err != nil {
			return err
		}
		o.model, o.forecast = o.holdout.Model, o.holdout.Forecast
	}
	if c.ahead > 0 {
		o.model, err = forecast.Fit(ctx, o.Series, s)
		if err != nil {
			return err
		}
		o.forecast, err = o.model.Ahead(ctx, c.ahead)
		if err != nil {
			return err
		}
	}
	o.warnings = slices.Clone(o.model.Warnings)
	return nil
}

// backtestOne scores earlier origins, which lie before any rows held out. If
// that fails, the forecast still stands.
func (c *forecastCommand) backtestOne(ctx context.Context, o *seriesOutcome, s *forecast.Settings, origins int, byDefault bool) {
	past, horizon := o.model.Series, len(o.forecast.Times)
	if o.holdout != nil {
		past = o.holdout.Model.Series
	}
	if byDefault {
		horizon = min(horizon, len(past.Times)/4)
	}
	var err error
	o.backtest, err = forecast.Backtest(ctx, past, horizon, origins, s)
	if err != nil && !byDefault {
		o.warnings = append(o.warnings, "there is no backtest: "+err.Error())
	}
}

// release lets go of the models, which for many series would fill the memory.
func (o *seriesOutcome) release() { o.model, o.forecast, o.holdout, o.backtest = nil, nil, nil, nil }

// labelledWarnings returns the warnings, or the error, each after the name of the series.
func (o *seriesOutcome) labelledWarnings() []string {
	warnings := slices.Clone(o.warnings)
	if o.err != nil {
		warnings = []string{"no forecast: " + o.err.Error()}
	}
	for i := 0; o.name != "" && i < len(warnings); i++ {
		warnings[i] = o.name + ": " + warnings[i]
	}
	return warnings
}

func succeeded(outcomes []seriesOutcome) []seriesOutcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o seriesOutcome) bool { return o.err != nil })
}
