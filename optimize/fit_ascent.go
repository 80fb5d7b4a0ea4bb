package optimize

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
)

// Tolerances on the gain in log evidence from one step.
const (
	roughTolerance  = 2e-3 // enough to rank optima
	tolerancePerRow = 5e-5 // where each step is costly: too little for a prediction to show
	fineTolerance   = 1e-9 // per hundred rows, as rounding grows with them
)

const maxSteps = 1000

// ascent is a run of L-BFGS up the log evidence from one start. Its variables
// are the coordinates of the free parameters, measured from that start and
// scaled so that the evidence is about as sensitive to each.
type ascent struct {
	*lbfgs.Descent
	space     *hyper.Space
	evaluator *gp.Evaluator
	origin    []float64
	scale     []float64
	freedom   int // the rows that it sees, less those that the trend uses up
	status    lbfgs.Status
}

func newAscent(ctx context.Context, space *hyper.Space, e *gp.Evaluator, origin []float64) (_ *ascent, err error) {
	a := &ascent{space: space, evaluator: e, origin: origin}
	var low, high []float64
	for _, i := range space.Free {
		p, scale := space.Params[i], space.Sensitivity(i, origin[i])
		a.scale = append(a.scale, scale)
		low = append(low, scale*p.Step(origin[i], p.Allowed.Low))
		high = append(high, scale*p.Step(origin[i], p.Allowed.High))
	}
	a.Descent, err = lbfgs.Start(ctx, a.objective, make([]float64, len(low)), low, high)
	return a, err
}

func (a *ascent) valuesAt(x []float64) []float64 {
	values := slices.Clone(a.origin)
	for at, i := range a.space.Free {
		values[i] = a.space.Params[i].Move(values[i], x[at]/a.scale[at])
	}
	return a.space.Clamp(values)
}

// objective is the negative log evidence, with its gradient.
func (a *ascent) objective(ctx context.Context, x []float64) (float64, []float64, error) {
	values := a.valuesAt(x)
	evidence, byValue, err := a.evaluator.Gradient(ctx, values)
	if err != nil {
		return 0, nil, err
	}
	a.freedom = evidence.Freedom
	grad := make([]float64, len(x))
	for at, i := range a.space.Free {
		grad[at] = -byValue[i] * a.space.Params[i].Jacobian(values[i]) / a.scale[at]
	}
	return -evidence.Log, grad, nil
}

func (a *ascent) run(ctx context.Context, tolerance float64, steps int) (err error) {
	a.status, err = a.Run(ctx, tolerance, steps)
	return err
}

// convergenceWarnings says so if the ascent ended where the gradient still
// promises a gain that matters.
func (a *ascent) convergenceWarnings() []Warning {
	negligible := max(0.5, tolerancePerRow*float64(a.freedom))
	switch {
	case a.status == lbfgs.Converged || a.ExpectedGain() < negligible:
		return nil
	case a.status == lbfgs.Stalled:
		return []Warning{warn(NotConverged,
			"the fit stalled short of a maximum: the gradient promises about %.1f more log evidence, but no step delivers it; "+
				"rounding may swamp the evidence here, so add noise, bound the lengths or use a rougher kernel", a.ExpectedGain())}
	}
	return []Warning{warn(NotConverged, "the evidence was still rising after %d steps; fit again from these values", maxSteps)}
}

// inherit takes over the curvature that other learned, which grows with the rows.
func (a *ascent) inherit(other *ascent) {
	a.Inherit(other.Descent, float64(a.freedom)/float64(max(1, other.freedom)))
}

func (a *ascent) values() []float64    { return a.valuesAt(a.X) }
func (a *ascent) logEvidence() float64 { return -a.Value }
