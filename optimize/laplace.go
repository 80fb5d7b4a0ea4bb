package optimize

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/importance"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/internal/numeric/parallel"
)

// integrand is evidence × prior, in coordinates where the prior is standard normal.
type integrand struct {
	*space
	evaluator *gp.Evaluator
	axes      []axis
}

func (f integrand) valuesAt(z []float64) []float64 {
	values := f.given()
	for at, i := range f.free {
		values[i] = f.axes[at].value(z[at])
	}
	return values
}

// descent returns the negative log of the integrand, and its gradient.
func (f integrand) descent(ctx context.Context, z []float64) (float64, []float64, error) {
	evidence, grad, err := f.evaluator.Gradient(ctx, f.valuesAt(z))
	if err != nil {
		return 0, nil, err
	}
	slopes := slices.Clone(z)
	for at, i := range f.free {
		slopes[at] -= grad[i] * f.axes[at].slope(z[at])
	}
	return -evidence.Log - importance.LogPrior(z), slopes, nil
}

// peak is a point near a mode of the integrand.
type peak struct {
	z, stretch []float64 // stretch evens out the coordinates, as in a climb
	logHeight  float64
	descent    *lbfgs.Descent
}

// approach starts an ascent of the integrand from the given parameter values.
func (f integrand) approach(ctx context.Context, values []float64) (_ *peak, err error) {
	p := &peak{}
	var start, low, high []float64
	for at, i := range f.free {
		const inside = farthest - 2 // on a bound, the prior's pull would swamp all else
		z := min(max(f.axes[at].coordinate(values[i]), -inside), inside)
		stretch := max(1, f.cycles(i, values[i])*f.axes[at].slope(z)/f.axes[at].value(z))
		p.stretch, start = append(p.stretch, stretch), append(start, z*stretch)
		low, high = append(low, -farthest*stretch), append(high, farthest*stretch)
	}
	p.descent, err = lbfgs.Start(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		value, slopes, err := f.descent(ctx, floats.DivTo(make([]float64, len(x)), x, p.stretch))
		if err == nil {
			floats.Div(slopes, p.stretch)
		}
		return value, slopes, err
	}, start, low, high)
	return p, err
}

func (p *peak) run(ctx context.Context, steps int) error {
	_, err := p.descent.Run(ctx, roughly, steps)
	p.z, p.logHeight = floats.DivTo(make([]float64, len(p.stretch)), p.descent.X, p.stretch), -p.descent.Value
	return err
}

// laplace fits a Gaussian to the curvature at p, which it takes from
// differences of the analytic gradient.
func (f integrand) laplace(ctx context.Context, p *peak) (importance.Mode, error) {
	n := len(p.z)
	slopes, steps := make([][]float64, n+1), make([]float64, n+1)
	err := parallel.For(ctx, n+1, func(ctx context.Context, j int) (err error) {
		for _, step := range []float64{1e-3, -1e-3} { // the second if the first is rejected
			z := slices.Clone(p.z)
			if j < n {
				steps[j] = step / p.stretch[j]
				z[j] += steps[j]
			}
			if _, slopes[j], err = f.descent(ctx, z); err == nil {
				break
			}
		}
		return err
	})
	if err != nil {
		return importance.Mode{}, err
	}
	precision := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			precision.SetSym(i, j, ((slopes[i][j]-slopes[n][j])/steps[i]+(slopes[j][i]-slopes[n][i])/steps[j])/2)
		}
	}
	normal := importance.NewNormal(p.z, precision)
	return importance.Mode{Normal: normal, LogMass: p.logHeight + normal.LogVolume()}, nil
}
