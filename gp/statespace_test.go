package gp_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
)

func TestStateSpaceMatchesReference(t *testing.T) {
	var checked int
	for _, c := range reference.Load[regressionCase](t, "regression.json") {
		hasForm := !slices.ContainsFunc([]string{"rbf", "nu="}, func(name string) bool { return strings.Contains(c.Kernel, name) })
		if hasForm && len(c.X[0]) == 1 && c.Inducing == nil {
			checked++
			t.Run(c.Name, func(t *testing.T) { c.check(t, gp.StateSpace{}) })
		}
	}
	assert.GreaterOrEqual(t, checked, 5)
}

// logUniform draws from rng, because rapid's floats crowd at the ends of a range.
func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

// drawMarkovKernel draws a sum of products, for inputs that span about 10.
func drawMarkovKernel(t *rapid.T, rng *rand.Rand) string {
	shapes := rapid.SliceOfN(rapid.SampledFrom([]string{
		"M", "M", "M", "M*M", "M*M*M", "M*C", "C", "C*C*M", "P", "P*C", "P*matern12(L)", "matern32(L)*periodic(4, T)", "periodic(9, T)*periodic(30, T)",
		"V", "brownian", "brownian*C", "linear(center=3)", "linear*M", "(V + M)*(C + V*M)", "select([0], matern(1.5, L))",
	}), 1, 3).Draw(t, "terms")
	text := "V*" + strings.Join(shapes, " + V*")
	for _, rule := range []struct {
		symbol string
		draw   func() any
	}{
		{"M", func() any { return []string{"matern12(L)", "matern32(L)", "matern52(L)"}[rng.IntN(3)] }},
		{"C", func() any { return "cosine(T)" }},
		{"P", func() any { return fmt.Sprintf("periodic(%v, T)", logUniform(rng, 0.7, 5)) }},
		{"L", func() any { return logUniform(rng, 0.02, 1000) }},
		{"T", func() any { return logUniform(rng, 0.3, 30) }},
		{"V", func() any { return logUniform(rng, 0.01, 10) }},
	} {
		for strings.Contains(text, rule.symbol) {
			text = strings.Replace(text, rule.symbol, fmt.Sprint(rule.draw()), 1)
		}
	}
	return text
}

// drawTimes draws times that are spread out, repeated or clustered, and in any order.
func drawTimes(t *rapid.T, rng *rand.Rand, n int) []float64 {
	times, layout := make([]float64, n), rapid.SampledFrom([]string{"sorted", "shuffled", "repeated", "clustered"}).Draw(t, "layout")
	for i := range times {
		switch times[i] = 1 + 10*rng.Float64(); layout {
		case "repeated":
			times[i] = math.Round(times[i]*4) / 4
		case "clustered":
			times[i] = 1 + 3*float64(rng.IntN(3)) + logUniform(rng, 1e-12, 0.1)
		}
	}
	if layout == "sorted" {
		slices.Sort(times)
	}
	return times
}

// drawSeries draws a model without a solver, its data and some query points.
// The noise is at least 1e-4 of the largest prior variance.
func drawSeries(t *rapid.T) (gp.Model, gp.Data, mat.Matrix) {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	m := gp.Model{Kernel: parse(t, drawMarkovKernel(t, rng))}
	times := drawTimes(t, rng, rapid.SampledFrom([]int{1, 2, 7, 20, 20, 60, 60, 257, 530}).Draw(t, "rows"))
	prior := slices.Max(must(kernels.Diag(m.Kernel, gp.Points(times...))))
	m.Noise = gp.NoiseVariance(prior * rapid.SampledFrom([]float64{1e-4, 1e-3, 0.1, 10}).Draw(t, "noise"))
	d := gp.Series(times, make([]float64, len(times)))
	for i, time := range times {
		d.Y[i] = math.Sqrt(prior) * (1 + math.Sin(time) + 0.1*rng.NormFloat64())
	}
	if rapid.Bool().Draw(t, "error bars") {
		for range times {
			d.NoiseVar = append(d.NoiseVar, prior*logUniform(rng, 1e-6, 1))
		}
	}
	if len(times) >= 20 {
		m.Trend = trends[rapid.SampledFrom([]string{"none", "constant", "linear"}).Draw(t, "trend")]
	}
	query := []float64{times[0], 0.5, slices.Max(times), times[0], 12.5, 12}
	for range 6 {
		query = append(query, 1+10*rng.Float64())
	}
	t.Logf("%v", m.Kernel)
	return m, d, gp.Points(query...)
}

func withSolver(m gp.Model, s gp.Solver) gp.Model {
	m.Solver = s
	return m
}

// sameResults asserts that two posteriors agree in all that they tell.
func sameResults(t require.TestingT, want, got *gp.Posterior, x mat.Matrix, tolerance float64) {
	ctx := context.Background()
	match := func(field string, want, got []float64) { reference.Match(t, field, want, got, tolerance) }
	match("evidence", []float64{want.Evidence().Log}, []float64{got.Evidence().Log})
	byLogarithms := func(p *gp.Posterior) []float64 {
		grad := must(p.Gradient(ctx))
		return floats.MulTo(grad, grad, valuesOf(p.Model()))
	}
	match("gradient", byLogarithms(want), byLogarithms(got))
	samePredictions(t, want, got, x, tolerance)
	a, b := must(want.Joint(ctx, x)), must(got.Joint(ctx, x))
	match("joint mean", a.Mean, b.Mean)
	match("covariance", reference.Flat(a.LatentCov), reference.Flat(b.LatentCov))
	match("weights", reference.Flat(must(want.Weights(ctx, x))), reference.Flat(must(got.Weights(ctx, x))))
	c, d := must(want.LeaveOneOut(ctx)), must(got.LeaveOneOut(ctx))
	y := want.Data().Y // sets the scale, as a row that is far from all others has the mean 0
	match("leave-one-out mean", append(c.Mean, y...), append(d.Mean, y...))
	match("leave-one-out variance", c.ObservedVar, d.ObservedVar)
	components := func(p *gp.Posterior) (means, variances []float64) {
		for _, part := range must(p.Components(ctx, x)) {
			means, variances = append(means, part.Mean...), append(variances, part.LatentVar...)
		}
		return means, variances
	}
	wantMeans, wantVariances := components(want)
	gotMeans, gotVariances := components(got)
	match("component means", wantMeans, gotMeans)
	match("component variances", wantVariances, gotVariances)
}

func TestStateSpaceEqualsDense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, d, x := drawSeries(t)
		if _, err := withSolver(m, gp.StateSpace{}).Cost(d); err != nil {
			require.ErrorContains(t, err, "256 states")
			t.Skip()
		}
		sameResults(t, condition(t, withSolver(m, gp.Dense{}), d), condition(t, withSolver(m, gp.StateSpace{}), d), x, 1e-8)
	})
}
