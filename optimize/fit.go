package optimize

import (
	"cmp"
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/kernels"
)

// Result is a fitted model.
type Result struct {
	// Posterior is conditioned on the data with the best parameters found.
	Posterior *gp.Posterior
	// Params are those parameters, in the order of gp.Model.Params.
	Params []Estimate
	// Runs are the restarts, one for each start.
	Runs []Run
	// ScreenedRows is the size of the subsample that the runs used before the
	// best were refined on all rows, or 0 if they used all rows.
	ScreenedRows int
	Warnings     []Warning
}

// Estimate is a parameter after fitting.
type Estimate struct {
	kernels.Param
	// AtBound says that it ended on a limit: the user's, or one set from the data.
	AtBound bool
}

// Run is where the ascent from one start ended, before any was refined. On a
// subsample, one that falls far behind is stopped short of its optimum.
type Run struct {
	// Values are in the order of gp.Model.Params.
	Values      []float64
	LogEvidence float64
	Evaluations int
	// Err says why the start could not be used; the other fields are then empty.
	Err error
}

// Fit returns the parameters of m that maximise the evidence of d (type-II
// maximum likelihood, or REML if m has a trend), times any priors in s or in m's
// expression. It never changes the model's structure,
// a fixed parameter or one that is 0. With few rows for its parameters the maximum is too
// sure of itself: a warning of the kind [FewRows] says so, and [Marginalize] mends it.
//
// It ascends by bounded L-BFGS on the analytic gradient, from the given values
// and from further starts, each the best of many cheap random ones. A restart
// takes some dozens of gradients. When those are costly the restarts race on a
// subsample, and only the best go on to all rows. Inducing points that are not
// given are chosen again between ascents. A nil s gives the defaults.
func Fit(ctx context.Context, m gp.Model, d gp.Data, s *Settings) (*Result, error) {
	settings, err := s.checked()
	if err == nil {
		err = checkPriors(settings.Priors, m)
	}
	if err != nil {
		return nil, err
	}
	space, err := newSpace(ctx, m, d, settings.Priors)
	if err != nil {
		return nil, err
	}
	return maximize(ctx, space, settings)
}

// newSpace summarises d, and places the parameters of m against it.
func newSpace(ctx context.Context, m gp.Model, d gp.Data, priors map[string]Prior) (*hyper.Space, error) {
	stats, err := datastats.New(ctx, m, d)
	if err != nil {
		return nil, err
	}
	return hyper.New(m, stats, priors)
}

// maximize is Fit on data that have been summarised.
func maximize(ctx context.Context, space *hyper.Space, s Settings) (*Result, error) {
	distinct, err := withoutCopies(ctx, space)
	if err != nil {
		return nil, err
	}
	result, err := maximizeDistinct(ctx, distinct.space, s)
	if err != nil {
		return nil, distinct.rows.Renumber(err)
	}
	if err := distinct.restore(ctx, result); err != nil {
		return nil, err
	}
	return result, nil
}

// maximizeDistinct is Fit on rows of which none is a copy.
//
// If a gradient is cheap, every restart runs on all rows (fit_restarts.go), and the
// best are polished (fit_refine.go). Otherwise the restarts run on a subsample
// (fit_screening.go) under successive halving (fit_race.go), and the survivors go
// on to ever larger subsamples (fit_rung.go).
func maximizeDistinct(ctx context.Context, space *hyper.Space, s Settings) (*Result, error) {
	if len(space.Free) == 0 {
		return newResult(ctx, space, space.Model)
	}
	screening, err := newScreening(ctx, space)
	if err != nil {
		return nil, err
	}
	ascents, runs, err := runRestarts(ctx, space, screening, s)
	if err != nil {
		return nil, err
	}
	var best *ascent
	if screening.usesAllRows() {
		best, err = polishImprovements(ctx, ascents, s)
	} else {
		best, err = refine(ctx, space, screening, ascents, s)
	}
	if best == nil {
		return nil, cmp.Or(err, runs[0].Err)
	}
	m, err := fittedModel(best)
	if err != nil {
		return nil, err
	}
	result, err := newResult(ctx, space, m)
	if err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, best.convergenceWarnings()...)
	result.Runs, result.ScreenedRows = runs, len(screening.Origin)
	return result, nil
}

// fittedModel returns the model where a has got to. It keeps a's inducing points,
// and its state-space solver if falling back to the dense one would be slow.
func fittedModel(a *ascent) (gp.Model, error) {
	m, err := a.space.Model.WithParams(a.values())
	solver := a.evaluator.Solver()
	series := solver.Traits().Series
	if adapts(a.space.Model) || (series && !denseWithin(cheapGradient, m, a.space.Stats.Data)) {
		m.Solver = solver
	}
	return m, err
}

// nearBound is the distance, in a parameter's coordinate, within which it is on a bound.
const nearBound = 1e-6

// newResult conditions m, which is the space's model with other values, and diagnoses it.
func newResult(ctx context.Context, space *hyper.Space, m gp.Model) (*Result, error) {
	posterior, err := m.Condition(ctx, space.Stats.Data)
	if err != nil {
		return nil, err
	}
	r := &Result{Posterior: posterior}
	var hits []boundHit
	for i, fitted := range m.Params() {
		p := space.Params[i]
		atLow := p.Step(p.Allowed.Low, fitted.Value) < nearBound
		atHigh := p.Step(fitted.Value, p.Allowed.High) < nearBound
		atBound := p.Free() && (atLow || atHigh)
		r.Params = append(r.Params, Estimate{fitted, atBound})
		if atBound {
			hits = append(hits, newBoundHit(space, i, fitted.Value, atLow))
		}
	}
	r.Warnings = slices.Concat(boundWarnings(hits), fewRowsWarning(space), diagnose(ctx, space, posterior))
	return r, ctx.Err()
}
