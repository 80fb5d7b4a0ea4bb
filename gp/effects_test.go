package gp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

// table returns n rows whose inputs, and then whose target, come from row.
func table(n int, row func(random *rand.Rand) []float64) gp.Data {
	random := rand.New(rand.NewPCG(3, 4))
	var x, y []float64
	for range n {
		values := row(random)
		x, y = append(x, values[:len(values)-1]...), append(y, values[len(values)-1])
	}
	return gp.Data{X: mat.NewDense(n, len(x)/n, x), Y: y}
}

func sharesOf(e *gp.Explanation) (main, total []float64) {
	main, total = make([]float64, len(e.Inputs)), make([]float64, len(e.Inputs))
	for _, effect := range e.Inputs {
		main[effect.Column], total[effect.Column] = effect.Main, effect.Total
	}
	return main, total
}

func TestEffectsOfIshigamisFunction(t *testing.T) {
	d := table(300, func(random *rand.Rand) []float64 {
		a, b, c := math.Pi*(2*random.Float64()-1), math.Pi*(2*random.Float64()-1), math.Pi*(2*random.Float64()-1)
		return []float64{a, b, c, math.Sin(a)*(1+0.1*math.Pow(c, 4)) + 7*math.Pow(math.Sin(b), 2)}
	})
	m := gp.Model{Kernel: parse(t, "300*rbf(length=[3, 1.8, 3.5])"), Noise: gp.NoiseVariance(1e-5), Trend: gp.ConstantTrend()}
	e := must(gp.Effects(t.Context(), condition(t, m, d), 0.95))
	main, total := sharesOf(e)
	assert.InDeltaSlice(t, []float64{0.314, 0.442, 0}, main, 0.02)
	assert.InDeltaSlice(t, []float64{0.558, 0.442, 0.244}, total, 0.02)
	assert.Empty(t, e.Warnings)
	second := e.Inputs[slices.IndexFunc(e.Inputs, func(effect gp.Effect) bool { return effect.Input.Name == "x2" })]
	for i, at := range second.At {
		assert.InDelta(t, 7*math.Pow(math.Sin(at), 2), second.Middle[i], 0.3)
	}
}

// ln y = a + 2·[shop is b], with a uniform and the two shops equally common: the variances are 1/12 and 1.
func TestEffectsOfACategoryWithEachSolver(t *testing.T) {
	shop := 0.0
	d := table(60, func(random *rand.Rand) []float64 {
		a := random.Float64()
		shop = 1 - shop
		return []float64{a, shop, math.Exp(a + 2*shop)}
	})
	d.Labels = gp.Labels{Inputs: []gp.Column{{Name: "a"}, {Name: "shop", Kind: gp.CategoryColumn}}, Levels: [][]string{nil, {"a", "b"}}}
	m := gp.Model{Kernel: parse(t, "select(0, matern52(5)) + select(1, linear)"), Noise: gp.NoiseVariance(1e-4), Transform: gp.LogTransform}
	var members []gp.Member
	for _, m.Solver = range []gp.Solver{gp.Dense{}, gp.StateSpace{}, gp.Inducing{Count: 10}, gp.Neighbors{Count: 3}} {
		members = append(members, gp.Member{Posterior: condition(t, m, d), Weight: 1})
	}
	e := must(gp.Effects(t.Context(), must(gp.NewMixture(members...)), 0.9))
	main, _ := sharesOf(e)
	assert.InDeltaSlice(t, []float64{1.0 / 13, 12.0 / 13}, main, 0.01)
	assert.Equal(t, []string{"ln y", "median y"}, []string{e.Explained, e.Response})
	assert.Equal(t, []string{"a", "b"}, e.Inputs[0].Levels)
	assert.InEpsilonSlice(t, []float64{math.Exp(0.5), math.Exp(2.5)}, e.Inputs[0].Middle, 0.03)
}

func TestTheCurveOfALoneInputIsThePrediction(t *testing.T) {
	for _, name := range []string{"plain", "bernoulli", "poisson"} {
		p := questioned(t)[name]
		effect := must(gp.Effects(t.Context(), p, 0.8)).Inputs[0]
		assert.Equal(t, []float64{1, 1}, []float64{effect.Main, effect.Total})
		lower, upper := must(p.Predict(t.Context(), gp.Points(effect.At[7]))).LatentInterval(0, 0.8)
		assert.InEpsilonSlice(t, []float64{lower, upper}, []float64{effect.Lower[7], effect.Upper[7]}, 1e-9, name)
	}
}

