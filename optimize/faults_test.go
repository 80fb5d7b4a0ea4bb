package optimize_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

// The outputs share their errors, which a summand of tiny length would take for signal.
func TestSeveralOutputsHaveSensibleSlopes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var x, a, b []float64
	for i := range 30 {
		shared := 0.1 * rng.NormFloat64()
		x = append(x, float64(i)/5)
		a = append(a, math.Sin(x[i])+shared+0.03*rng.NormFloat64())
		b = append(b, 2*math.Sin(x[i])+shared+0.03*rng.NormFloat64())
	}
	d := must(gp.Stack(gp.Data{X: gp.Points(x...)}, []string{"a", "b"}, a, b))
	choice := must(optimize.Auto(t.Context(), d, &optimize.Spec{Kernel: "matern52", Settings: optimize.Settings{Samples: 128}}))
	assert.NotNil(t, choice.Integral, "the rows are few")
	slope := must(gp.Slope(t.Context(), choice.Predictor, mat.NewDense(1, 2, []float64{3.1, 0}), 0, nil))
	assert.InDelta(t, -1, slope.Mean[0], 0.25)
	assert.Less(t, math.Sqrt(slope.Var[0]), 0.3)
}

func TestSharesAddUpThoughThePartsCancel(t *testing.T) {
	d := gp.Data{X: mat.NewDense(40, 2, nil), Y: make([]float64, 40)}
	for i := range d.Y {
		a := float64(i) / 4
		b := a + math.Sin(float64(i*i))
		d.X.(*mat.Dense).SetRow(i, []float64{a, b})
		d.Y[i] = a - b + 0.01*math.Cos(float64(i*i*i))
	}
	fit := must(optimize.Fit(t.Context(), must(optimize.Complete("select(0, linear) + select(1, linear)", d)), d, nil))
	parts := must(optimize.Explain(t.Context(), fit.Posterior))
	assert.InDelta(t, 1, parts[0].Share+parts[1].Share, 0.01)
	assert.InDelta(t, 0.5, parts[0].Share, 0.1)
}

// Fine detail on part of the range can pass for noise that is larger there.
func TestVaryingNoiseIsNeverMuchWorseThanEven(t *testing.T) {
	for seed := range uint64(3) {
		rng := rand.New(rand.NewPCG(seed, 3))
		d := gp.Data{X: mat.NewDense(80, 2, nil), Y: make([]float64, 80)}
		for i := range d.Y {
			a, b := rng.Float64(), rng.Float64()
			d.X.(*mat.Dense).SetRow(i, []float64{a, b})
			d.Y[i] = 5*a + a*a*math.Sin(12*b) + 0.03*rng.NormFloat64()
		}
		evidence := func(noise gp.Noise) float64 {
			m := must(optimize.CompleteWith("rbf", gp.Model{Noise: noise, Trend: gp.ConstantTrend()}, d))
			return must(optimize.Fit(t.Context(), m, d, nil)).Posterior.Evidence().Log
		}
		assert.Greater(t, evidence(gp.VaryingNoise(0)), evidence(nil)-0.5)
	}
}
