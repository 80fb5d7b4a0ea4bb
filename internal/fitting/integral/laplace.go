package integral

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/importance"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/internal/numeric/parallel"
)

// Integrand is evidence × prior, in coordinates where the prior is standard normal.
type Integrand struct {
	*hyper.Space
	evaluator *gp.Evaluator
	axes      []axis
}

// NewIntegrand returns that of the space's model, under the user's priors and otherwise the default ones.
func NewIntegrand(space *hyper.Space, e *gp.Evaluator) Integrand {
	return Integrand{space, e, priorAxes(space)}
}

// ValuesAt returns all the parameters at a point.
func (f Integrand) ValuesAt(z []float64) []float64 {
	values := f.Given()
	for at, i := range f.Free {
		values[i] = f.axes[at].value(z[at])
	}
	return values
}

// objective returns the negative log of the integrand, and its gradient.
func (f Integrand) objective(ctx context.Context, z []float64) (float64, []float64, error) {
	evidence, grad, err := f.evaluator.Gradient(ctx, f.ValuesAt(z))
	if err != nil {
		return 0, nil, err
	}
	slopes := slices.Clone(z)
	for at, i := range f.Free {
		slopes[at] -= grad[i] * f.axes[at].slope(z[at])
	}
	return -evidence.Log - importance.LogPrior(z), slopes, nil
}

// Peak is a point near a mode of the integrand.
type Peak struct {
	Z, Scale   []float64 // Scale evens out the coordinates, as in an ascent
	LogDensity float64
	Descent    *lbfgs.Descent
}

// Approach starts an ascent of the integrand from the given parameter values.
func (f Integrand) Approach(ctx context.Context, values []float64) (_ *Peak, err error) {
	p := &Peak{}
	var start, low, high []float64
	for at, i := range f.Free {
		const inside = farthest - 2 // on a bound, the prior's pull would swamp all else
		z := min(max(f.axes[at].coordinate(values[i]), -inside), inside)
		scale := max(1, f.Sensitivity(i, values[i])*f.axes[at].slope(z)/f.Params[i].Jacobian(f.axes[at].value(z)))
		p.Scale, start = append(p.Scale, scale), append(start, z*scale)
		low, high = append(low, -farthest*scale), append(high, farthest*scale)
	}
	f.evaluator = f.evaluator.Warm()
	p.Descent, err = lbfgs.Start(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		value, slopes, err := f.objective(ctx, floats.DivTo(make([]float64, len(x)), x, p.Scale))
		if err == nil {
			floats.Div(slopes, p.Scale)
		}
		return value, slopes, err
	}, start, low, high)
	return p, err
}

// Run takes up to that many steps towards the mode.
func (p *Peak) Run(ctx context.Context, tolerance float64, steps int) (lbfgs.Status, error) {
	status, err := p.Descent.Run(ctx, tolerance, steps)
	p.Z, p.LogDensity = floats.DivTo(make([]float64, len(p.Scale)), p.Descent.X, p.Scale), -p.Descent.Value
	return status, err
}

// Laplace fits a Gaussian to the curvature at p, which it takes from
// differences of the analytic gradient.
func (f Integrand) Laplace(ctx context.Context, p *Peak) (importance.Mode, error) {
	n := len(p.Z)
	// slopes[j] is the gradient one step along axis j, and slopes[n] that at p itself.
	slopes, steps := make([][]float64, n+1), make([]float64, n+1)
	err := parallel.For(ctx, n+1, func(ctx context.Context, j int) (err error) {
		for _, step := range []float64{1e-3, -1e-3} { // the second if the first is rejected
			z := slices.Clone(p.Z)
			if j < n {
				steps[j] = step / p.Scale[j]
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
	normal := importance.NewNormal(p.Z, precision)
	return importance.Mode{Normal: normal, LogMass: p.LogDensity + normal.LogVolume()}, nil
}

// modes returns the distinct modes of the integrand that can be reached from the fit.
func (f Integrand) modes(ctx context.Context, fit *ascent.Result) (modes []importance.Mode, failure error) {
	for _, values := range f.modeStarts(fit) {
		p, err := f.Approach(ctx, values)
		if err == nil {
			_, err = p.Run(ctx, ascent.RankingTolerance, ascent.MaxSteps)
		}
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		if slices.ContainsFunc(modes, func(known importance.Mode) bool { return known.Distance(p.Z) < 1 }) {
			continue
		}
		mode, err := f.Laplace(ctx, p)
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
func (f Integrand) modeStarts(fit *ascent.Result) [][]float64 {
	starts := [][]float64{hyper.Values(fit.Posterior.Model())}
	if fit.ScreenedRows > 0 { // with that many rows, one mode dwarfs the others
		return starts
	}
	const mostRuns, same, negligible = 5, 0.05, 10
	runs := slices.DeleteFunc(slices.Clone(fit.Runs), func(r ascent.Run) bool { return r.Err != nil })
	slices.SortStableFunc(runs, func(a, b ascent.Run) int { return cmp.Compare(b.LogEvidence, a.LogEvidence) })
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
	return append(starts, f.ValuesAt(make([]float64, len(f.Free))))
}
