package neighbors

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/kernels"
)

func problem(t *testing.T, kernel string, n int, coordinate func(i, d int) float64) solver.Problem {
	k, err := kernels.Parse(kernel)
	require.NoError(t, err)
	p := solver.Problem{Kernel: k, X: points.New(n, 2), Y: points.New(n, 1), Noise: 0.01, Memory: 1 << 30}
	random := rand.New(rand.NewPCG(3, 4))
	for i := range n {
		p.X.Column(0)[i], p.X.Column(1)[i] = coordinate(i, 0), coordinate(i, 1)
		p.Y.Data[i] = math.Sin(5*p.X.At(i, 0)) + math.Cos(4*p.X.At(i, 1)) + 0.1*random.NormFloat64()
	}
	return p
}

func scattered(seed uint64) func(i, d int) float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	return func(int, int) float64 { return random.Float64() }
}

func solve(t *testing.T, s solver.Solver, p solver.Problem) solver.Solution {
	solution, err := s.Solve(t.Context(), p)
	require.NoError(t, err)
	return solution
}

func predict(t *testing.T, s solver.Solution, x points.Set, detail solver.Detail) solver.Prediction {
	prediction, err := s.Predict(t.Context(), solver.Query{X: x, Detail: detail, Summand: solver.Whole})
	require.NoError(t, err)
	return prediction
}

func evidence(s solver.Solution) float64 {
	return -(s.Summary().LogDet + s.Summary().Quadratic.At(0, 0)) / 2
}

func TestAwkwardLayoutsComeCloseToTheExactAnswer(t *testing.T) {
	const n = 625
	jiggle := scattered(2)
	for name, coordinate := range map[string]func(i, d int) float64{
		"grid":           func(i, d int) float64 { return float64([]int{i % 25, i / 25}[d]) / 24 },
		"line":           func(i, d int) float64 { return float64(i*(1+d)) / n },
		"repeated sites": func(i, d int) float64 { return float64([]int{i % 14, i % 15}[d]) / 14 },
		"tight clusters": func(i, d int) float64 { return float64([]int{i % 10, i % 11}[d])/10 + 1e-9*jiggle(i, d) },
	} {
		p := problem(t, "matern12(length=0.5)", n, coordinate)
		exact, near := solve(t, dense.Solver{}, p), solve(t, Solver{Count: 30}, p)
		assert.True(t, near.Summary().Approximate)
		assert.InDelta(t, evidence(exact), evidence(near), 0.005*n, name)
		x := problem(t, "1", 20, scattered(5)).X
		want, got := predict(t, exact, x, solver.Variances), predict(t, near, x, solver.Variances)
		for i, variance := range want.Variances {
			assert.InDelta(t, want.Means.At(i, 0), got.Means.At(i, 0), 0.3*math.Sqrt(variance), name)
			assert.GreaterOrEqual(t, got.Variances[i], variance-1e-12, "%s: fewer rows cannot know more", name)
			assert.Less(t, got.Variances[i], 1.1*variance, name)
		}
	}
}

func TestTheMetricFollowsTheKernel(t *testing.T) {
	for kernel, want := range map[string][]float64{
		"3*rbf(length=[8, 2])":                                     {0.25, 1},
		"select([1], matern32)":                                    {0, 1},
		"select([0], rbf) + 100*select([1], linear)":               {1, 0},
		"select([0], rbf(length=2))*select([1], same)":             {0.125, 1},
		"select([0], rbf(length=4)) + 4*select([1], rq(length=2))": {0.25, 1},
	} {
		assert.Equal(t, want, Solver{}.metric(problem(t, kernel, 10, scattered(1))).scales[:2], kernel)
	}
}

func TestNeighboursAreFoundAcrossTheDateLineAndThePole(t *testing.T) {
	random := scattered(1)
	p := problem(t, "earth(matern32(length=300))", 400, func(i, d int) float64 {
		return []float64{-180, 85}[d] + []float64{360, 5}[d]*random(i, d)
	})
	clear(p.Y.Data)
	assert.InDelta(t, evidence(solve(t, dense.Solver{}, p)), evidence(solve(t, Solver{Count: 30}, p)), 2)
}

func TestTheGradientMatchesDifferencesUnderAGuide(t *testing.T) {
	p := problem(t, "2*matern32(length=[0.3, 0.9]) + 0.5*linear*rbf", 300, scattered(1))
	s := Solver{Count: 20, Guide: p.Kernel}
	grad, err := solve(t, s, p).Gradient(t.Context(), linalg.Wrap(1, 1, []float64{1}), nil)
	require.NoError(t, err)
	for i, param := range kernels.Params(p.Kernel) {
		moved := func(by float64) float64 {
			var values []float64
			for _, other := range kernels.Params(p.Kernel) {
				values = append(values, other.Value)
			}
			values[i] += by
			q := p
			q.Kernel, err = kernels.WithParams(p.Kernel, values)
			require.NoError(t, err)
			return evidence(solve(t, s, q))
		}
		assert.InDelta(t, (moved(1e-5)-moved(-1e-5))/2e-5, grad[i], 1e-4, param.Name)
	}
}

func TestResultsDependNeitherOnTheCoresNorOnOtherQueries(t *testing.T) {
	p, x := problem(t, "matern32(length=0.2)", 900, scattered(1)), problem(t, "1", 20, scattered(2)).X
	var summaries []solver.Summary
	for _, workers := range []int{1, 3} {
		s, err := Solver{Count: 10}.Solve(parallel.WithWorkers(t.Context(), workers), p)
		require.NoError(t, err)
		summaries = append(summaries, s.Summary())
		all, one := predict(t, s, x, solver.Variances), predict(t, s, x.Slice(13, 14), solver.Variances)
		assert.Equal(t, all.Means.Row(13), one.Means.Row(0))
		assert.Equal(t, all.Variances[13], one.Variances[0])
	}
	assert.Equal(t, summaries[0], summaries[1])
}

func TestJointDistributionsComeCloseToTheExactOne(t *testing.T) {
	p, x := problem(t, "matern32(length=0.2)", 200, scattered(1)), problem(t, "1", 120, scattered(2)).X
	near := solve(t, Solver{Count: 30}, p)
	want, got := predict(t, solve(t, dense.Solver{}, p), x, solver.Covariance), predict(t, near, x, solver.Covariance)
	draw, err := near.(solver.Sampler).Sampler(t.Context(), x)
	require.NoError(t, err)
	draws, random := linalg.New(2000, x.Len), rand.New(rand.NewPCG(1, 1))
	for i := range draws.Rows {
		draw(draws.Row(i), random)
	}
	var sampled mat.SymDense
	stat.CovarianceMatrix(&sampled, draws.Dense(), nil)
	for i := range x.Len {
		for j := range i + 1 {
			scale := math.Sqrt(want.Variances[i] * want.Variances[j])
			require.InDelta(t, want.Covariance.At(i, j), got.Covariance.At(i, j), 0.02*scale)
			require.InDelta(t, want.Covariance.At(i, j), sampled.At(i, j), 0.15*scale)
		}
	}
}
