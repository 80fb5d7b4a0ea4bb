package statespace

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/toeplitz"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// grid is even steps of time, at most of which there is a row.
type grid struct {
	lags   points.Set // 0, one step, two steps and so on, in the column of the time
	places []int      // of each row, in order of time
	gaps   []int      // the places with no row
}

// longestGrid keeps a few vectors of that length in the cache. Beyond it the filter is the quicker.
const longestGrid = 5000

// newGrid returns nil unless the times lie on a grid, to rounding, and fill most of it.
func newGrid(s series) *grid {
	n := len(s.times)
	shortest := math.Inf(1)
	for i := 1; i < n; i++ {
		shortest = min(shortest, s.times[i]-s.times[i-1])
	}
	span := s.times[n-1] - s.times[0]
	steps := math.Round(span / shortest)
	if n < 2 || !(steps < min(longestGrid, 2*float64(n))) {
		return nil
	}
	g, step := &grid{lags: points.New(int(steps)+1, s.x.Dim)}, span/steps
	rounding := 0x1p-50 * max(math.Abs(s.times[0]), math.Abs(s.times[n-1]))
	for _, t := range s.times {
		place := math.Round((t - s.times[0]) / step)
		if math.Abs(t-s.times[0]-place*step) > min(rounding, 1e-8*step) {
			return nil
		}
		for gap := len(g.places) + len(g.gaps); gap < int(place); gap++ {
			g.gaps = append(g.gaps, gap)
		}
		g.places = append(g.places, int(place))
	}
	for k := range g.lags.Len {
		g.lags.Column(s.timeColumn)[k] = float64(k) * step
	}
	return g
}

// nanoseconds is fitted to timings, like model.nanosecondsPerRow.
func (g *grid) nanoseconds(columns int) float64 {
	n := float64(g.lags.Len)
	return n * (60 + n/8) * (2.5 + float64(columns+len(g.gaps)))
}

// even evaluates a problem on a grid without a filter, in a time that does not depend
// on the number of states. The stationary summands and the noise make a Toeplitz matrix
// T. Each static term adds variance·φ·φᵀ, and so does each gap, as a pulse of infinite
// variance. They enter one by one, by the formula of Sherman and Morrison.
type even struct {
	*grid
	rows       series
	stationary []*tree.Node
	kernel     tile.Kernel // their sum
	static     *model
	functions  []basis // for each static term

	inverse *toeplitz.Inverse
	// columns has a row for each column of Y, then for each φ, and then for each gap.
	// solved is A⁻¹ times those, and A⁻¹ is T⁻¹ less the outer squares of the corrections.
	columns, solved, corrections linalg.Matrix
	summary                      solver.Summary
}

// try evaluates p in the room that the last problem left. It reports false if p is not of
// that form, if the filter is the quicker, or if too many digits would be lost.
func (e *even) try(ctx context.Context, p solver.Problem, m *model, rows series, g *grid) bool {
	if g == nil || p.NoiseVar != nil {
		return false
	}
	e.grid, e.rows = g, rows
	if !e.split(m) || g.nanoseconds(p.Y.Dim+e.static.states) > m.nanosecondsPerRow(float64(p.Y.Dim))*float64(p.X.Len) {
		return false
	}
	lagged := linalg.New(1, g.lags.Len)
	if tile.Cross(ctx, lagged, e.kernel, g.lags.Slice(0, 1), g.lags) != nil {
		return false
	}
	lagged.Row(0)[0] += p.Noise
	e.fillColumns()
	e.inverse = toeplitz.Solve(lagged.Row(0), e.columns, e.solved, mostCancellation*100)
	return e.inverse != nil && e.correct()
}

// split sorts the summands into stationary and static ones, and reports whether there are no others.
func (e *even) split(m *model) bool {
	if dynamic, _ := m.splitStatic(); dynamic != nil || m.isOneMatern() {
		return false // the unrolled filter is quicker still
	}
	summands := m.summands
	e.static = m.withoutTerms()
	for _, t := range m.terms {
		if summands[t.summand].AllStationary() {
			continue
		}
		if len(t.materns)+len(t.cycles) > 0 || t.walks {
			return false
		}
		e.static.place(t)
	}
	e.stationary = slices.DeleteFunc(slices.Clone(summands), func(n *tree.Node) bool { return !n.AllStationary() })
	if len(e.stationary) == 0 {
		return false
	}
	parts := make([]kernels.Kernel, len(e.stationary))
	for i, node := range e.stationary {
		parts[i] = node.Kernel
	}
	e.kernel = solver.Tiled(kernels.Sum(parts...))
	return true
}

func (e *even) fillColumns() {
	targets, count := e.rows.y.Dim, e.rows.y.Dim+e.static.states+len(e.gaps)
	e.columns, e.solved = reshaped(e.columns, count, e.lags.Len), reshaped(e.solved, count, e.lags.Len)
	clear(e.columns.Data)
	spread := func(c int, values []float64) {
		row := e.columns.Row(c)
		for i, place := range e.places {
			row[place] = values[i]
		}
	}
	for c := range targets {
		spread(c, e.rows.y.Column(c))
	}
	e.functions = sized(e.functions, len(e.static.terms))
	for j := range e.functions {
		e.functions[j].evaluateEnvelopes(&e.static.terms[j], e.rows.x)
		spread(targets+j, e.functions[j].size)
	}
	for j, gap := range e.gaps {
		e.columns.Set(targets+e.static.states+j, gap, 1)
	}
}

// correct takes solved from T⁻¹ to A⁻¹, and reports whether enough digits are left.
func (e *even) correct() bool {
	targets, kept := e.rows.y.Dim, e.rows.y.Dim+e.static.states
	before := make([]float64, e.columns.Rows)
	for c := range before {
		before[c] = vecmath.Dot(e.columns.Row(c), e.solved.Row(c))
	}
	e.summary = solver.Summary{LogDet: e.inverse.LogDet, Quadratic: linalg.New(targets, targets)}
	e.corrections = reshaped(e.corrections, e.columns.Rows-targets, e.lags.Len)
	for j := e.columns.Rows - 1; j >= targets; j-- {
		function, own := e.columns.Row(j), e.solved.Row(j)
		information := vecmath.Dot(function, own)
		growth, weight := information, 1/information // of the determinant, and of the correction
		if j < kept {
			variance := e.static.terms[j-targets].variances[0]
			growth = 1 + variance*information
			weight = variance / growth
		}
		if !(information*mostCancellation >= before[j] && growth > 0) {
			return false
		}
		e.summary.LogDet += math.Log(growth)
		for c := range max(j, kept) {
			if c != j {
				vecmath.Axpy(e.solved.Row(c), own, -weight*vecmath.Dot(function, e.solved.Row(c)))
			}
		}
		vecmath.Scale(e.corrections.Row(j-targets), own, math.Sqrt(weight))
		vecmath.Scale(own, own, 1/growth)
	}
	for a := range targets {
		for b := range a + 1 {
			e.summary.Quadratic.Set(a, b, vecmath.Dot(e.columns.Row(a), e.solved.Row(b)))
		}
		if !(e.summary.Quadratic.At(a, a)*mostCancellation >= before[a]) {
			return false
		}
	}
	e.summary.Quadratic.Symmetric()
	return true
}

func (e *even) Summary() solver.Summary { return e.summary }
