package optimize

import (
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/lbfgs"
)

// Tolerances on the gain in log evidence from one step.
const (
	roughly = 2e-3 // enough to rank optima
	perRow  = 5e-5 // where each step is costly: too little for a prediction to show
	exactly = 1e-9 // per hundred rows, as rounding grows with them
)

const mostSteps = 1000

// climb is an ascent of the evidence from one start. Its coordinates are the
// logarithms of the free parameters relative to that start, stretched so that
// the evidence is about as sensitive to each.
type climb struct {
	*lbfgs.Descent
	space     *space
	evaluator *gp.Evaluator
	origin    []float64
	stretch   []float64
	freedom   int // the rows that it sees, less those that the trend uses up
	converged bool
}

func (sp *space) newClimb(ctx context.Context, e *gp.Evaluator, origin []float64) (_ *climb, err error) {
	c := &climb{space: sp, evaluator: e, origin: origin}
	var low, high []float64
	for _, i := range sp.free {
		stretch, allowed := sp.cycles(i, origin[i]), sp.roles[i].allowed
		c.stretch = append(c.stretch, stretch)
		low = append(low, stretch*(math.Log(allowed.low)-math.Log(origin[i])))
		high = append(high, stretch*(math.Log(allowed.high)-math.Log(origin[i])))
	}
	c.Descent, err = lbfgs.Start(ctx, c.objective, make([]float64, len(low)), low, high)
	return c, err
}

func (c *climb) valuesAt(x []float64) []float64 {
	values := slices.Clone(c.origin)
	for at, i := range c.space.free {
		values[i] *= math.Exp(x[at] / c.stretch[at])
	}
	return c.space.clamp(values)
}

func (c *climb) objective(ctx context.Context, x []float64) (float64, []float64, error) {
	values := c.valuesAt(x)
	evidence, grad, err := c.evaluator.Gradient(ctx, values)
	if err != nil {
		return 0, nil, err
	}
	c.freedom = evidence.Freedom
	slopes := make([]float64, len(x))
	for at, i := range c.space.free {
		slopes[at] = -grad[i] * values[i] / c.stretch[at]
	}
	return -evidence.Log, slopes, nil
}

func (c *climb) run(ctx context.Context, tolerance float64, steps int) (err error) {
	c.converged, err = c.Run(ctx, tolerance, steps)
	return err
}

// inherit takes over the curvature that other learned, which grows with the rows.
func (c *climb) inherit(other *climb) {
	c.Inherit(other.Descent, float64(c.freedom)/float64(max(1, other.freedom)))
}

func (c *climb) values() []float64    { return c.valuesAt(c.X) }
func (c *climb) logEvidence() float64 { return -c.Value }
