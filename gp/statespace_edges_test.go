package gp_test

import (
	"bytes"
	"context"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
)

// signal returns n rows of a noisy sine, in order, about step apart.
func signal(n int, origin, step float64) gp.Data {
	times, y := make([]float64, n), make([]float64, n)
	for i := range times {
		times[i] = origin + step*(float64(i)+0.4*math.Sin(float64(i)))
		y[i] = math.Sin(0.1*float64(i)) + 0.1*math.Sin(1000*float64(i))
	}
	return gp.Series(times, y)
}

func TestStateSpaceOnHardInputs(t *testing.T) {
	twoClusters := signal(600, 0, 1e-5)
	for i := 258; i < 600; i++ {
		twoClusters.X.(*mat.Dense).Set(i, 0, 0.01*float64(i))
	}
	for i := range twoClusters.Y {
		twoClusters.Y[i] = math.Cos(2*math.Pi*twoClusters.X.At(i, 0)) + 0.01*twoClusters.Y[i]
	}
	farApart := signal(100, 0, 0.1)
	for i := 50; i < 100; i++ {
		farApart.X.(*mat.Dense).Set(i, 0, 1e9+0.1*float64(i))
	}
	for name, c := range map[string]struct {
		kernel string
		data   gp.Data
		query  []float64
	}{
		"far closer than the length": {"matern52(1000)", signal(700, 0, 1e-3), []float64{-0.01, 0.2555, 0.5, 0.8}},
		"the same, in a sum":         {"0.5*matern52(1000) + 0.5*matern32(1e4)", signal(700, 0, 1e-3), []float64{-0.01, 0.2555, 0.5, 0.8}},
		"far beyond the length":      {"matern32(1e-300) + 1", signal(30, 0, 1), []float64{0, 0.5}},
		"unix seconds":               {"matern32(500)*periodic(1, 240)", signal(90, 1.7e9, 10), []float64{1.7e9 + 5, 1.7e9 + 1000}},
		"a vast gap":                 {"matern32(3)*cosine(6)", farApart, []float64{1, 5e8, 1e9 + 7}},
		"phases first seen late":     {"periodic(2, 1)", twoClusters, []float64{-0.4, 0.00254, 0.001, 3}},
		"sparse queries":             {"0.5*matern32(100) + 0.5*cosine(6)", signal(1100, 0, 0.1), []float64{105, 1, 200, 26, 25.6, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			m := gp.Model{Kernel: parse(t, c.kernel), Noise: gp.NoiseVariance(2e-4)}
			want, got := condition(t, withSolver(m, gp.Dense{}), c.data), condition(t, withSolver(m, gp.StateSpace{}), c.data)
			sameResults(t, want, got, gp.Points(c.query...), 1e-8)
		})
	}
}

func TestStateSpaceAnswersManyQueriesInOneGap(t *testing.T) {
	m := gp.Model{Kernel: parse(t, "matern52(2) + 0.1*cosine(3)"), Noise: gp.NoiseVariance(0.01)}
	d, x := signal(20, 0, 1), signal(700, -3, 0.05).X
	samePredictions(t, condition(t, withSolver(m, gp.Dense{}), d), condition(t, withSolver(m, gp.StateSpace{}), d), x, 1e-11)
}

func TestGradientByAVarianceOfZero(t *testing.T) {
	for _, text := range []string{"0*matern32", "matern32 + 0*periodic(1, 2) + 0"} {
		m, d := gp.Model{Kernel: parse(t, text), Noise: gp.NoiseVariance(0.1)}, waves(30, 1, 1)
		want, got := condition(t, withSolver(m, gp.Dense{}), d), condition(t, withSolver(m, gp.StateSpace{}), d)
		reference.Match(t, text, must(want.Gradient(t.Context())), must(got.Gradient(t.Context())), 1e-11)
	}
}

