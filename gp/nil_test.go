package gp_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/gp/gpplot"
)

func errorOf[T any](_ T, err error) error { return err }

func TestNilPredictorsAreErrors(t *testing.T) {
	ctx, d := t.Context(), waves(5, 1, 1)
	for _, p := range []gp.Predictor{nil, (*gp.Posterior)(nil), (*gp.Mixture)(nil), &gp.Mixture{}} {
		for name, err := range map[string]error{
			"Save":       gp.Save(io.Discard, p),
			"Update":     errorOf(gp.Update(ctx, p, d)),
			"KeepLast":   errorOf(gp.KeepLast(ctx, p, 1)),
			"Effects":    errorOf(gp.Effects(ctx, p, 0.95)),
			"Total":      errorOf(gp.Total(ctx, p, d.X, nil)),
			"Slope":      errorOf(gp.Slope(ctx, p, d.X, 0, nil)),
			"Prediction": errorOf(gpplot.Prediction(ctx, p, nil)),
			"Components": errorOf(gpplot.Components(ctx, p, nil)),
		} {
			assert.Error(t, err, "%s of %T", name, p)
		}
	}
}

func TestOtherNilArgumentsAreErrors(t *testing.T) {
	ctx, d := t.Context(), waves(5, 1, 1)
	p := condition(t, gp.Model{Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(0.1)}, d)
	for name, err := range map[string]error{
		"writer":      gp.Save(nil, p),
		"reader":      errorOf(gp.Load(ctx, nil, nil)),
		"kernel":      errorOf(gp.Model{}.Condition(ctx, d)),
		"inputs":      errorOf(p.Model().Condition(ctx, gp.Data{X: (*mat.Dense)(nil), Y: d.Y})),
		"member":      errorOf(gp.NewMixture(gp.Member{Weight: 1})),
		"explanation": errorOf(gpplot.Effects(nil, nil)),
		"Ridge":       errorOf(equivalence.Ridge(ctx, nil, 1, d)),
		"Nystrom":     errorOf(equivalence.Nystrom(nil, d.X)),
		"features":    errorOf(equivalence.FourierFeatures(nil, 1, 4, 1)),
		"Verify":      errorOf(equivalence.Verify(ctx, equivalence.Regression{}, d, d.X)),
	} {
		assert.Error(t, err, name)
	}
}

func TestANilMatrixIsNoPoints(t *testing.T) {
	ctx := t.Context()
	p := condition(t, gp.Model{Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(0.1)}, waves(5, 1, 1))
	mixture := must(gp.NewMixture(gp.Member{Posterior: p, Weight: 1}, gp.Member{Posterior: p, Weight: 1}))
	for _, x := range []mat.Matrix{nil, (*mat.Dense)(nil)} {
		for _, q := range []gp.Predictor{p, mixture} {
			assert.Empty(t, must(q.Predict(ctx, x)).Mean)
			assert.Empty(t, must(q.Mean(ctx, x)))
			assert.Empty(t, must(q.Joint(ctx, x)).Mean)
			assert.NotPanics(t, func() {
				_, _ = q.Sample(ctx, x, 2, 1)
				_, _ = gp.Slope(ctx, q, x, 0, nil)
				_, _ = gp.Total(ctx, q, x, nil)
				_, _ = p.Weights(ctx, x)
				_, _ = p.Components(ctx, x)
			})
		}
	}
}
