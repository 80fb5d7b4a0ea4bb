// Package ascent finds the parameters that maximise the evidence, and a solver on which that is affordable.
package ascent

import (
	"cmp"
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/diagnosis"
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
	Warnings     []gp.Warning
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

// Fit is optimize.Fit, which documents it.
func Fit(ctx context.Context, m gp.Model, d gp.Data, s *Settings) (*Result, error) {
	settings, err := Checked(s)
	if err == nil {
		err = CheckPriors(settings.Priors, m)
	}
	if err != nil {
		return nil, err
	}
	space, err := hyper.Of(ctx, m, d, settings.Priors)
	if err != nil {
		return nil, err
	}
	return Maximize(ctx, space, settings)
}

// Maximize is Fit on data that have been summarised.
func Maximize(ctx context.Context, space *hyper.Space, s Settings) (*Result, error) {
	distinct, err := WithoutCopies(ctx, space)
	if err != nil {
		return nil, err
	}
	result, err := MaximizeDistinct(ctx, distinct.Space, s)
	if err != nil {
		return nil, distinct.Rows.Renumber(err)
	}
	if err := distinct.Restore(ctx, result); err != nil {
		return nil, err
	}
	return result, nil
}

// MaximizeDistinct is Fit on data with no duplicate rows.
//
// If a gradient is cheap, every restart runs on all rows (restarts.go), and the
// best are polished (refine.go). Otherwise the restarts run on a subsample
// (screening.go) under successive halving (race.go), and the survivors go
// on to ever larger subsamples (subset.go).
func MaximizeDistinct(ctx context.Context, space *hyper.Space, s Settings) (*Result, error) {
	if len(space.Free) == 0 {
		return NewResult(ctx, space, space.Model)
	}
	if space.Stats.Observation.VaryingNoise && s.Starts != 1 {
		return fromEvenNoise(ctx, space, s)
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
	result, err := NewResult(ctx, space, m)
	if err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, best.convergenceWarnings()...)
	result.Runs, result.ScreenedRows = runs, len(screening.Origin)
	return result, nil
}

// fittedModel returns the model at a's current parameters. It keeps a's inducing points,
// and its state-space solver if falling back to the dense one would be slow.
func fittedModel(a *ascent) (gp.Model, error) {
	m, err := a.space.Model.WithParams(a.values())
	solver := a.evaluator.Solver()
	series := solver.Traits().Series
	if adapts(a.space.Model) || (series && !DenseWithin(cheapGradient, m, a.space.Stats.Data)) {
		m.Solver = solver
	}
	return m, err
}

// NewResult conditions m, which is the space's model with other values, and diagnoses it.
func NewResult(ctx context.Context, space *hyper.Space, m gp.Model) (*Result, error) {
	posterior, err := m.Condition(ctx, space.Stats.Data)
	if err != nil {
		return nil, err
	}
	r := &Result{Posterior: posterior}
	for i, fitted := range m.Params() {
		low, high := space.Params[i].OnBound(fitted.Value)
		r.Params = append(r.Params, Estimate{fitted, low || high})
	}
	r.Warnings = diagnosis.Fit(ctx, space, posterior)
	return r, ctx.Err()
}
