package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/internal/solver/neighbors"
	"example.com/covary/internal/solver/statespace"
)

// combine returns the means and the variance of a weighted sum of the function
// at x, from the joint distribution.
func combine(t *testing.T, s solver.Solution, x points.Set, weights []float64) (means []float64, variance float64) {
	joint, err := s.Predict(t.Context(), solver.Query{X: x, Detail: solver.Covariance, Summand: solver.Whole})
	require.NoError(t, err)
	means = make([]float64, joint.Means.Cols)
	for i, w := range weights {
		floats.AddScaled(means, w, joint.Means.Row(i))
		variance += w * (w*joint.Variances[i] + 2*floats.Dot(joint.Covariance.Row(i)[:i], weights[:i]))
	}
	return means, variance
}

func TestTotalMatchesTheJointCovariance(t *testing.T) {
	forEachSubject(t, func(t *testing.T, c subject, s solver.Solver, p solver.Problem) {
		solution := solve(t, s, p)
		for _, width := range []float64{1, 12} { // before the last checkpoint, and past the data
			x, weights := uniform(8, rows, c.columns, width), uniform(9, rows, 1, 1).Data
			got, err := solution.Linear().Total(t.Context(), x, weights)
			require.NoError(t, err)
			means, variance := combine(t, solution, x, weights)
			assert.InEpsilonSlice(t, means, got.Means.Row(0), 1e-9)
			assert.InEpsilon(t, variance, got.Variances[0], 1e-9)
		}
	})
}

func TestSlopesMatchDifferencesOfTheJoint(t *testing.T) {
	forEachSubject(t, func(t *testing.T, c subject, s solver.Solver, p solver.Problem) {
		l := solver.Slope{Column: c.columns - 1, OfSlope: 2, OfValue: 3}
		if l.Check(p.Kernel, c.columns) != nil {
			require.Contains(t, c.kernel, "matern12")
			return
		}
		solution, x := solve(t, s, p), uniform(8, 6, c.columns, 12)
		got, err := solution.Linear().Slopes(t.Context(), x, l)
		require.NoError(t, err)
		for i := range x.Len {
			difference := func(step float64) ([]float64, float64) {
				around := x.Pick([]int{i, i, i})
				floats.Add(around.Column(l.Column), []float64{-step, 0, step})
				return combine(t, solution, around, []float64{-l.OfSlope / step / 2, l.OfValue, l.OfSlope / step / 2})
			}
			means, _ := difference(1e-5)
			assert.InDeltaSlice(t, means, got.Means.Row(i), 1e-7)
			if _, ok := s.(neighbors.Solver); ok {
				continue // its joint covariance has a nugget, which differences magnify
			}
			// Under matern32 the variance's error is linear in the step, so extrapolate it away.
			_, coarse := difference(2e-4)
			_, fine := difference(1e-4)
			assert.InEpsilon(t, 2*fine-coarse, got.Variances[i], 2e-6)
		}
	})
}

func TestExactSlopesMatchTheDenseOnes(t *testing.T) {
	p := solver.Problem{X: uniform(1, rows, 1, 10), Y: uniform(2, rows, 2, 1), Noise: 0.1, Memory: 1 << 30}
	x, l := uniform(8, 40, 1, 12), solver.Slope{OfSlope: 2, OfValue: 3}
	for _, text := range []string{
		"matern32(2)*matern52(3) + 2", "linear(3)*linear(4)*matern52(2)*cosine(3) + 0.1*linear",
		"periodic(2, 3)*cosine(2)*matern32(9) + seasonal(3, 1, 2.5)",
	} {
		p.Kernel = parse(t, text)
		answers := func(s solver.Solver, n int) map[string][]float64 {
			p := p
			p.X, p.Y = p.X.Slice(0, n), p.Y.Slice(0, n)
			got, err := solve(t, s, p).Linear().Slopes(t.Context(), x, l)
			require.NoError(t, err)
			return map[string][]float64{"means": flat(got.Means), "variances": got.Variances}
		}
		requireClose(t, answers(dense.Solver{}, rows), answers(statespace.Solver{}, rows), 1e-9)
		requireClose(t, answers(dense.Solver{}, 25), answers(neighbors.Solver{Count: 25}, 25), 1e-9)
	}
}
