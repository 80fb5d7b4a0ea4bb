package conformance

import (
	"runtime"
	"sort"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/internal/solver/inducing"
	"example.com/covary/internal/solver/statespace"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestASolutionFitsInTheLeastMemoryThatIsAllowed(t *testing.T) {
	for name, c := range map[string]struct {
		solver func(points.Set) solver.Solver
		cost   func(solver.Problem) (float64, error)
		rows   int
	}{
		"statespace": {filter, func(p solver.Problem) (float64, error) { return statespace.Cost(p, 0) }, 50_000},
		"inducing":   {firstRows(300), func(p solver.Problem) (float64, error) { return inducing.Cost(p, 300) }, 500},
	} {
		p := solver.Problem{Kernel: parse(t, "matern12"), X: uniform(1, c.rows, 1, 100), Y: uniform(2, c.rows, 1, 1), Noise: 0.1}
		least := sort.Search(1<<30, func(limit int) bool {
			p.Memory = solver.Memory(limit)
			_, err := c.cost(p)
			return err == nil
		})
		p.Memory = solver.Memory(least - 1)
		_, err := c.solver(p.X).Solve(t.Context(), p)
		require.ErrorIs(t, err, fault.ErrTooLarge, name)

		p.Memory++
		before := liveBytes()
		solution := solve(t, c.solver(p.X), p)
		ask(t, solution, p, everything)
		assert.LessOrEqual(t, liveBytes()-before, int64(least), name)
		runtime.KeepAlive(solution)
	}
}

func TestExtendMatchesAFreshSolve(t *testing.T) {
	forEachSubject(t, func(t *testing.T, _ subject, s solver.Solver, p solver.Problem) {
		const old = 100
		head := p
		head.X, head.Y, head.NoiseVar = p.X.Slice(0, old), p.Y.Slice(0, old), p.NoiseVar[:old]
		extended, err := solve(t, s, head).Extend(t.Context(), p)
		require.NoError(t, err)
		fresh := solve(t, s, p)
		requireClose(t, ask(t, fresh, p, everything), ask(t, extended, p, everything), 1e-9)
		assert.InDelta(t, fresh.Summary().Unexplained, extended.Summary().Unexplained, 1e-12)
	})
}

func TestAWorkspaceFollowsTheTimeToAnotherColumn(t *testing.T) {
	p := solver.Problem{X: uniform(1, 40, 2, 10), Y: uniform(2, 40, 1, 1), Noise: 0.1, Memory: 1 << 30}
	workspace := filter(p.X).NewWorkspace()
	for _, text := range []string{"select(0, matern32)", "select(1, matern32)"} {
		p.Kernel = parse(t, text)
		e, err := workspace.Solve(t.Context(), p, everything)
		require.NoError(t, err)
		requireClose(t, ask(t, solve(t, dense.Solver{}, p), p, everything), ask(t, e, p, everything), 1e-10)
	}
}

func TestChosenPointsIncludeALoneRow(t *testing.T) {
	p := solver.Problem{Kernel: parse(t, "rbf"), X: uniform(1, 1000, 1, 1)}
	p.X.Data[500] = 50
	z, err := inducing.Choose(t.Context(), p, 4)
	require.NoError(t, err)
	assert.Contains(t, z.Column(0), 50.0)
}
