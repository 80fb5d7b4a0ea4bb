package optimize_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

// quadrature integrates over a grid in the logarithms of the parameters that
// have priors. It returns the log evidence, and the latent sd at x.
func quadrature(m gp.Model, d gp.Data, priors map[string]optimize.Prior, x mat.Matrix, nodes int) (logEvidence float64, sd []float64) {
	ctx, params := context.Background(), m.Params()
	var logWeights []float64
	var predictions []*gp.Marginals
	var visit func(values []float64, logWeight float64)
	visit = func(values []float64, logWeight float64) {
		if len(values) == len(params) {
			p := must(must(m.WithParams(values)).Condition(ctx, d))
			logWeights, predictions = append(logWeights, logWeight+p.Evidence().Log), append(predictions, must(p.Predict(ctx, x)))
			return
		}
		prior, free := priors[params[len(values)].Name].(distuv.LogNormal)
		if !free {
			visit(append(values, params[len(values)].Value), logWeight)
			return
		}
		for _, z := range floats.Span(make([]float64, nodes), -4.5, 4.5) {
			visit(append(values, math.Exp(prior.Mu+prior.Sigma*z)), logWeight+distuv.UnitNormal.LogProb(z)+math.Log(9/float64(nodes-1)))
		}
	}
	visit(nil, 0)
	logEvidence = floats.LogSumExp(logWeights)
	for i := range predictions[0].Mean {
		var mean, square float64
		for at, p := range predictions {
			weight := math.Exp(logWeights[at] - logEvidence)
			mean += weight * p.Mean[i]
			square += weight * (p.Mean[i]*p.Mean[i] + p.LatentVar[i])
		}
		sd = append(sd, math.Sqrt(square-mean*mean))
	}
	return logEvidence, sd
}

// againstQuadrature returns the error in the log evidence, and the worst relative error in the sd.
func againstQuadrature(expr string, rows int, seed uint64, nodes int) (evidenceError, sdError float64) {
	d, x := simulate("rbf(1.5)", 0.05, rows, 1, seed), gp.Points(-2, 0.7, 3.1, 5, 8.4, 11, 20)
	m := must(optimize.Complete(expr, d))
	priors := map[string]optimize.Prior{}
	for _, p := range m.Params() {
		if p.Name == "noise" {
			priors[p.Name] = distuv.LogNormal{Mu: -3, Sigma: 2}
		} else if !p.Fixed {
			priors[p.Name] = distuv.LogNormal{Mu: 0, Sigma: 1.5}
		}
	}
	wantEvidence, wantSD := quadrature(m, d, priors, x, nodes)
	r := must(optimize.Marginalize(context.Background(), m, d, &optimize.Settings{Priors: priors, Seed: seed}))
	for i, v := range must(r.Predictor.Predict(context.Background(), x)).LatentVar {
		sdError = max(sdError, math.Abs(math.Sqrt(v)/wantSD[i]-1))
	}
	return math.Abs(r.LogEvidence - wantEvidence), sdError
}

func TestMarginalizeAgreesWithQuadrature(t *testing.T) {
	for _, c := range []struct {
		expr        string
		rows, nodes int
	}{{"fixed(1)*rbf", 25, 90}, {"matern32", 10, 26}} {
		evidenceError, sdError := againstQuadrature(c.expr, c.rows, 1, c.nodes)
		assert.Less(t, evidenceError, 0.1, c.expr)
		assert.Less(t, sdError, 0.03, c.expr)
	}
}

