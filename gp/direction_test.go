package gp_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

func TestADirectionIsTwoRegressions(t *testing.T) {
	x, degrees := mat.NewDense(6, 1, []float64{0, 1, 2, 3, 4, 5}), []float64{300, 355, 50, 140, 200, 290}
	at := mat.NewDense(1, 1, []float64{0.9})
	m := gp.Model{Kernel: parse(t, "4000*matern52(length=2)"), Trend: gp.ConstantTrend(), Noise: gp.NoiseVariance(60)}
	var evidence float64
	var means []float64
	gradient := make([]float64, 3)
	for _, component := range []func(float64) float64{math.Cos, math.Sin} {
		var y []float64
		for _, angle := range degrees {
			y = append(y, math.Sqrt2*180/math.Pi*component(angle*math.Pi/180))
		}
		p := must(m.Condition(t.Context(), gp.Data{X: x, Y: y}))
		evidence += p.Evidence().Log
		floats.Add(gradient, must(p.Gradient(t.Context())))
		means = append(means, must(p.Mean(t.Context(), at))...)
	}
	m.Likelihood = gp.Direction()
	p := must(m.Condition(t.Context(), gp.Data{X: x, Y: degrees}))
	assert.InDelta(t, evidence, p.Evidence().Log, 1e-10)
	assert.InDeltaSlice(t, gradient, must(p.Gradient(t.Context())), 1e-10)
	predicted := must(p.Predict(t.Context(), at))
	assert.InDelta(t, 360+math.Atan2(means[1], means[0])*180/math.Pi, predicted.Mean[0], 1e-10)
	assert.InDelta(t, predicted.Z(0, 362), predicted.Z(0, 2), 1e-12)

	// Points on either side of north average to north.
	sides := must(p.Predict(t.Context(), mat.NewDense(2, 1, []float64{0.9, 1.3})))
	require.Greater(t, sides.Mean[0]-sides.Mean[1], 300.0)
	pooled := must(sides.Pool([][]int{{0, 1}}))
	assert.InDelta(t, (sides.Mean[0]+sides.Mean[1]+360)/2, pooled.Mean[0], 1e-9)
	assert.InDelta(t, pooled.Mean[0], pooled.Quantile(0, 0.5), 1)
}
