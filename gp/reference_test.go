package gp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
)

type regressionCase struct {
	Name, Kernel, Trend string
	Noise, Tolerance    float64
	X, Query, Inducing  reference.Rows
	Y                   []float64
	KnownNoise          reference.KnownNoise `json:"known_noise"`
	Want                struct {
		LogEvidence    float64 `json:"log_evidence"`
		Gradient, Mean []float64
		Covariance     reference.Rows
		WeightSums     []float64 `json:"weight_sums"`
		LooMean        []float64 `json:"loo_mean"`
		LooVariance    []float64 `json:"loo_variance"`
	}
}

var trends = map[string]gp.Trend{"none": nil, "constant": gp.ConstantTrend(), "linear": gp.LinearTrend()}

func TestDenseMatchesReference(t *testing.T) {
	for _, c := range reference.Load[regressionCase](t, "regression.json") {
		if c.Inducing == nil {
			t.Run(c.Name, func(t *testing.T) { c.check(t, gp.Dense{NoJitter: true}) })
		}
	}
}

func (c regressionCase) check(t *testing.T, solver gp.Solver) {
	ctx, query := t.Context(), c.Query.Matrix()
	match := func(field string, want, got []float64) { reference.Match(t, field, want, got, c.Tolerance) }
	m := gp.Model{Kernel: parse(t, c.Kernel), Noise: gp.NoiseVariance(c.Noise), Trend: trends[c.Trend], Solver: solver}
	d := gp.Data{X: c.X.Matrix(), Y: c.Y, NoiseVar: c.KnownNoise.Var, NoiseCov: c.KnownNoise.Cov}
	p := condition(t, m, d)
	match("evidence", []float64{c.Want.LogEvidence}, []float64{p.Evidence().Log})
	assert.Equal(t, c.Trend != "none", p.Evidence().Restricted)
	assert.Equal(t, c.Inducing != nil, p.Evidence().LowerBound)

	grad := must(p.Gradient(ctx))
	match("gradient", c.Want.Gradient, floats.MulTo(grad, grad, valuesOf(m)))
	evidence, grad, err := must(m.Evaluator(ctx, d)).Gradient(ctx, valuesOf(m))
	require.NoError(t, err)
	match("evaluator's evidence", []float64{c.Want.LogEvidence}, []float64{evidence.Log})
	match("evaluator's gradient", c.Want.Gradient, floats.MulTo(grad, grad, valuesOf(m)))

	joint, marginals, weights := must(p.Joint(ctx, query)), must(p.Predict(ctx, query)), must(p.Weights(ctx, query))
	match("joint mean", c.Want.Mean, joint.Mean)
	match("marginal mean", c.Want.Mean, marginals.Mean)
	match("mean alone", c.Want.Mean, must(p.Mean(ctx, query)))
	match("covariance", c.Want.Covariance.Flat(), reference.Flat(joint.LatentCov))
	var variances, sums []float64
	for i, row := range c.Want.Covariance {
		variances, sums = append(variances, row[i]), append(sums, floats.Sum(weights.RawRowView(i)))
	}
	match("latent variance", variances, marginals.LatentVar)
	floats.AddConst(c.Noise, variances)
	match("observed variance", variances, marginals.ObservedVar)
	match("weight sums", c.Want.WeightSums, sums)

	if c.Want.LooMean != nil {
		loo := must(p.LeaveOneOut(ctx))
		match("leave-one-out mean", c.Want.LooMean, loo.Mean)
		match("leave-one-out variance", c.Want.LooVariance, loo.ObservedVar)
	}
}
