package optimize

import (
	"cmp"
	"context"
	"math"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/kernels"
)

// Result is a fitted model.
type Result struct {
	// Posterior is conditioned on the data with the best parameters found.
	Posterior *gp.Posterior
	// Params are those parameters, in the order of gp.Model.Params.
	Params []Estimate
	// Runs are the climbs, one for each start.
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

// Run is where the climb from one start ended, before any was refined.
type Run struct {
	// Values are in the order of gp.Model.Params.
	Values      []float64
	LogEvidence float64
	Evaluations int
	// Err says why the start could not be used; the other fields are then empty.
	Err error
}

// Fit returns the parameters of m that maximise the evidence of d (type-II
// maximum likelihood). It never changes the model's structure, a fixed
// parameter or one that is 0.
//
// It climbs by bounded L-BFGS on the analytic gradient, from the given values
// and from further starts, each the best of many cheap random ones. A climb
// takes some dozens of gradients. When those are costly the climbs use a
// subsample, and only the best go on to all rows. Inducing points that are not
// given are chosen again between climbs. A nil s gives the defaults.
func Fit(ctx context.Context, m gp.Model, d gp.Data, s *Settings) (*Result, error) {
	settings, err := s.checked()
	if err != nil {
		return nil, err
	}
	sp, err := examine(ctx, m, d)
	if err != nil {
		return nil, err
	}
	return sp.fit(ctx, settings)
}

func examine(ctx context.Context, m gp.Model, d gp.Data) (*space, error) {
	survey, err := newSurvey(ctx, m, d)
	if err != nil {
		return nil, err
	}
	return newSpace(m, survey)
}

func (sp *space) fit(ctx context.Context, s Settings) (*Result, error) {
	if len(sp.free) == 0 {
		return sp.result(ctx, sp.model, true)
	}
	trial, err := sp.newTrial(ctx)
	if err != nil {
		return nil, err
	}
	starts := cmp.Or(s.Starts, trial.affordableStarts(len(sp.free)))
	climbs, runs := make([]*climb, starts), make([]Run, starts)
	step := s.stage("fitting", starts)
	err = parallel.For(ctx, starts, func(ctx context.Context, n int) error {
		defer step()
		c, err := sp.newClimb(ctx, trial.evaluator, sp.start(ctx, trial.evaluator, s.Seed, n))
		if err == nil {
			err = c.run(ctx, roughly, mostSteps)
		}
		if runs[n].Err = err; err == nil {
			climbs[n], runs[n] = c, Run{Values: c.values(), LogEvidence: c.logEvidence(), Evaluations: c.Evaluations}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	best, err := sp.refineBest(ctx, trial, climbs, s.stage("refining", starts))
	if best == nil {
		return nil, cmp.Or(err, runs[0].Err)
	}
	m, err := sp.modelAt(best.values(), best.evaluator)
	if err != nil {
		return nil, err
	}
	result, err := sp.result(ctx, m, best.converged)
	if err != nil {
		return nil, err
	}
	result.Runs, result.ScreenedRows = runs, trial.rows
	return result, nil
}

// modelAt returns the model with the given values. It keeps e's inducing points,
// and e's state-space solver if falling back to the dense one would be slow.
func (sp *space) modelAt(values []float64, e *gp.Evaluator) (gp.Model, error) {
	m, err := sp.model.WithParams(values)
	if _, series := e.Solver().(gp.StateSpace); sp.choosesPoints() || (series && !denseWithin(cheapGradient, m, sp.survey.data)) {
		m.Solver = e.Solver()
	}
	return m, err
}

func (sp *space) result(ctx context.Context, m gp.Model, converged bool) (*Result, error) {
	p, err := m.Condition(ctx, sp.survey.data)
	if err != nil {
		return nil, err
	}
	r := &Result{Posterior: p}
	for i, param := range m.Params() {
		const near = 1e-6
		allowed := sp.roles[i].allowed
		low := math.Log(param.Value/allowed.low) < near
		atBound := sp.isFree(i) && (low || math.Log(allowed.high/param.Value) < near)
		if r.Params = append(r.Params, Estimate{param, atBound}); atBound {
			r.Warnings = append(r.Warnings, sp.boundWarning(param, low))
		}
	}
	if !converged {
		r.Warnings = append(r.Warnings, warn(NotConverged, "the evidence was still rising after %d steps; fit again from these values", mostSteps))
	}
	r.Warnings = append(r.Warnings, sp.diagnose(ctx, p)...)
	return r, ctx.Err()
}
