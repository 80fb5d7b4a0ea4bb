package optimize_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

var usual = gp.Model{Trend: gp.ConstantTrend()}

func TestSearchFindsACycleAndItsScale(t *testing.T) {
	d := sampled(72, 0.03, func(x float64) float64 { return x/30 + 0.4*math.Sin(2*math.Pi*x/7) })
	for i, y := range d.Y {
		d.Y[i] = math.Exp(y)
	}
	found := must(optimize.Search(t.Context(), usual, d, nil))
	m := found.Fit.Posterior.Model()
	assert.Equal(t, gp.LogTransform, m.Transform)
	assert.InEpsilonSlice(t, []float64{7}, periodsOf(m), 0.01)
	assert.InEpsilon(t, math.Exp(90.0/30+0.4*math.Sin(2*math.Pi*90/7)), must(found.Fit.Posterior.Mean(t.Context(), gp.Points(90)))[0], 0.05)

	kept := must(optimize.Search(t.Context(), usual, d, &optimize.Settings{KeepScale: true, Budget: 20}))
	assert.Equal(t, gp.NoTransform, kept.Fit.Posterior.Model().Transform)
	assert.Equal(t, 20, kept.Tried)
}

func TestSearchFindsNothingInNoise(t *testing.T) {
	found := must(optimize.Search(t.Context(), usual, simulate("0", 1, 60, 1, 1), nil))
	assert.Equal(t, "0", fmt.Sprint(found.Fit.Posterior.Model().Kernel))
}

func TestSearchWorksColumnByColumn(t *testing.T) {
	d := simulate("select(1, rbf(1))", 0.01, 50, 3, 1)
	found := must(optimize.Search(t.Context(), usual, d, nil))
	assert.Regexp(t, `^[\d.]+\*select\(\[1\], (rbf|matern.2)\([^)]*\)\)$`, fmt.Sprint(found.Fit.Posterior.Model().Kernel))
}

func TestInterruptedSearchReturnsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	found := must(optimize.Search(ctx, usual, seasonal(60), &optimize.Settings{Progress: func(p optimize.Progress) {
		if p.Done == 17 { // in the second round
			cancel()
		}
	}}))
	assert.True(t, found.Interrupted)
	assert.Contains(t, kindsOf(found.Fit.Warnings), optimize.Interrupted)
	require.Greater(t, len(found.Steps), 1)
	assert.Equal(t, fmt.Sprint(found.Steps[len(found.Steps)-1].Kernel), fmt.Sprint(found.Fit.Posterior.Model().Kernel))
}

func TestScreenTakesTheSimplerOfTwoEqualModels(t *testing.T) {
	d := simulate("rbf", 0.01, 60, 1, 1)
	simple, padded := must(optimize.Complete("rbf", d)), must(optimize.Complete("rbf + rbf", d))
	best, _, err := optimize.Screen(t.Context(), []gp.Model{padded, simple}, d, nil)
	require.NoError(t, err)
	assert.Equal(t, 1, best)
}

func TestExplainLeadsWithTheMostTellingFactor(t *testing.T) {
	d := simulate("rbf", 0.01, 30, 1, 1)
	for kernel, start := range map[string]string{"linear*rbf": "^varies", "rbf*periodic": "^repeats"} {
		assert.Regexp(t, start, sentencesOf(t, kernel, d)[0])
	}
}

func TestExplainWritesSentences(t *testing.T) {
	d := sampled(140, 0.01, func(x float64) float64 { return x/20 + math.Sin(2*math.Pi*x/7) })
	d.Labels.Inputs = []gp.Column{{Name: "day", Kind: gp.DateColumn}}
	k := must(kernels.Parse("linear(70) + rbf(900)*periodic(1, 7) + 1e-6*matern12(0.5)"))
	p := must(gp.Model{Kernel: k, Noise: gp.NoiseVariance(1e-4), Trend: gp.ConstantTrend()}.Condition(t.Context(), d))
	var sentences []string
	for _, s := range must(optimize.Explain(t.Context(), p)) {
		sentences = append(sentences, s.Sentence)
	}
	// The line has variance 140²/12/20² = 4.08, the wave 0.5, and their sum 4.48.
	assert.Equal(t, []string{
		"a straight line; 89% of the variance",
		"repeats every 7 days, changing slowly; 11% of the variance",
		"varies roughly over 12 hours; under 0.1% of the variance",
	}, sentences)
}
