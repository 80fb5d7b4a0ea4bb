package optimize_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// ripples returns a map with about that many waves across it, on a broad slope.
func ripples(n int, waves float64) gp.Data {
	random := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(n, 2, nil), make([]float64, n)
	for i := range y {
		a, b := random.Float64(), random.Float64()
		x.SetRow(i, []float64{a, b})
		y[i] = math.Sin(2*math.Pi*waves*a)*math.Sin(2*math.Pi*waves*b) + 2*a + 0.05*random.NormFloat64()
	}
	return gp.Data{X: x, Y: y}
}

func warns(warnings []optimize.Warning, kind optimize.WarningKind) bool {
	return slices.ContainsFunc(warnings, func(w optimize.Warning) bool { return w.Kind == kind })
}

func TestTheApproximationSuitsTheData(t *testing.T) {
	for waves, want := range map[float64]gp.Solver{1: gp.Inducing{}, 14: gp.Neighbors{}} {
		d := ripples(7000, waves)
		m, reason, err := optimize.ChooseSolver(must(optimize.Complete("matern52", d)), d)
		require.NoError(t, err)
		assert.Equal(t, want, m.Solver, reason)
	}
}

func TestDetailTakenForNoiseIsReported(t *testing.T) {
	for waves, want := range map[float64]bool{0.25: false, 8: true} {
		// The kernel is so smooth that the points explain it all, and the bound is tight.
		m := gp.Model{Kernel: kernels.RBF(0.7), Noise: gp.NoiseVariance(0.25), Trend: gp.ConstantTrend(), Solver: gp.Inducing{Count: 30}}
		warnings := must(optimize.Diagnose(t.Context(), must(m.Condition(t.Context(), ripples(3000, waves)))))
		assert.Equal(t, want, warns(warnings, optimize.TooFewPoints), warnings)
	}
}

func TestAnApproximateEvidenceIsNotRankedUnawares(t *testing.T) {
	d := ripples(60, 1)
	candidate := func(name string, s gp.Solver) optimize.Candidate {
		return optimize.Candidate{Name: name, Model: gp.Model{Kernel: must(kernels.Parse(name)), Noise: gp.FixedNoise(0.01), Solver: s}}
	}
	near := gp.Neighbors{Count: 5}
	for other, want := range map[gp.Solver]bool{gp.Dense{}: true, gp.Neighbors{Count: 9}: true, near: false} {
		c := must(optimize.Compare(t.Context(), []optimize.Candidate{candidate("rbf(fixed(0.3))", near), candidate("rbf(fixed(0.2))", other)}, d, nil))
		assert.Equal(t, want, warns(c.Warnings, optimize.Approximated))
	}
}

func TestScreenFindsTheModelWithTheDetail(t *testing.T) {
	d, base := ripples(4500, 10), gp.Model{Trend: gp.ConstantTrend(), Solver: gp.Neighbors{Count: 8}}
	models := []gp.Model{must(optimize.CompleteWith("linear", base, d)), must(optimize.CompleteWith("matern52(0.05)", base, d))}
	best, m, err := optimize.Screen(t.Context(), models, d, &optimize.Settings{Starts: 1})
	require.NoError(t, err)
	assert.Equal(t, 1, best)
	assert.Less(t, m.Noise.At(nil), 0.01)
	_, _, err = optimize.Screen(t.Context(), nil, d, nil)
	assert.Error(t, err)
}
