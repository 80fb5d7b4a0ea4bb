package equivalence_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

func failure[T any](_ T, err error) error { return err }

func TestBadPriorsFailOnBothSides(t *testing.T) {
	identity := symmetric([][]float64{{1, 0}, {0, 1}})
	for want, prior := range map[string]equivalence.Prior{
		"Alpha is 0":                   {},
		"Alpha is NaN":                 {Alpha: math.NaN()},
		"both Alpha and Cov":           {Alpha: 1, Cov: identity},
		"Cov has 1 rows":               {Cov: symmetric([][]float64{{1}})},
		"finite and positive definite": {Cov: symmetric([][]float64{{1, 1}, {1, 1}})},
		"Mean has 3 values":            {Alpha: 1, Mean: ones(3)},
		"Mean must be finite":          {Alpha: 1, Mean: []float64{0, math.Inf(1)}},
		"only the weights 0 to 1":      {Alpha: 1, Flat: []int{2}},
		"Flat is [-1]":                 {Cov: identity, Flat: []int{-1}},
	} {
		r, d := equivalence.Regression{Basis: basis.Polynomial(1), Prior: prior, Noise: gp.NoiseVariance(1)}, sinusoid(5, 0.2)
		for _, err := range []error{failure(r.Condition(t.Context(), d)), failure(r.Model().Condition(t.Context(), d))} {
			require.ErrorIs(t, err, gp.ErrModel, want)
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestBadInputIsExplained(t *testing.T) {
	ctx, good, d := t.Context(), nineGaussians(), sinusoid(5, 0.2)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	with := func(b basis.Basis, noise gp.Noise, flat ...int) equivalence.Regression {
		return equivalence.Regression{Basis: b, Prior: equivalence.Prior{Alpha: 1, Flat: flat}, Noise: noise}
	}
	post, line := must(good.Condition(ctx, d)), basis.Polynomial(1)
	known := gp.Data{X: d.X, Y: d.Y, NoiseVar: ones(5)}
	indefinite := gp.Data{X: column(0, 1), Y: ones(2), NoiseCov: symmetric([][]float64{{1, 1}, {1, 1}})}
	negative := gp.NoiseFunc(func([]float64) float64 { return -1 })
	for _, c := range []struct {
		err, kind error
		want      string
	}{
		{failure(with(nil, good.Noise).Condition(ctx, d)), gp.ErrModel, "basis is nil"},
		{failure(with(nil, good.Noise, 0).Model().Condition(ctx, d)), gp.ErrModel, "basis is nil"},
		{failure(equivalence.Verify(ctx, equivalence.Regression{}, d, nil)), gp.ErrModel, "basis is nil"},
		{failure(equivalence.VerifyModel(ctx, good, gp.Model{}, d, nil)), gp.ErrModel, "nil"},
		{failure(equivalence.Verify(ctx, good, d, (*mat.Dense)(nil))), gp.ErrData, "no points"},
		{failure(with(nil, good.Noise).Reestimate(ctx, d, nil)), gp.ErrModel, "basis is nil"},
		{failure(equivalence.MaximumLikelihood(ctx, nil, d)), gp.ErrModel, "basis is nil"},
		{failure(equivalence.FourierFeatures(nil, 1, 5, 1)), gp.ErrModel, "kernel is nil"},
		{failure(equivalence.Nystrom(nil, d.X)), gp.ErrModel, "kernel is nil"},
		{kernels.Check(equivalence.Kernel(nil, good.Prior), d.X), gp.ErrModel, "basis is nil"},
		{failure((*equivalence.Posterior)(nil).Predict(ctx, d.X)), gp.ErrModel, "Regression.Condition"},
		{failure(new(equivalence.Posterior).Update(ctx, d)), gp.ErrModel, "Regression.Condition"},
		{failure((*equivalence.Posterior)(nil).SampleWeights(1, 1)), gp.ErrModel, "Regression.Condition"},
		{failure((*equivalence.Posterior)(nil).EquivalentKernel()), gp.ErrModel, "Regression.Condition"},
		{failure((*equivalence.PointFit)(nil).Predict(ctx, d.X)), gp.ErrModel, "Ridge"},
		{failure(with(line, nil).Condition(ctx, d)), gp.ErrModel, "has no noise"},
		{failure(with(line, negative).Condition(ctx, d)), gp.ErrModel, "-1"},
		{failure(with(line, gp.NoiseVariance(-1)).Condition(ctx, d)), gp.ErrModel, "-1"},
		{failure(with(line, nil).Condition(ctx, indefinite)), gp.ErrNotPositiveDefinite, "NoiseCov"},
		{failure(with(line, good.Noise, 0).Condition(ctx, gp.Data{})), gp.ErrData, "0 rows cannot determine 1"},
		{failure(with(line, good.Noise, 0, 1).Condition(ctx, gp.Data{X: column(3, 3), Y: ones(2)})), gp.ErrData, "function 1 is zero or a combination"},
		{failure(with(basis.Polynomial(9), good.Noise).Condition(ctx, gp.Data{X: column(1e60), Y: ones(1)})), gp.ErrData, "function 6 is +Inf in row 0"},
		{failure(with(basis.Polynomial(6000), good.Noise).Condition(ctx, d)), gp.ErrTooLarge, "at most 5000"},
		{failure(good.Condition(ctx, gp.Data{X: column(0, 1), Y: []float64{1e300, -1e300}})), gp.ErrData, "overflows"},
		{failure(good.Condition(ctx, gp.Data{X: d.X, Y: ones(4)})), gp.ErrData, "4"},
		{failure(good.Condition(cancelled, d)), context.Canceled, ""},
		{failure(post.Predict(ctx, mat.NewDense(1, 2, nil))), gp.ErrData, "2 columns"},
		{failure(post.Update(ctx, gp.Data{X: mat.NewDense(1, 2, nil), Y: ones(1)})), gp.ErrData, "2 columns"},
		{failure(post.Joint(ctx, column(math.NaN()))), gp.ErrData, "NaN"},
		{failure(post.Joint(ctx, grid(40000, 0, 1))), gp.ErrTooLarge, "fewer points"},
		{failure(post.SampleWeights(0, 1)), gp.ErrData, "at least 1"},
		{failure(must(good.Condition(ctx, known)).EquivalentKernel()), gp.ErrUnsupported, "use Weights"},
		{failure(good.Reestimate(ctx, known, nil)), gp.ErrUnsupported, "beside known noise"},
		{failure(good.Reestimate(ctx, gp.Data{}, nil)), gp.ErrData, "too few rows"},
		{failure(equivalence.Verify(ctx, good, gp.Data{}, nil)), gp.ErrData, "no points"},
		{failure(equivalence.Ridge(ctx, line, -1, d)), gp.ErrModel, "lambda is -1"},
		{failure(equivalence.Ridge(ctx, line, 1, known)), gp.ErrUnsupported, "known noise"},
		{failure(equivalence.MaximumLikelihood(ctx, good.Basis, d)), gp.ErrData, "5 rows cannot determine 10"},
		{failure(equivalence.FourierFeatures(kernels.Linear(), 1, 5, 1)), gp.ErrUnsupported, "use Nystrom"},
		{failure(equivalence.FourierFeatures(kernels.RBF(1, 2), 3, 5, 1)), gp.ErrModel, "3"},
		{failure(equivalence.ErfUnits(1, -1, 1, 5, 1)), gp.ErrModel, "weight"},
		{failure(equivalence.ErfUnits(1, 1, 0, 5, 1)), gp.ErrModel, "columns is 0"},
		{failure(equivalence.Nystrom(kernels.RBF(), nil)), gp.ErrData, "0 landmarks"},
		{failure(equivalence.Nystrom(kernels.Constant(0), d.X)), gp.ErrNotPositiveDefinite, "eigenvalues"},
	} {
		assert.ErrorIs(t, c.err, c.kind, c.want)
		assert.ErrorContains(t, c.err, c.want)
	}
}

func TestNoPointsGiveEmptyAnswers(t *testing.T) {
	post := must(nineGaussians().Condition(t.Context(), sinusoid(5, 0.2)))
	assert.Empty(t, must(post.Predict(t.Context(), nil)).Mean)
	assert.Empty(t, must(post.Joint(t.Context(), nil)).Mean)
	assert.True(t, must(post.Weights(t.Context(), nil)).IsEmpty())
	assert.True(t, must(post.Sample(t.Context(), nil, 2, 1)).IsEmpty())
}