func TestMarginalizeSurvivesFlatDirectionsAndBounds(t *testing.T) {
	d := simulate("rbf(1.5)", 0.05, 30, 1, 2)
	settings := &optimize.Settings{Starts: 3, Samples: 512}
	plain := must(optimize.Marginalize(t.Context(), must(optimize.Complete("rbf", d)), d, settings))
	assert.Empty(t, plain.Warnings)
	assert.Negative(t, plain.LogOccam)
	for i, truth := range []float64{1, 1.5, 0.05} {
		assert.True(t, plain.Intervals[i].Lower < truth && truth < plain.Intervals[i].Upper, "%+v", plain.Intervals[i])
	}

	// A factor of zero leaves the second length with no effect, so its posterior is its prior.
	flat := must(optimize.Marginalize(t.Context(), must(optimize.Complete("rbf + 0*matern12(bounded(1, 0.01, 100))", d)), d, settings))
	assert.InDelta(t, plain.LogEvidence, flat.LogEvidence, 0.1)
	assert.InDelta(t, -1.9, math.Log10(flat.Intervals[2].Lower), 0.1)

	bound := must(optimize.Marginalize(t.Context(), must(optimize.Complete("rbf(bounded(0.2, 0.1, 0.5))", d)), d, settings))
	assert.True(t, bound.Fit.Params[1].AtBound)
	assert.InDelta(t, 0.49, bound.Intervals[1].Upper, 0.01)
	assert.Empty(t, bound.Warnings)
}

func TestMarginalizeSaysWhenItIsRough(t *testing.T) {
	d := simulate("rbf(1.5)", 0.05, 15, 3, 2)
	m := must(optimize.Complete("rq + matern32", d))
	r := must(optimize.Marginalize(t.Context(), m, d, &optimize.Settings{Starts: 2, Samples: 32}))
	assert.Contains(t, kindsOf(r.Warnings), optimize.PoorIntegration)
	_, err := optimize.Marginalize(t.Context(), m, d, &optimize.Settings{Priors: map[string]optimize.Prior{"lnegth": distuv.Uniform{Max: 1}}})
	assert.ErrorContains(t, err, `"lnegth", which is not among`)
}

func TestCompareRanksAndAverages(t *testing.T) {
	d, x := simulate("rbf(1.5)", 0.01, 40, 1, 5), gp.Points(2, 12)
	all := candidates(d, "0", "matern52", "rbf", "brownian")
	all[3].Model.Noise = gp.NoiseVariance(-1)
	all[1].Weight = 3
	c := must(optimize.Compare(t.Context(), all, d, &optimize.Settings{Starts: 3, Samples: 128}))
	require.Len(t, c.Ranking, 3)
	require.Len(t, c.Failures, 1)
	assert.ErrorIs(t, c.Failures[0].Err, gp.ErrModel)
	assert.Equal(t, "0", c.Ranking[2].Name)
	assert.Equal(t, "decisive evidence against", c.Ranking[2].Reading)

	named := func(name string) optimize.Ranked {
		return c.Ranking[slices.IndexFunc(c.Ranking, func(r optimize.Ranked) bool { return r.Name == name })]
	}
	rough, smooth := named("matern52"), named("rbf")
	assert.InEpsilon(t, 3*math.Exp(rough.Integral.LogEvidence-smooth.Integral.LogEvidence), rough.Probability/smooth.Probability, 1e-12)
	want := make([]float64, 2)
	for _, r := range c.Ranking {
		floats.AddScaled(want, r.Probability, must(r.Integral.Predictor.Mean(t.Context(), x)))
	}
	assert.InDeltaSlice(t, want, must(c.Predictor.Mean(t.Context(), x)), 1e-9)
}

func TestCompareKnowsWhatItCannotCompare(t *testing.T) {
	d := simulate("rbf(1.5)", 0.01, 20, 1, 5)
	all := candidates(d, "fixed(1)*rbf(fixed(1.5))", "fixed(1)*rbf(fixed(1.5))")
	all[0].Model.Noise, all[1].Model.Noise = gp.FixedNoise(0.01), gp.FixedNoise(0.01)
	all[1].Model.Solver = gp.Inducing{Count: 3}
	c := must(optimize.Compare(t.Context(), all, d, nil))
	assert.Equal(t, must(all[0].Model.Condition(t.Context(), d)).Evidence().Log, c.Ranking[0].Integral.LogEvidence)
	assert.Equal(t, []optimize.WarningKind{optimize.OnlyABound}, kindsOf(c.Warnings))

	for _, all[1].Model.Trend = range []gp.Trend{nil, gp.LinearTrend()} {
		_, err := optimize.Compare(t.Context(), all, d, nil)
		assert.ErrorIs(t, err, optimize.ErrNotComparable)
	}
}
