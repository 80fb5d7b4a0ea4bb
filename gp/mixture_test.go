package gp_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
)

// average weights a plain and a log model of d by their evidences.
func average(t *testing.T, d gp.Data) *gp.Mixture {
	var members []gp.Member
	for _, m := range []gp.Model{
		{Kernel: parse(t, "rbf(0.8)"), Noise: gp.NoiseVariance(0.02), Mean: gp.LinearMean(3)},
		{Kernel: parse(t, "0.1*matern52(1)"), Noise: gp.NoiseVariance(0.002), Mean: gp.LinearMean(1), Transform: gp.LogTransform},
	} {
		p := condition(t, m, d)
		members = append(members, gp.Member{Posterior: p, Weight: math.Exp(p.Evidence().Log)})
	}
	return must(gp.NewMixture(members...))
}

func TestMarginalsAgreeWithTheirOwnDensity(t *testing.T) {
	mixture := average(t, waves(12, 1, 1))
	require.Greater(t, mixture.Members()[1].Weight, 0.05)
	for _, p := range []gp.Predictor{mixture, mixture.Members()[0].Posterior, mixture.Members()[1].Posterior} {
		at := must(p.Predict(t.Context(), gp.Points(3.6)))
		integral := func(upTo float64, f func(float64) float64) float64 {
			return quad.Fixed(func(y float64) float64 { return f(y) * math.Exp(at.LogDensity(0, y)) }, -10, upTo, 2000, nil, 0)
		}
		one := func(float64) float64 { return 1 }
		assert.InDelta(t, at.Mean[0], integral(40, func(y float64) float64 { return y }), 1e-9)
		assert.InDelta(t, at.ObservedVar[0], integral(40, func(y float64) float64 { return (y - at.Mean[0]) * (y - at.Mean[0]) }), 1e-9)
		lower, upper := at.Interval(0, 0.9)
		assert.InDelta(t, 0.05, integral(lower, one), 1e-9)
		assert.InDelta(t, 0.95, integral(upper, one), 1e-9)
		assert.InDelta(t, upper, at.Quantile(0, 0.95), 1e-12)
		assert.InDelta(t, distuv.UnitNormal.Quantile(0.05), at.Z(0, lower), 1e-12)
		assert.Greater(t, at.Z(0, 1e9), 30.0)
		assert.True(t, math.IsNaN(at.Quantile(0, 2)))

		noisier := must(at.WithNoise([]float64{0.3}))
		assert.InDelta(t, at.Mean[0], noisier.Mean[0], 1e-12)
		assert.InDelta(t, at.ObservedVar[0]+0.3, noisier.ObservedVar[0], 1e-12)

		draws := must(p.Sample(t.Context(), gp.Points(3.6), 20_000, 1)).RawRowView(0)
		lower, _ = at.LatentInterval(0, 0.5)
		assert.InDelta(t, 0.25, float64(floats.Count(func(y float64) bool { return y < lower }, draws))/20_000, 0.012)
		assert.InEpsilon(t, at.LatentVar[0], stat.Variance(draws, nil), 0.05)
		assert.InDelta(t, at.LatentVar[0], must(p.Joint(t.Context(), gp.Points(3.6))).LatentCov.At(0, 0), 1e-12)
		reference.Match(t, "mean alone", at.Mean, must(p.Mean(t.Context(), gp.Points(3.6))), 1e-14)
	}
}

func TestMixtureLearnsAndForgetsRowsByBayesRule(t *testing.T) {
	d := waves(12, 1, 1)
	before, after, last := average(t, rows(d, 0, 11)), average(t, d), rows(d, 11, 12)
	samePredictions(t, after, must(gp.Update(t.Context(), before, last)), gp.Points(1, 4), 1e-11)
	assert.InDelta(t, must(before.Predict(t.Context(), last.X)).LogDensity(0, last.Y[0]),
		must(after.LeaveOneOut(t.Context())).LogDensity(11, last.Y[0]), 1e-10)
	assert.Equal(t, 5, must(gp.KeepLast(t.Context(), after, 5)).Len())

	_, err := gp.NewMixture(before.Members()[0], after.Members()[0])
	assert.ErrorContains(t, err, "different data")
	_, err = gp.NewMixture()
	assert.ErrorIs(t, err, gp.ErrModel)
}

func TestLogEvidenceIsADensityOfY(t *testing.T) {
	d := waves(13, 1, 1)
	m := gp.Model{Kernel: parse(t, "0.1*rbf"), Noise: gp.NoiseVariance(0.002), Transform: gp.LogTransform}
	before, last := condition(t, m, rows(d, 0, 12)), rows(d, 12, 13)
	assert.InDelta(t, must(before.Predict(t.Context(), last.X)).LogDensity(0, last.Y[0]),
		condition(t, m, d).Evidence().Log-before.Evidence().Log, 1e-11)
}

func TestChoiceOfScaleDoesNotDependOnUnits(t *testing.T) {
	advantage := func(unit float64) float64 {
		d := waves(20, 1, 1)
		floats.Scale(unit, d.Y)
		m := gp.Model{Kernel: parse(t, "0.1*rbf"), Noise: gp.NoiseVariance(0.002), Trend: gp.LinearTrend(), Transform: gp.LogTransform}
		plain := must(m.WithParams([]float64{unit * unit, 1, 0.02 * unit * unit}))
		plain.Transform = gp.NoTransform
		return condition(t, m, d).Evidence().Log - condition(t, plain, d).Evidence().Log
	}
	assert.InDelta(t, advantage(1), advantage(1e6), 1e-9)
}
