package forecast

import (
	"context"
	"slices"
	"sync"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/optimize"
)

// Run forecasts the series of a frame, as gpdemo forecast does. It is [Gather] and then [Collection.Forecast].
func Run(ctx context.Context, data *frame.Frame, spec *Spec) (*Report, error) {
	c, err := Gather(data, spec)
	if err != nil {
		return nil, err
	}
	return c.Forecast(ctx, spec)
}

// Forecast forecasts each series, on all cores. One with a key that fails gets its error in
// the report, and the others go on. If ctx ends, its error comes with the report of those that were finished.
func (c *Collection) Forecast(ctx context.Context, spec *Spec) (*Report, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	if float64(len(c.Series))*float64(spec.Ahead) > axis.MaxPoints {
		return nil, fault.Errorf(gp.ErrTooLarge, "%d series of %d steps pass the limit of %d rows: forecast fewer", len(c.Series), spec.Ahead, axis.MaxPoints)
	}
	r := newReport(c, spec)
	var finished int
	var mutex sync.Mutex
	err := parallel.For(ctx, len(c.Series), func(ctx context.Context, i int) error {
		result := forecastSeries(ctx, c.Series[i], spec, len(c.Series) == 1)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		mutex.Lock()
		defer mutex.Unlock()
		r.Series[i] = result
		if finished++; spec.Progress != nil && len(c.Series) > 1 {
			spec.Progress(optimize.Progress{Stage: "forecasting", Done: finished, Total: len(c.Series)})
		}
		return nil
	})
	r.Series = slices.DeleteFunc(r.Series, func(result *Result) bool { return result == nil })
	if err == nil && len(r.Series[0].Key) == 0 && r.Series[0].Err != nil {
		return nil, fault.Errorf(gp.ErrData, "%s: %w", c.Summary.Source, r.Series[0].Err)
	}
	return r, err
}

// forecastSeries does all that the spec asks for one series. If it is the only one, it keeps its model.
func forecastSeries(ctx context.Context, s Series, spec *Spec, isOnly bool) *Result {
	r := &Result{Key: s.Key}
	if r.Findings, r.Err = findings(ctx, s, spec, isOnly); r.Err != nil {
		r.Error = r.Err.Error()
	}
	return r
}

func findings(ctx context.Context, s Series, spec *Spec, isOnly bool) (f *Findings, err error) {
	var holdout *Score
	var model *Model
	var next *Forecast
	if spec.Holdout > 0 {
		if holdout, err = Backtest(ctx, s, spec.Holdout, 1, &spec.Settings); err != nil {
			return nil, err
		}
	}
	if spec.Ahead > 0 || isOnly {
		if model, err = Fit(ctx, s, &spec.Settings); err != nil {
			return nil, err
		}
	}
	described := model
	if spec.Ahead == 0 {
		described, next = holdout.Model, holdout.Forecast
	} else if next, err = model.Ahead(ctx, spec.Ahead); err != nil {
		return nil, err
	}
	f = newFindings(described, next, spec)
	if spec.Ahead == 0 {
		f.Actual = holdout.Actual
	}
	past := described.Series
	if holdout != nil { // the origins lie before the rows that are held out
		past = holdout.Model.Series
	}
	f.Holdout = holdout
	f.backtest(ctx, past, spec, isOnly)
	if isOnly {
		f.Model = model
		return f, nil
	}
	for _, score := range []*Score{f.Holdout, f.Backtest} { // the models of many series would fill the memory
		if score != nil {
			score.Model, score.Forecast = nil, nil
		}
	}
	return f, nil
}

// backtest scores earlier origins. If that fails, the forecast still stands.
func (f *Findings) backtest(ctx context.Context, past Series, spec *Spec, isOnly bool) {
	const fewSteps, fewRows = 12, 600 // one origin would score too few, and three cost little
	rows, horizon := len(past.Times), len(f.Forecast)
	var err error
	switch {
	case spec.Backtest != nil && *spec.Backtest > 0:
		if f.Backtest, err = Backtest(ctx, past, horizon, *spec.Backtest, &spec.Settings); err != nil {
			f.Warnings = append(f.Warnings, fault.Warn(NoBacktest, "there is no backtest: %v", err))
		}
	case spec.Backtest != nil || spec.Holdout > 0 || !isOnly:
	case horizon < fewSteps && rows >= fewSteps*horizon && rows <= fewRows:
		f.Backtest, _ = Backtest(ctx, past, horizon, 3, &spec.Settings) // nobody asked for it
	default:
		f.Backtest, _ = Backtest(ctx, past, min(horizon, rows/4), 1, &spec.Settings)
	}
}
