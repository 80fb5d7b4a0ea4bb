package ascent

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
)

// objective is the negative log evidence as a function for L-BFGS. Its variables
// are the coordinates of the free parameters, measured from an origin and scaled
// so that the evidence is about as sensitive to each. "Log evidence"
// includes [hyper.Space.LogPrior], here and in all that compares ascents.
type objective struct {
	space         *hyper.Space
	evaluator     *gp.Evaluator
	origin, scale []float64
	freedom       int // its rows less the trend's functions; known after the first evaluation
}

func newObjective(space *hyper.Space, e *gp.Evaluator, origin []float64) *objective {
	// Each ascent has its own warm start for a likelihood's loop, so none depends on another.
	o := &objective{space: space, evaluator: e.Warm(), origin: origin}
	for _, i := range space.Free {
		o.scale = append(o.scale, space.Sensitivity(i, origin[i]))
	}
	return o
}

func (o *objective) bounds() (low, high []float64) {
	for at, i := range o.space.Free {
		p := o.space.Params[i]
		low = append(low, o.scale[at]*p.Step(o.origin[i], p.Allowed.Low))
		high = append(high, o.scale[at]*p.Step(o.origin[i], p.Allowed.High))
	}
	return low, high
}

func (o *objective) valuesAt(x []float64) []float64 {
	values := slices.Clone(o.origin)
	for at, i := range o.space.Free {
		values[i] = o.space.Params[i].Move(values[i], x[at]/o.scale[at])
	}
	return o.space.Clamp(values)
}

func (o *objective) evaluate(ctx context.Context, x []float64) (float64, []float64, error) {
	values := o.valuesAt(x)
	evidence, byValue, err := o.evaluator.Gradient(ctx, values)
	if err != nil {
		return 0, nil, err
	}
	o.freedom = evidence.Freedom
	logPrior, priorByValue := o.space.LogPrior(values)
	floats.Add(byValue, priorByValue)
	grad := make([]float64, len(x))
	for at, i := range o.space.Free {
		grad[at] = -byValue[i] * o.space.Params[i].Jacobian(values[i]) / o.scale[at]
	}
	return -evidence.Log - logPrior, grad, nil
}
