package conformance

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/kernels"
)

var everything = solver.Need{Gradient: true, Residuals: true}

func TestGradientByRowMatchesDifferences(t *testing.T) {
	forEachSubject(t, func(t *testing.T, _ subject, s solver.Solver, p solver.Problem) {
		answers := ask(t, solve(t, s, p), p, solver.Need{Gradient: true})
		byRow, gradient := answers["byRow"], answers["gradient"]
		assert.InEpsilon(t, gradient[len(gradient)-1], floats.Sum(byRow), 1e-10)
		const step = 1e-5
		for _, row := range []int{0, 131, rows - 1} {
			moved := func(by float64) float64 {
				q := p
				q.NoiseVar = slices.Clone(p.NoiseVar)
				q.NoiseVar[row] += by
				return objective(t, s, q)
			}
			assert.InDelta(t, (moved(step)-moved(-step))/(2*step), byRow[row], 1e-6, "row %d", row)
		}
	})
}

func TestAReusedWorkspaceMatchesAFreshSolve(t *testing.T) {
	forEachSubject(t, func(t *testing.T, c subject, s solver.Solver, p solver.Problem) {
		workspace := s.NewWorkspace()
		for _, next := range []struct {
			change func()
			need   solver.Need
		}{
			{func() {}, solver.Need{Residuals: true}},
			{func() { slices.Reverse(p.Y.Data); slices.Reverse(p.NoiseVar) }, everything}, // in the same storage
			{func() { p.Y, p.Noise = uniform(5, rows, 3, 1), 0 }, solver.Need{Residuals: true}},
			{func() { p.Kernel = parse(t, "1 + "+c.kernel) }, everything},
			{func() { p.Kernel = parse(t, "2 + "+c.kernel) }, everything},
			{func() { p.Y, p.Noise, p.NoiseVar = uniform(6, rows, 1, 1), 0.3, nil }, solver.Need{Gradient: true}},
			{func() { p.Kernel = parse(t, c.kernel) }, solver.Need{}},
			{func() { p.NoiseVar = uniform(7, rows, 1, 1).Data }, everything},
		} {
			next.change()
			reused, err := workspace.Solve(t.Context(), p, next.need)
			require.NoError(t, err)
			requireClose(t, ask(t, solve(t, s, p), p, next.need), ask(t, reused, p, next.need), 1e-10)
		}
	})
}

func TestExactSolversMatchTheDenseOne(t *testing.T) {
	forEachSubject(t, func(t *testing.T, c subject, s solver.Solver, p solver.Problem) {
		if c.exact {
			requireClose(t, ask(t, solve(t, dense.Solver{}, p), p, everything), ask(t, solve(t, s, p), p, everything), 1e-10)
		}
	})
}

// Expectation propagation hands down noise of very unlike sizes, and takes
// 1/diagonal less the noise for a variance.
func TestHeldOutVarianceIsNeverUnderTheNoise(t *testing.T) {
	forEachSubject(t, func(t *testing.T, _ subject, s solver.Solver, p solver.Problem) {
		p.Noise = 0
		for i, u := range p.NoiseVar {
			p.NoiseVar[i] = math.Pow(10, -7+25*u)
		}
		need := solver.Need{Residuals: true}
		e, err := s.NewWorkspace().Solve(t.Context(), p, need)
		require.NoError(t, err)
		for i, diagonal := range ask(t, e, p, need)["diagonal"] {
			require.GreaterOrEqual(t, 1/diagonal, p.NoiseVar[i], "row %d", i)
		}
	})
}

func TestMissingWeightsSetThePenalty(t *testing.T) {
	forEachSubject(t, func(t *testing.T, _ subject, s solver.Solver, p solver.Problem) {
		p.MissingWeights = uniform(8, rows, 1, 3).Data
		floats.AddConst(-2, p.MissingWeights)
		for _, p.NoiseVar = range [][]float64{p.NoiseVar, nil} {
			answers := ask(t, solve(t, s, p), p, everything)
			if !solve(t, s, p).Summary().LowerBound {
				assert.Zero(t, answers["penalty"][0])
				return
			}
			assert.InEpsilon(t, floats.Dot(p.MissingWeights, answers["missing"]), answers["penalty"][0], 1e-10)
			assert.InDeltaSlice(t, differences(t, s, p), answers["gradient"], 1e-4)
		}
	})
}

func TestGradientMatchesDifferences(t *testing.T) {
	forEachSubject(t, func(t *testing.T, _ subject, s solver.Solver, p solver.Problem) {
		e, err := s.NewWorkspace().Solve(t.Context(), p, everything)
		require.NoError(t, err)
		requireClose(t, map[string][]float64{"gradient": differences(t, s, p)}, ask(t, e, p, everything), 1e-7)
	})
}

// differences returns the gradient of the objective by central differences.
func differences(t *testing.T, s solver.Solver, p solver.Problem) []float64 {
	values := valuesOf(p)
	byShares := fd.Gradient(nil, func(shares []float64) float64 {
		return objective(t, s, withValues(t, p, floats.MulTo(make([]float64, len(values)), values, shares)))
	}, slices.Repeat([]float64{1}, len(values)), &fd.Settings{Formula: fd.Central, Step: 1e-6})
	return floats.DivTo(byShares, byShares, values)
}

// valuesOf returns the kernel's parameters, and then the noise.
func valuesOf(p solver.Problem) (values []float64) {
	for _, param := range kernels.Params(p.Kernel) {
		values = append(values, param.Value)
	}
	return append(values, p.Noise)
}

func withValues(t *testing.T, p solver.Problem, values []float64) solver.Problem {
	k, err := kernels.WithParams(p.Kernel, values[:len(values)-1])
	require.NoError(t, err)
	p.Kernel, p.Noise = k, values[len(values)-1]
	return p
}
