package acquisition

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/internal/bayesopt/surrogate"
)

// tailMoments integrates over u = (t − f)/sd from 0 to width, with the density's factor φ(z) taken out so that
// nothing underflows. It returns the logarithm of the integral of g(u), and the derivatives of that.
func tailMoments(f surrogate.Normal, t, width float64, g func(u float64) float64) logTerm {
	z := (t - f.Mean) / f.SD
	integral := func(weight func(standard float64) float64) float64 {
		integrand := func(u float64) float64 { return g(u) * weight(z-u) * math.Exp(z*u-u*u/2) }
		return quad.Fixed(integrand, 0, min(width, max(z, 0)+45/max(4, -z)), 200, nil, 0)
	}
	total := integral(func(float64) float64 { return 1 })
	return logTerm{distuv.UnitNormal.LogProb(z) + math.Log(total), surrogate.Normal{ // by the score function
		Mean: integral(func(s float64) float64 { return s }) / total / f.SD,
		SD:   integral(func(s float64) float64 { return s*s - 1 }) / total / f.SD,
	}}
}

func assertTerm(t *testing.T, want, got logTerm, z float64) {
	t.Helper()
	assert.InDelta(t, want.value, got.value, 1e-11*(1+math.Abs(want.value)), "value at z = %v", z)
	assert.InDelta(t, want.by.Mean, got.by.Mean, 1e-9*(1+math.Abs(want.by.Mean)), "by the mean at z = %v", z)
	assert.InDelta(t, want.by.SD, got.by.SD, 1e-9*(1+math.Abs(want.by.SD)), "by the sd at z = %v", z)
}

func TestLogImprovementMatchesQuadratureFarIntoTheTail(t *testing.T) {
	f := surrogate.Normal{Mean: 1.5, SD: 0.25}
	for _, z := range []float64{8, 2, 0, -1, -5, -9.99, -10.01, -24.9, -25.1, -40, -1e3, -1e6} {
		threshold := f.Mean + z*f.SD
		want := tailMoments(f, threshold, math.Inf(1), func(u float64) float64 { return u * f.SD })
		assertTerm(t, want, logShortfall(f, threshold), z)
	}
}

func TestLogChanceMatchesQuadratureOnBothSides(t *testing.T) {
	f := surrogate.Normal{Mean: -2, SD: 3}
	for _, z := range []float64{2, 0.1, -3, -30, -300} {
		for _, width := range []float64{0.01, 1, math.Inf(1)} {
			high := f.Mean + z*f.SD
			want := tailMoments(f, high, width, func(float64) float64 { return 1 })
			assertTerm(t, want, logBetween(f, high-width*f.SD, high), z)
			want.by.Mean = -want.by.Mean
			assertTerm(t, want, logBetween(surrogate.Normal{Mean: -f.Mean, SD: f.SD}, -high, width*f.SD-high), z)
		}
	}
}

// enclosed returns the area that some results of two goals beat, below a reference.
func enclosed(results [][]float64, reference []float64) (area float64) {
	top := reference[1]
	for _, r := range slices.SortedFunc(slices.Values(results), slices.Compare) {
		if r[0] < reference[0] && r[1] < top {
			area, top = area+(reference[0]-r[0])*(top-r[1]), r[1]
		}
	}
	return area
}

// piecewise integrates g under a normal density, in pieces that end at its kinks.
func piecewise(f surrogate.Normal, kinks []float64, g func(float64) float64) (total float64) {
	density, from := distuv.Normal{Mu: f.Mean, Sigma: f.SD}, f.Mean-9*f.SD
	for _, to := range kinks {
		total += quad.Fixed(func(v float64) float64 { return g(v) * density.Prob(v) }, from, to, 30, nil, 0)
		from = to
	}
	return total
}

