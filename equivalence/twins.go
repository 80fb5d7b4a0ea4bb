package equivalence

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// Twin is a kernel, a question or a likelihood of package gp, measured against
// its counterpart in weight space.
type Twin struct {
	// Name is "same", "category", "after", "slope", "slope_weights", "bernoulli" or "poisson".
	Name string
	// Statement says what was compared.
	Statement string
	// Gap is the one nearest to its tolerance, of all the quantities compared.
	Gap Gap
	// Passed says that the gap is within its tolerance.
	Passed bool
}

// Twins checks, on the rows of d, the equivalences that go beyond a plain regression:
//
//   - kernels.Same is the kernel of the one-hot basis, and kernels.Category that of
//     the rows of [W, diag(√v)];
//   - kernels.After is the kernel of one sigmoid;
//   - a slope is the function with the same weights on φ′, and under a flat bias
//     its weights on the targets sum to zero;
//   - expectation propagation has the same fixed point and evidence on the weights
//     of a probit or a Poisson regression as on its kernel.
//
// It uses at most 200 rows, and only the ranks of their first input and of their
// targets, so that every problem is well conditioned. Levels, labels and counts are
// made by cutting those ranks up.
func Twins(ctx context.Context, d gp.Data) ([]Twin, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	if len(d.Y) == 0 {
		return nil, fmt.Errorf("%w: there are no rows to compare on", fault.ErrData)
	}
	r := newRanks(d)
	var twins []Twin
	for _, c := range []struct {
		name, statement string
		measure         func(context.Context) ([]Gap, error)
	}{
		{"same", "same() is the one-hot basis", r.same},
		{"category", "category is the rows of [W, √v]", r.category},
		{"after", "after is one sigmoid", r.after},
		{"slope", "a slope has the weights, on φ′", r.slope},
		{"slope_weights", "a slope's weights on y sum to zero", r.slopeWeights},
		{"bernoulli", "labels: the same fixed point", r.bernoulli},
		{"poisson", "counts: the same fixed point", r.poisson},
	} {
		gaps, err := c.measure(ctx)
		if err != nil {
			return nil, fmt.Errorf("in the twin of %s: %w", c.name, err)
		}
		worst := gaps[0]
		for _, gap := range gaps {
			if math.IsNaN(gap.Measured) || gap.Measured/gap.Tolerance > worst.Measured/worst.Tolerance {
				worst = gap
			}
		}
		twins = append(twins, Twin{c.name, c.statement, worst, worst.within()})
	}
	return twins, nil
}

// ranks are rows with the input and the target each replaced by the share of the rows below it.
type ranks struct{ x, y []float64 }

func newRanks(d gp.Data) (r ranks) {
	const mostRows = 200
	n := min(len(d.Y), mostRows)
	for i := range n {
		row := i * len(d.Y) / n
		r.x, r.y = append(r.x, d.X.At(row, 0)), append(r.y, d.Y[row])
	}
	for _, column := range [][]float64{r.x, r.y} {
		sorted := slices.Sorted(slices.Values(column))
		for i, v := range column {
			below, _ := slices.BinarySearch(sorted, v)
			column[i] = float64(below) / float64(n)
		}
	}
	return r
}

// cut returns which of so many equal parts each share lies in.
func cut(shares []float64, parts float64) []float64 {
	codes := make([]float64, len(shares))
	for i, share := range shares {
		codes[i] = math.Floor(share * parts)
	}
	return codes
}

const twinLevels = 4

var twinNoise = gp.NoiseVariance(0.04)

// sameKernel compares unit weights on b with the kernel k.
func sameKernel(ctx context.Context, b basis.Basis, k kernels.Kernel, d gp.Data) ([]Gap, error) {
	report, err := VerifyModel(ctx, Regression{b, Prior{Alpha: 1}, twinNoise}, gp.Model{Kernel: k, Noise: twinNoise}, d, nil)
	if err != nil {
		return nil, err
	}
	return report.gaps(), nil
}

func (r ranks) same(ctx context.Context) ([]Gap, error) {
	return sameKernel(ctx, basis.OneHot(0, twinLevels), kernels.Same(), gp.Series(cut(r.x, twinLevels), r.y))
}