func TestEffectsOfClassesAndOfOutputs(t *testing.T) {
	d := table(45, func(random *rand.Rand) []float64 {
		a, b := random.Float64(), random.Float64()
		return []float64{a, b, math.Floor(3 * b)}
	})
	d.Labels.Classes = []string{"low", "middle", "high"}
	e := must(gp.Effects(t.Context(), condition(t, gp.Model{Kernel: parse(t, "9*rbf(length=[3, 0.3])"), Likelihood: gp.Classes(3)}, d), 0.95))
	require.Len(t, e.Parts, 3)
	assert.Equal(t, 1, e.Inputs[0].Column)
	assert.Greater(t, e.Inputs[0].Main, 0.9)
	high := e.Parts[2].Inputs[0].Middle
	assert.Equal(t, "chance of high", e.Parts[2].Response)
	assert.True(t, high[0] < 0.1 && high[len(high)-1] > 0.9, high)

	stacked := must(gp.Stack(gp.Data{X: d.X}, []string{"first", "second"}, mat.Col(nil, 0, d.X), mat.Col(nil, 1, d.X)))
	m := gp.Model{Kernel: parse(t, "select([0, 1], rbf(2))*select(2, same)"), Noise: gp.NoiseVariance(1e-6)}
	e = must(gp.Effects(t.Context(), condition(t, m, stacked), 0.95))
	for want, part := range map[[2]float64]*gp.Explanation{{0.5, 0.5}: e, {1, 0}: e.Parts[0], {0, 1}: e.Parts[1]} {
		_, total := sharesOf(part)
		assert.InDeltaSlice(t, want[:], total, 0.01, part.Explained)
	}
}

// In a − b + 0.7c, with a and b correlated by 0.9, c has 0.49 of the variance 0.69. The fourth
// input is a copy of c that the kernel ignores, and knowing it is as good as knowing c.
func TestEffectsOfCorrelatedInputs(t *testing.T) {
	d := table(500, func(random *rand.Rand) []float64 {
		a, c := random.NormFloat64(), random.NormFloat64()
		b := 0.9*a + math.Sqrt(0.19)*random.NormFloat64()
		return []float64{a, b, c, 2 * c, a - b + 0.7*c}
	})
	m := gp.Model{Kernel: parse(t, "select([0, 1, 2], linear)"), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend()}
	e := must(gp.Effects(t.Context(), condition(t, m, d), 0.95))
	main, total := sharesOf(e)
	assert.InDeltaSlice(t, []float64{0.014, 0.014, 0.71, 0.71}, main, 0.04)
	assert.InDeltaSlice(t, []float64{0.275, 0.275, 0, 0}, total, 0.04)
	for _, effect := range e.Inputs {
		assert.InDelta(t, []float64{0.145, 0.145, 0.355, 0.355}[effect.Column], effect.Share, 0.03)
		assert.InDelta(t, []float64{0.81, 0.81, 1, 1}[effect.Column], effect.Dependence, 0.03)
		for i, at := range effect.At {
			assert.InDelta(t, []float64{1, -1, 0.7, 0}[effect.Column]*at, effect.Middle[i], 0.15)
		}
	}
}

func TestEffectsWarnOfAFlatFit(t *testing.T) {
	d := waves(40, 2, 1)
	m := gp.Model{Kernel: parse(t, "linear"), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend()}
	d.Y = slices.Repeat([]float64{7}, 40)
	e := must(gp.Effects(t.Context(), condition(t, m, d), 0.95))
	assert.Zero(t, e.Inputs[0].Total)
	require.Len(t, e.Warnings, 1)
	assert.Contains(t, e.Warnings[0].Message, "less than its own uncertainty")
}

func TestEffectsStayWhereTheKernelIsDefined(t *testing.T) {
	d := waves(40, 1, 1)
	d.X.(*mat.Dense).Set(0, 0, 0)
	_, err := gp.Effects(t.Context(), condition(t, gp.Model{Kernel: parse(t, "brownian"), Noise: gp.NoiseVariance(0.1), Solver: gp.StateSpace{}}, d), 0.95)
	require.NoError(t, err)
	_, err = gp.Effects(t.Context(), condition(t, gp.Model{Kernel: parse(t, "rbf")}, gp.Data{}), 0.95)
	assert.ErrorContains(t, err, "no rows")
}
