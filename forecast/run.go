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
	if spec.Totals && len(c.Series[0].Key) == 0 {
		return nil, fault.Errorf(gp.ErrSetting, "%v needs several series: name their columns with %v", fault.Use("Totals", ""), fault.Use("By", ""))
	}
	shared, err := Learn(ctx, c.Series, spec)
	if err != nil {
		return nil, err
	}
	r := newReport(c, spec)
	r.Notes, r.Warnings = slices.Concat(r.Notes, shared.Notes), append(r.Warnings, shared.Warnings...)
	nodes := make([]*node, len(c.Series))
	for i, s := range c.Series {
		nodes[i] = new(node)
		if nodes[i].series, err = shared.record.Layout.apply(s, spec); err != nil {
			nodes[i].result = &Result{Key: s.Key}
			nodes[i].result.fail(err)
		}
	}
	if spec.Totals {
		nodes = append(nodes, sumsOf(nodes)...)
	}
	err = forecastAll(ctx, nodes, shared, spec)
	if err == nil && spec.Totals {
		reconcile(nodes)
	}
	for _, n := range nodes {
		if n.result != nil {
			r.Series = append(r.Series, n.result)
		}
	}
	if err == nil && len(r.Series[0].Key) == 0 && r.Series[0].Err != nil {
		return nil, fault.Errorf(gp.ErrData, "%s: %w", c.Summary.Source, r.Series[0].Err)
	}
	return r, err
}

// forecastAll gives a result to each node that has none, until ctx ends.
func forecastAll(ctx context.Context, nodes []*node, shared *Shared, spec *Spec) error {
	var finished int
	var mutex sync.Mutex
	return parallel.For(ctx, len(nodes), func(ctx context.Context, i int) error {
		n, own := nodes[i], spec.settings(shared)
		if n.parts != nil { // what is true of the series need not be of their sum
			own.shared, own.Bounds, own.Likelihood = nil, nil, nil
		}
		if n.result == nil {
			if result := forecastSeries(ctx, n.series, spec, own, len(nodes) == 1); ctx.Err() == nil {
				n.result = result
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		if finished++; spec.Progress != nil && len(nodes) > 1 {
			spec.Progress(optimize.Progress{Stage: "forecasting", Done: finished, Total: len(nodes)})
		}
		return ctx.Err()
	})
}

// Forecast does for one series of the collection all that the spec asks. The result is the one that
// [Collection.Forecast] has for it, given the same spec as [Learn] had, without Totals. If ctx ends, so does the result, with its error.
func (shared *Shared) Forecast(ctx context.Context, s Series, spec *Spec) *Result {
	s, err := shared.record.Layout.apply(s, spec)
	if err != nil {
		r := &Result{Key: s.Key}
		r.fail(err)
		return r
	}
	return forecastSeries(ctx, s, spec, spec.settings(shared), false)
}

// forecastSeries does all that the spec asks for one series. If it is the only one, it keeps its model.
func forecastSeries(ctx context.Context, s Series, spec *Spec, own Settings, isOnly bool) *Result {
	f, err := findings(ctx, s, spec, own, isOnly)
	r := &Result{Key: s.Key, Findings: f}
	if err != nil {
		r.fail(err)
	}
	return r
}

func (r *Result) fail(err error) { r.Err, r.Error, r.Findings = err, err.Error(), nil }

func findings(ctx context.Context, s Series, spec *Spec, own Settings, isOnly bool) (f *Findings, err error) {
	var holdout *Score
	var model *Model
	var next *Forecast
	if spec.Holdout > 0 {
		if holdout, err = Backtest(ctx, s, spec.Holdout, 1, &own); err != nil {
			return nil, err
		}
	}
	if spec.Ahead > 0 || isOnly {
		if model, err = Fit(ctx, s, &own); err != nil {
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
	own.cut = spec.Holdout
	f.backtest(ctx, past, spec, own, isOnly)
	f.attend()
	if isOnly {
		f.Model = model
		return f, nil
	}
	for _, score := range []*Score{f.Holdout, f.Backtest} { // the models of many series would fill the memory
		if score != nil {
			score.Model, score.Forecast = nil, nil
		}
		if score != nil && !spec.Totals {
			score.trials = nil
		}
	}
	return f, nil
}

// backtest scores earlier origins. If that fails, the forecast still stands.
func (f *Findings) backtest(ctx context.Context, past Series, spec *Spec, own Settings, isOnly bool) {
	const fewSteps, fewRows = 12, 600 // one origin would score too few, and three cost little
	rows, horizon := len(past.Times), len(f.Forecast)
	var err error
	switch {
	case spec.Backtest != nil && *spec.Backtest > 0:
		if f.Backtest, err = Backtest(ctx, past, horizon, *spec.Backtest, &own); err != nil {
			f.Warnings = append(f.Warnings, fault.Warn(NoBacktest, "there is no backtest: %v", err))
		}
	case spec.Backtest != nil || spec.Holdout > 0 || !isOnly:
	case horizon < fewSteps && rows >= fewSteps*horizon && rows <= fewRows:
		f.Backtest, _ = Backtest(ctx, past, horizon, 3, &own) // nobody asked for it
	default:
		f.Backtest, _ = Backtest(ctx, past, min(horizon, rows/4), 1, &own)
	}
}
