package ascent

import (
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
)

// ascent is a run of L-BFGS up the log evidence from one start.
type ascent struct {
	*lbfgs.Descent
	*objective
	status lbfgs.Status
}

func newAscent(ctx context.Context, space *hyper.Space, e *gp.Evaluator, origin []float64) (*ascent, error) {
	o := newObjective(space, e, origin)
	low, high := o.bounds()
	descent, err := lbfgs.Start(ctx, o.evaluate, make([]float64, len(low)), low, high)
	return &ascent{Descent: descent, objective: o}, err
}

// inherit takes over the curvature that other learned, which grows with the rows.
func (a *ascent) inherit(other *ascent) {
	a.Inherit(other.Descent, float64(a.freedom)/float64(max(1, other.freedom)))
}

func (a *ascent) run(ctx context.Context, tolerance float64, steps int) (err error) {
	a.status, err = a.Run(ctx, tolerance, steps)
	return err
}

func (a *ascent) values() []float64    { return a.valuesAt(a.X) }
func (a *ascent) logEvidence() float64 { return -a.Value }

// convergenceWarnings says so if the ascent ended where the gradient still
// promises a gain that matters.
func (a *ascent) convergenceWarnings() []gp.Warning {
	negligible := 50 * negligibleGain(a.freedom)
	switch {
	case a.status == lbfgs.Converged || a.ExpectedGain() < negligible:
		return nil
	case a.status == lbfgs.Stalled:
		return []gp.Warning{fault.Warn(diagnosis.NotConverged,
			"the fit stalled short of a maximum: the gradient promises about %.1f more log evidence, but no step delivers it; "+
				"rounding may swamp the evidence here, so add noise, bound the lengths or use a rougher kernel", a.ExpectedGain())}
	}
	return []gp.Warning{fault.Warn(diagnosis.NotConverged, "the evidence was still rising after %d steps; fit again from these values", MaxSteps)}
}
