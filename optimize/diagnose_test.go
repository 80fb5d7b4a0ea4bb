package optimize_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func sentencesOf(t *testing.T, kernel string, d gp.Data) (sentences []string) {
	p := must(gp.Model{Kernel: must(kernels.Parse(kernel)), Noise: gp.NoiseVariance(0.1)}.Condition(t.Context(), d))
	for _, part := range must(optimize.Explain(t.Context(), p)) {
		sentences = append(sentences, part.Sentence)
	}
	return sentences
}

func TestFewRowsAreNamedUntilTheParametersAreIntegrated(t *testing.T) {
	few := simulate("rbf(3)", 0.01, 20, 4, 1)
	assert.Contains(t, warningOf(t, fit("rbf", few, nil).Warnings, optimize.FewRows).Message, "20 rows are few for 6 parameters")
	integral := must(optimize.Marginalize(t.Context(), must(optimize.Complete("rbf", few)), few, &optimize.Settings{Samples: 64}))
	assert.NotContains(t, kindsOf(integral.Fit.Warnings), optimize.FewRows)
	assert.NotContains(t, kindsOf(fit("rbf", simulate("rbf(3)", 0.01, 60, 4, 1), nil).Warnings), optimize.FewRows)
}

func TestManyParametersOnABoundShareAWarning(t *testing.T) {
	result := fit("rbf", simulate("select(0, rbf(2))", 1e-4, 60, 20, 1), nil)
	var onBound int
	for _, p := range result.Params {
		if p.AtBound {
			onBound++
		}
	}
	require.Greater(t, onBound, 5)
	assert.Regexp(t, `and \d+ more ended on their upper bounds`, warningOf(t, result.Warnings, optimize.AtBound).Message)
	assert.LessOrEqual(t, len(result.Warnings), 4)
}

func TestTooWideAPriorIsNotCalledNoSignal(t *testing.T) {
	m := gp.Model{Kernel: must(kernels.Parse("fixed(100)*polynomial(degree=4)")), Noise: gp.FixedNoise(0.04)}
	for slope, noSignal := range map[float64]bool{0.3: false, 0: true} {
		d := sampled(12, 0.2, func(x float64) float64 { return slope * (x - 6) })
		warnings := must(optimize.Diagnose(t.Context(), must(m.Condition(t.Context(), d))))
		assert.Equal(t, noSignal, slices.Contains(kindsOf(warnings), optimize.AllNoise), "slope %g", slope)
	}
}

func TestASumInsideAFactorIsDescribedAsASum(t *testing.T) {
	d := simulate("rbf(2)", 0.1, 40, 2, 1)
	assert.Contains(t, sentencesOf(t, "select(0, rbf(2) + linear) + select(1, rbf(2))", d)[0], ", plus ")
	assert.Regexp(t, `, times \(.*, plus .*\)`, sentencesOf(t, "select(1, rbf(2)) * select(0, rbf(2) + linear)", d)[0])
}

// months returns f, with a little noise, on the first days of n months.
func months(n int, f func(month int) float64) gp.Data {
	d := sampled(n, 0.1, func(float64) float64 { return 0 })
	days := make([]float64, n)
	for i := range days {
		days[i] = float64(time.Date(2000, time.Month(1+i), 1, 0, 0, 0, 0, time.UTC).Unix() / 86400)
		d.Y[i] += f(i)
	}
	d.X, d.Labels.Inputs = gp.Points(days...), []gp.Column{{Name: "month", Kind: gp.DateColumn}}
	return d
}

func TestAliasesAreNotCalledSeasons(t *testing.T) {
	// The fifth harmonic is the strongest, so the periodogram peaks at 73 days.
	d := months(144, func(month int) float64 {
		turn := 2 * math.Pi * float64(month) / 12
		return math.Cos(5*turn) + 0.8*math.Sin(turn) + 0.7*math.Cos(2*turn) + 0.7*math.Sin(3*turn)
	})
	stats := must(datastats.New(t.Context(), gp.Model{Kernel: kernels.RBF(), Trend: gp.ConstantTrend()}, d))
	assert.InDelta(t, 365.25, stats.Peaks(0)[0].Period, 1)
	for kernel, want := range map[string]string{
		"periodic(1, 73.05)": "repeats every 365.", "periodic(1, 87.43)": "days of the week", "periodic(1, 100)": "repeats every 100 days",
	} {
		assert.Contains(t, sentencesOf(t, kernel, d)[0], want)
	}
}

func TestARareColumnSurvivesSubsampling(t *testing.T) {
	const n = 4000
	d := sampled(n, 0.1, func(x float64) float64 { return math.Sin(x / 400) })
	x := mat.NewDense(n, 2, nil)
	x.SetCol(0, mat.Col(nil, 0, d.X))
	x.Set(1234, 1, 1)
	d.X = x
	stats := must(datastats.New(t.Context(), gp.Model{Kernel: kernels.RBF(), Trend: gp.LinearTrend()}, d))
	assert.Contains(t, must(stats.Subsample(100)).Origin, 1234)
}

func TestAGlitchLeavesAMixtureWhole(t *testing.T) {
	d := sampled(40, 0.1, func(x float64) float64 { return math.Sin(x / 5) })
	before := must(optimize.Marginalize(t.Context(), must(optimize.Complete("matern52", d)), d, nil)).Predictor
	heaviest := func(y float64) float64 {
		return must(gp.Update(t.Context(), before, gp.Series([]float64{20.5}, []float64{y}))).Members()[0].Weight
	}
	for _, glitch := range []float64{3, 100, -1e6} {
		assert.InDelta(t, before.Members()[0].Weight, heaviest(glitch), 1e-12)
	}
	assert.Greater(t, math.Abs(before.Members()[0].Weight-heaviest(math.Sin(4.1)+0.3)), 1e-4, "a plausible row still moves the weights")
}

func TestWhateverAComparisonSavesLoads(t *testing.T) {
	exprs := []string{"0", "rbf", "matern12", "periodic", "linear", "rq + linear", "polynomial(degree=3)", "matern32 * periodic"}
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 5))
		d := simulate("rbf(2)", math.Pow(10, -12*rng.Float64()), 3+rng.IntN(25), 1, seed)
		unit := math.Pow(10, float64(rng.IntN(81)-40))
		for i := range d.Y {
			d.Y[i] *= unit
		}
		rng.Shuffle(len(exprs), func(i, j int) { exprs[i], exprs[j] = exprs[j], exprs[i] })
		average := must(optimize.Compare(t.Context(), candidates(d, exprs[:4]...), d, &optimize.Settings{Samples: 64})).Predictor
		var file bytes.Buffer
		require.NoError(t, gp.Save(&file, average), seed)
		loaded, err := gp.Load(t.Context(), &file, nil)
		require.NoError(t, err, seed)
		assert.Equal(t, must(average.Mean(t.Context(), d.X)), must(loaded.Mean(t.Context(), d.X)), seed)
	}
}