func (r ranks) category(ctx context.Context) ([]Gap, error) {
	const rank = 2
	loadings, variances := []float64{1, 0.5, 0.8, -0.3, -0.6, 0.2, 0.1, 0.9}, []float64{0.1, 0.4, 0.2, 0.3}
	k, err := kernels.WithParams(kernels.Category(twinLevels, rank), slices.Concat(loadings, variances))
	if err != nil {
		return nil, err
	}
	rows := basis.Func(rank+twinLevels, func(dst, x []float64) {
		level := int(x[0])
		clear(dst)
		copy(dst[:rank], loadings[level*rank:])
		dst[rank+level] = math.Sqrt(variances[level])
	})
	return sameKernel(ctx, rows, k, gp.Series(cut(r.x, twinLevels), r.y))
}

func (r ranks) after(ctx context.Context) ([]Gap, error) {
	const location, width = 0.4, 0.1
	step := basis.WithoutBias(basis.Sigmoid(1, location, location, width))
	return sameKernel(ctx, step, kernels.After(location, width), gp.Series(r.x, r.y))
}

func bumps(flat ...int) Regression {
	return Regression{Basis: basis.Gaussian(9, 0, 1, 0.125), Prior: Prior{Alpha: 1, Flat: flat}}
}

// slopes returns the slopes at the rows on both sides, under a flat bias, and the rounding to allow for.
func (r ranks) slopes(ctx context.Context, y []float64) (weightSpace, functionSpace *gp.Slopes, tolerance float64, err error) {
	regression, d := bumps(0), gp.Series(r.x, y)
	regression.Noise = twinNoise
	report, err := Verify(ctx, regression, d, nil)
	if err != nil {
		return nil, nil, 0, err
	}
	weights, err := regression.Condition(ctx, d)
	if err != nil {
		return nil, nil, 0, err
	}
	process, err := regression.Model().Condition(ctx, d)
	if err != nil {
		return nil, nil, 0, err
	}
	weightSpace, err = weights.Slope(ctx, d.X, 0)
	if err != nil {
		return nil, nil, 0, err
	}
	functionSpace, err = gp.Slope(ctx, process, d.X, 0, nil)
	return weightSpace, functionSpace, report.Covariance.Tolerance, err
}

func (r ranks) slope(ctx context.Context) ([]Gap, error) {
	a, b, tolerance, err := r.slopes(ctx, r.y)
	if err != nil {
		return nil, err
	}
	return []Gap{relativeGap(a.Mean, b.Mean, tolerance), relativeGap(a.Var, b.Var, tolerance)}, nil
}

// slopeWeights uses that the sum of the weights is the slope that targets of all ones give.
func (r ranks) slopeWeights(ctx context.Context) ([]Gap, error) {
	a, b, tolerance, err := r.slopes(ctx, slices.Repeat([]float64{1}, len(r.y)))
	if err != nil {
		return nil, err
	}
	zeros := make([]float64, len(r.y))
	return []Gap{relativeGap(zeros, a.Mean, tolerance), relativeGap(zeros, b.Mean, tolerance)}, nil
}

func (r ranks) bernoulli(ctx context.Context) ([]Gap, error) {
	return sameFixedPoint(ctx, gp.Bernoulli(), gp.Series(r.x, cut(r.y, 2)))
}

func (r ranks) poisson(ctx context.Context) ([]Gap, error) {
	return sameFixedPoint(ctx, gp.Poisson(), gp.Series(r.x, cut(r.y, 10)))
}

func sameFixedPoint(ctx context.Context, likelihood gp.Likelihood, d gp.Data) ([]Gap, error) {
	const unsettled = 1e-6 // both sides are loops, which stop well short of rounding
	weights, err := bumps().Propagate(ctx, likelihood, d)
	if err != nil {
		return nil, err
	}
	model := bumps().Model()
	model.Likelihood = likelihood
	process, err := model.Condition(ctx, d)
	if err != nil {
		return nil, err
	}
	a, err := weights.Posterior.Predict(ctx, d.X)
	if err != nil {
		return nil, err
	}
	b, err := process.Predict(ctx, d.X)
	if err != nil {
		return nil, err
	}
	return []Gap{
		relativeGap(a.Mean, b.LinkMean, unsettled), relativeGap(a.LatentVar, b.LinkVar, unsettled),
		relativeGap([]float64{weights.LogEvidence}, []float64{process.Evidence().Log}, unsettled),
	}, nil
}

// relativeGap measures against the largest magnitude in want, or 1 if that is more.
func relativeGap(want, got []float64, tolerance float64) Gap {
	return Gap{distance(asMatrix(want), asMatrix(got)) / max(1, largest(asMatrix(want))), tolerance}
}
