package optimize

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/importance"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/internal/numeric/parallel"
)

// integrand is evidence × prior, in coordinates where the prior is standard normal.
type integrand struct {
	*hyper.Space
	evaluator *gp.Evaluator
	axes      []axis
}

func (f integrand) valuesAt(z []float64) []float64 {
	values := f.Given()
	for at, i := range f.Free {
		values[i] = f.axes[at].value(z[at])
	}
	return values
}

// objective returns the negative log of the integrand, and its gradient.
func (f integrand) objective(ctx context.Context, z []float64) (float64, []float64, error) {
	evidence, grad, err := f.evaluator.Gradient(ctx, f.valuesAt(z))
	if err != nil {
		return 0, nil, err
	}
	slopes := slices.Clone(z)
	for at, i := range f.Free {
		slopes[at] -= grad[i] * f.axes[at].slope(z[at])
	}
	return -evidence.Log - importance.LogPrior(z), slopes, nil
}

// peak is a point near a mode of the integrand.
type peak struct {
	z, scale  []float64 // scale evens out the coordinates, as in an ascent
	logHeight float64
	descent   *lbfgs.Descent
}

// approach starts an ascent of the integrand from the given parameter values.
func (f integrand) approach(ctx context.Context, values []float64) (_ *peak, err error) {
	p := &peak{}
	var start, low, high []float64
	for at, i := range f.Free {
		const inside = farthest - 2 // on a bound, the prior's pull would swamp all else
		z := min(max(f.axes[at].coordinate(values[i]), -inside), inside)
		scale := max(1, f.Sensitivity(i, values[i])*f.axes[at].slope(z)/f.Params[i].Jacobian(f.axes[at].value(z)))
		p.scale, start = append(p.scale, scale), append(start, z*scale)
		low, high = append(low, -farthest*scale), append(high, farthest*scale)
	}
	f.evaluator = f.evaluator.Warm()
	p.descent, err = lbfgs.Start(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		value, slopes, err := f.objective(ctx, floats.DivTo(make([]float64, len(x)), x, p.scale))
		if err == nil {
			floats.Div(slopes, p.scale)
		}
		return value, slopes, err
	}, start, low, high)
	return p, err
}

func (p *peak) run(ctx context.Context, steps int) error {
	_, err := p.descent.Run(ctx, rankingTolerance, steps)
	p.z, p.logHeight = floats.DivTo(make([]float64, len(p.scale)), p.descent.X, p.scale), -p.descent.Value
	return err
}

// laplace fits a Gaussian to the curvature at p, which it takes from
// differences of the analytic gradient.
func (f integrand) laplace(ctx context.Context, p *peak) (importance.Mode, error) {
	n := len(p.z)
	// slopes[j] is the gradient one step along axis j, and slopes[n] that at p itself.
	slopes, steps := make([][]float64, n+1), make([]float64, n+1)
	err := parallel.For(ctx, n+1, func(ctx context.Context, j int) (err error) {
		for _, step := range []float64{1e-3, -1e-3} { // the second if the first is rejected
			z := slices.Clone(p.z)
			if j < n {
				steps[j] = step / p.scale[j]
				z[j] += steps[j]
			}
			_, slopes[j], err = f.objective(ctx, z)
			if err == nil {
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
			alongI := (slopes[i][j] - slopes[n][j]) / steps[i]
			alongJ := (slopes[j][i] - slopes[n][i]) / steps[j]
			precision.SetSym(i, j, (alongI+alongJ)/2)
		}
	}
	normal := importance.NewNormal(p.z, precision)
	return importance.Mode{Normal: normal, LogMass: p.logHeight + normal.LogVolume()}, nil
}

// modes returns the distinct modes of the integrand that can be reached from the fit.
func (f integrand) modes(ctx context.Context, fit *Result) (modes []importance.Mode, failure error) {
	for _, values := range f.modeStarts(fit) {
		p, err := f.approach(ctx, values)
		if err == nil {
			err = p.run(ctx, maxSteps)
		}
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		if slices.ContainsFunc(modes, func(known importance.Mode) bool { return known.Distance(p.z) < 1 }) {
			continue
		}
		mode, err := f.laplace(ctx, p)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		modes = append(modes, mode)
	}
	if len(modes) == 0 {
		return nil, failure
	}
	return modes, ctx.Err()
}

// modeStarts returns the fit's maximum, its next best distinct optima, and the
// centre of the prior.
func (f integrand) modeStarts(fit *Result) [][]float64 {
	starts := [][]float64{hyper.Values(fit.Posterior.Model())}
	if fit.ScreenedRows > 0 { // with that many rows, one mode dwarfs the others
		return starts
	}
	const mostRuns, same, negligible = 5, 0.05, 10
	runs := slices.DeleteFunc(slices.Clone(fit.Runs), func(r Run) bool { return r.Err != nil })
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(b.LogEvidence, a.LogEvidence) })
	top := fit.Posterior.Evidence().Log
	last := top
	for _, run := range runs {
		if len(starts) == mostRuns || run.LogEvidence <= top-negligible {
			break
		}
		if run.LogEvidence < last-same {
			starts = append(starts, run.Values)
			last = run.LogEvidence
		}
	}
	return append(starts, f.valuesAt(make([]float64, len(f.Free))))
}