func TestStateSpaceStreams(t *testing.T) {
	m := gp.Model{Kernel: parse(t, "matern32(2) + 0.3*cosine(6)"), Noise: gp.NoiseVariance(0.01), Trend: gp.LinearTrend(), Solver: gp.StateSpace{}}
	all, x := signal(600, 0, 0.1), gp.Points(3, 25.5, 52, 70)
	for name, head := range map[string]gp.Data{"sorted": rows(all, 0, 400), "unsorted": must(all.Rows(append([]int{399}, indicesUpTo(399)...)))} {
		t.Run(name, func(t *testing.T) {
			first := condition(t, m, head)
			p := first
			for i := 400; i < 520; i++ {
				p = must(p.Update(t.Context(), rows(all, i, i+1)))
			}
			more := rows(all, 520, 600)
			more.NoiseVar = make([]float64, 80)
			more.NoiseVar[3] = 0.5
			p = must(p.Update(t.Context(), more))
			sameResults(t, condition(t, m, p.Data()), p, x, 1e-10)

			branch := must(first.Update(t.Context(), gp.Series([]float64{90, 1}, []float64{1, 2})))
			sameResults(t, condition(t, m, branch.Data()), branch, x, 1e-10)
			sameResults(t, condition(t, m, head), first, x, 0)
		})
	}
}

func indicesUpTo(n int) (indices []int) {
	for i := range n {
		indices = append(indices, i)
	}
	return indices
}

func TestScoringAStreamDoesNotGrowWithItsLength(t *testing.T) {
	bytesPerRow := func(n int) uint64 {
		all := signal(n+301, 0, 0.1)
		p := condition(t, gp.Model{Kernel: parse(t, "matern32"), Noise: gp.NoiseVariance(0.01)}, rows(all, 0, n))
		p = must(p.Update(t.Context(), rows(all, n, n+1))) // makes room
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for i := n + 1; i < len(all.Y); i++ {
			next := gp.Series([]float64{all.X.At(i, 0)}, all.Y[i:i+1])
			must(p.Predict(t.Context(), next.X))
			p = must(p.Update(t.Context(), next))
		}
		runtime.ReadMemStats(&after)
		return (after.TotalAlloc - before.TotalAlloc) / 300
	}
	assert.Less(t, bytesPerRow(100_000), 2*bytesPerRow(1000))
}

func TestScalableSolversIgnoreTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d := signal(13_000, 0, 0.1)
	for text, solver := range map[string]gp.Solver{
		"matern32(2)": gp.StateSpace{}, "matern12(1e4) + matern32": gp.StateSpace{}, "rbf(30)": gp.Inducing{Count: 20},
	} {
		results := func(cores int) []any {
			runtime.GOMAXPROCS(cores)
			p := condition(t, gp.Model{Kernel: parse(t, text), Noise: gp.NoiseVariance(0.01), Solver: solver}, d)
			return []any{p.Evidence(), must(p.Gradient(t.Context())), must(p.Joint(t.Context(), gp.Points(900, 5, 433)))}
		}
		assert.Equal(t, results(1), results(3), text)
	}
}

func TestScalableSolversSaveAndLoad(t *testing.T) {
	d, x := waves(300, 1, 1), waves(7, 1, 2).X
	for _, solver := range []gp.Solver{gp.StateSpace{}, gp.Inducing{Count: 12}, gp.Inducing{Points: x}} {
		p := condition(t, gp.Model{Kernel: parse(t, "matern52"), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend(), Solver: solver}, d)
		var file bytes.Buffer
		require.NoError(t, gp.Save(&file, p))
		loaded := must(gp.Load(t.Context(), &file, nil)).(*gp.Posterior)
		assert.Equal(t, p.Solver(), loaded.Solver())
		assert.Equal(t, p.Model().Solver, loaded.Model().Solver)
		sameResults(t, p, loaded, x, 0)
	}
}

func TestScalableSolversStopWhenCancelled(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	d, x := signal(600, 0, 0.1), gp.Points(1)
	for _, solver := range []gp.Solver{gp.StateSpace{}, gp.Inducing{Count: 9}} {
		m := gp.Model{Kernel: parse(t, "matern32"), Noise: gp.NoiseVariance(0.01), Solver: solver}
		_, err := m.Condition(cancelled, d)
		assert.ErrorIs(t, err, context.Canceled)
		p := condition(t, m, d)
		_, err = p.Gradient(cancelled)
		assert.ErrorIs(t, err, context.Canceled)
		_, err = p.LeaveOneOut(cancelled)
		assert.ErrorIs(t, err, context.Canceled)
		samePredictions(t, condition(t, m, d), p, x, 0)
	}
}
