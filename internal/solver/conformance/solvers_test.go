package conformance

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/internal/solver/inducing"
	"example.com/covary/internal/solver/neighbors"
	"example.com/covary/internal/solver/statespace"
	"example.com/covary/kernels"
)

// subject is a solver with a kind of problem that it takes.
type subject struct {
	name    string
	solver  func(x points.Set) solver.Solver
	kernel  string
	columns int
	sorted  bool // the first column ascends
	exact   bool // it must agree with the dense solver
}

var subjects = []subject{
	{name: "dense", solver: always(dense.Solver{}), kernel: "2*rbf(length=[1, 3])", columns: 2},
	{name: "inducing", solver: firstRows(20), kernel: "2*matern32(length=[2, 3])", columns: 2},
	{name: "neighbors", solver: always(neighbors.Solver{Count: 10, KeepOrder: true}), kernel: "2*matern32(length=[2, 3])", columns: 2},
	{name: "statespace, matern12", solver: filter, kernel: "2*matern12(length=0.7)", columns: 1, exact: true},
	{name: "statespace, matern32", solver: filter, kernel: "2*matern32(length=0.7)", columns: 1, sorted: true, exact: true},
	{name: "statespace, matern52", solver: filter, kernel: "2*matern52(length=0.7)", columns: 1, exact: true},
	{name: "statespace, sum", solver: filter, kernel: "2*matern32(length=2)*cosine(period=3) + 0.1*linear", columns: 1, exact: true},
	{name: "statespace, seasons", solver: filter, kernel: "matern52(2) + 0.5*periodic(2, 3) + 0.2*cosine(2)*cosine(7)", columns: 1, exact: true},
	{name: "statespace, static", solver: filter, kernel: "0.5*seasonal(3, period=4)*before(5, 1) + 0.001*linear", columns: 1, exact: true},
	{name: "statespace, drifting seasons", solver: filter, kernel: "matern12(0.3)*seasonal(3, period=2) + matern12(9)*matern32", columns: 1, exact: true},
	{name: "statespace, regressors", solver: filter, kernel: "select(1, matern32) + 0.1*linear(center=[3, 4, 5]) + 2*select(1, after(4, 0.3))", columns: 3, exact: true},
	{
		name: "statespace, changing parts", solver: filter, columns: 2, exact: true,
		kernel: "select(1, matern52*before(4, 0.5) + matern32*cosine(3)*after(6, 1)*linear(5)) + 0.1*select(0, linear*after(3, 2))*select(1, matern32(5))",
	},
}

var filter = always(statespace.Solver{})

func always(s solver.Solver) func(points.Set) solver.Solver {
	return func(points.Set) solver.Solver { return s }
}

func firstRows(count int) func(points.Set) solver.Solver {
	return func(x points.Set) solver.Solver { return inducing.Solver{Points: x.Slice(0, count)} }
}

// rows is more than one segment of the state-space solver.
const rows = 300

// forEachSubject runs a test on a random problem of each subject.
func forEachSubject(t *testing.T, test func(t *testing.T, c subject, s solver.Solver, p solver.Problem)) {
	for _, c := range subjects {
		t.Run(c.name, func(t *testing.T) {
			x := uniform(1, rows, c.columns, 10)
			if c.sorted {
				slices.Sort(x.Column(0))
			}
			p := solver.Problem{
				Kernel: parse(t, c.kernel), X: x, Y: uniform(2, rows, 2, 1),
				Noise: 0.1, NoiseVar: uniform(3, rows, 1, 1).Data, Memory: 1 << 30,
			}
			test(t, c, c.solver(x), p)
		})
	}
}

func parse(t *testing.T, expression string) kernels.Kernel {
	k, err := kernels.Parse(expression)
	require.NoError(t, err)
	return k
}

// uniform returns points between 0 and width.
func uniform(seed uint64, n, columns int, width float64) points.Set {
	random := rand.New(rand.NewPCG(seed, 0))
	set := points.New(n, columns)
	for i := range set.Data {
		set.Data[i] = width * random.Float64()
	}
	return set
}

// mixFor returns two unlike combinations of the columns of Y.
func mixFor(p solver.Problem) linalg.Matrix {
	return linalg.Wrap(2, p.Y.Dim, uniform(4, 2, p.Y.Dim, 1).Data)
}

func solve(t *testing.T, s solver.Solver, p solver.Problem) solver.Solution {
	solution, err := s.Solve(t.Context(), p)
	require.NoError(t, err)
	return solution
}

// objective is what Gradient differentiates.
func objective(t *testing.T, s solver.Solver, p solver.Problem) float64 {
	summary, mix := solve(t, s, p).Summary(), mixFor(p)
	total := -summary.LogDet/2 - summary.Penalty
	mixed := solver.Mixed(mix, summary.Quadratic)
	for r := range mix.Rows {
		total -= floats.Dot(mixed.Row(r), mix.Row(r)) / 2
	}
	return total
}

// ask returns, by name, all that an evaluation with the given need can answer.
func ask(t *testing.T, e solver.Evaluation, p solver.Problem, need solver.Need) map[string][]float64 {
	summary := e.Summary()
	answers := map[string][]float64{"logDet": {summary.LogDet}, "penalty": {summary.Penalty}, "quadratic": flat(summary.Quadratic)}
	if need.Residuals {
		diagonal, missing, err := e.InverseDiagonal(t.Context())
		require.NoError(t, err)
		solved, err := e.Solved(t.Context())
		require.NoError(t, err)
		answers["diagonal"], answers["missing"], answers["solved"] = slices.Clone(diagonal), slices.Clone(missing), flat(solved)
	}
	if need.Gradient {
		byRow := slices.Repeat([]float64{math.NaN()}, p.X.Len)
		gradient, err := e.Gradient(t.Context(), mixFor(p), byRow)
		require.NoError(t, err)
		answers["gradient"], answers["byRow"] = gradient, byRow
	}
	return answers
}

func flat(m linalg.Matrix) (entries []float64) {
	for i := range m.Rows {
		entries = append(entries, m.Row(i)...)
	}
	return entries
}

// requireClose holds each answer to a share of its largest entry.
func requireClose(t *testing.T, want, got map[string][]float64, share float64) {
	t.Helper()
	for name, values := range want {
		require.Len(t, got[name], len(values), name)
		if len(values) > 0 {
			require.InDeltaSlice(t, values, got[name], share*floats.Norm(values, math.Inf(1)), name)
		}
	}
}