func TestHypervolumeImprovementMatchesQuadrature(t *testing.T) {
	front, reference := [][]float64{{-1, 1}, {0, 0.2}, {0.7, -0.5}}, []float64{1, 1.5}
	byQuadrature := func(v []float64) float64 {
		return math.Log(piecewise(surrogate.Normal{Mean: v[0], SD: v[1]}, []float64{-1, 0, 0.7, 1}, func(a float64) float64 {
			return piecewise(surrogate.Normal{Mean: v[2], SD: v[3]}, []float64{-0.5, 0.2, 1, 1.5}, func(b float64) float64 {
				return enclosed(append([][]float64{{a, b}}, front...), reference) - enclosed(front, reference)
			})
		}))
	}
	v, by := []float64{0.3, 0.6, 0.4, 0.4}, make([]surrogate.Normal, 2)
	got := NewImprovement(Unbeaten(front, reference), nil, 0).Score([]surrogate.Normal{{Mean: v[0], SD: v[1]}, {Mean: v[2], SD: v[3]}}, by)
	assert.InDelta(t, byQuadrature(v), got, 1e-10)
	want := fd.Gradient(nil, byQuadrature, v, &fd.Settings{Formula: fd.Central})
	assert.InDeltaSlice(t, want, []float64{by[0].Mean, by[0].SD, by[1].Mean, by[1].SD}, 1e-7)
}

func TestBoxesHoldEachUnbeatenResultOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(count int) (results [][]float64) {
		for range count {
			results = append(results, []float64{rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64()})
		}
		return results
	}
	results := draw(30)
	var front [][]float64
	for _, i := range Front(results) {
		front = append(front, results[i])
	}
	boxes := Unbeaten(front, []float64{1, 1, 1, 1})
	for _, probe := range draw(2000) {
		holding := slices.DeleteFunc(slices.Clone(boxes), func(b Box) bool { return !covers(b.Low, probe) || !covers(probe, b.High) })
		if slices.ContainsFunc(results, func(r []float64) bool { return covers(r, probe) }) {
			require.Empty(t, holding)
		} else {
			require.Len(t, holding, 1)
		}
	}
}

func TestGradientsByThePoint(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	axes := []domain.Axis{{High: 1}, {High: 2, Whole: true, Unordered: true}, {High: 1}}
	draw := func() []float64 { return []float64{rng.Float64(), float64(rng.IntN(3)), rng.Float64()} }
	var models []surrogate.Predictor
	for m := range 3 {
		d := surrogate.Data{Axes: axes}
		for range 15 {
			x := draw()
			d.X, d.Y = append(d.X, x), append(d.Y, math.Sin(5*x[0]+float64(m))+x[1]*x[2]+0.1*rng.NormFloat64())
		}
		model, err := surrogate.Fit(t.Context(), d)
		require.NoError(t, err)
		models = append(models, model.Posterior)
	}
	limits := Limits{{Model: 2, Low: -0.5, High: 0.3, Doubt: 0.5}, {Model: 0, Low: math.Inf(-1), High: 1, Doubt: 1}}
	for name, score := range map[string]Score{
		"limits":      limits,
		"doubtful":    Doubtful{limits, 1.5},
		"expectation": Expectation{limits},
		"one goal":    NewImprovement(Unbeaten([][]float64{{-1}}, []float64{0}), limits, 0.2),
		"two goals":   NewImprovement(Unbeaten([][]float64{{-1, 0}, {0, -1}}, []float64{1, 1}), limits, 0),
	} {
		f := Function{models, score}
		for range 5 {
			x := draw()
			value, gradient := f.Gradient(x)
			for _, j := range []int{0, 2} {
				want := fd.Derivative(func(v float64) float64 {
					moved := slices.Clone(x)
					moved[j] = v
					values, _ := f.Values(t.Context(), [][]float64{moved})
					return values[0]
				}, x[j], &fd.Settings{Formula: fd.Central})
				assert.InDelta(t, want, gradient[j], 1e-5*(1+math.Abs(want)+math.Abs(value)), name)
			}
		}
	}
}
