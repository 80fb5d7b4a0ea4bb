package statespace

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

// Solver is the state-space algorithm.
type Solver struct{}

// Solve implements solver.Solver.
func (Solver) Solve(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	m, err := newModel(p, expander{})
	if err != nil {
		return nil, err
	}
	return solve(ctx, p, m, newSeries(p))
}

type solution struct {
	*model
	series
	problem solver.Problem
	summary solver.Summary
	// checkpoints holds the moments before each segment, end to end, and final
	// those after the last row.
	checkpoints points.Growing
	final       moments

	smoothing   atomic.Pointer[smoothing]
	smoothingMu sync.Mutex
}

func solve(ctx context.Context, p solver.Problem, m *model, rows series) (*solution, error) {
	s := &solution{model: m, series: rows, problem: p, final: m.newMoments(p.Y.Dim)}
	s.summary.Quadratic = linalg.New(p.Y.Dim, p.Y.Dim)
	return s, s.filterFrom(ctx, 0)
}

// filterFrom brings s up to date with the rows from the given one on.
func (s *solution) filterFrom(ctx context.Context, from int) error {
	skipped, columns := from/segmentRows, s.y.Dim
	shares := linalg.New(segments(len(s.times))-skipped, 1+columns*columns) // of LogDet, then of Quadratic
	before, err := runPass(ctx, shares.Rows, s.final, s.forgets(), func() segmentStep {
		recursions, g := s.newRecursions(), new(segment)
		return func(i int, x moments) error {
			g.load(&s.series, max(from, (skipped+i)*segmentRows), s.problem.Noise)
			innovations, failed := recursions.filter(x, g)
			if failed >= 0 {
				return unresolved(s.original(g.first+failed), 1/innovations.precisions[failed])
			}
			shares.Set(i, 0, innovations.summarise(linalg.Wrap(columns, columns, shares.Row(i)[1:])))
			return nil
		}
	})
	if err != nil {
		return err
	}
	for i := range shares.Rows {
		s.summary.LogDet += shares.At(i, 0)
		for c := range columns {
			axpy(s.summary.Quadratic.Row(c), shares.Row(i)[1+c*columns:][:columns], 1)
		}
	}
	if from == 0 {
		s.checkpoints.Set = points.Values(before)
	} else {
		s.checkpoints = s.checkpoints.Append(points.Values(before[(segments(from)-skipped)*len(s.final):]))
	}
	return nil
}

func segments(rows int) int { return (rows + segmentRows - 1) / segmentRows }

func unresolved(row int, variance float64) error {
	if !(variance < 0x1p1000) {
		return fault.InRows(fault.ErrModel, "the variance is %v in %v; check the kernel's parameters and the size of x", variance, fault.Row(row))
	}
	return fault.InRows(fault.ErrNotPositiveDefinite, "%v is, to rounding, determined by the rows at earlier times; "+
		"add noise, or use the dense solver, which adds jitter", fault.Row(row))
}

// checkpoint returns the moments before a row that starts a segment, or before
// the row after the last. They are not to be changed.
func (s *solution) checkpoint(row int) moments {
	if row == len(s.times) {
		return s.final
	}
	return s.checkpoints.Data[row/segmentRows*len(s.final):][:len(s.final)]
}

func (s *solution) Summary() solver.Summary { return s.summary }

// Extend filters on if the new rows are in order after the old, and else starts again.
func (s *solution) Extend(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	old := len(s.times)
	if err := s.admit(p); err != nil {
		return nil, err
	}
	added := p.X.Column(0)[old:]
	if added[0] < s.times[old-1] || !ascending(added) {
		return solve(ctx, p, s.model, newSeries(p))
	}
	next := &solution{
		model: s.model, series: s.extended(p, old), problem: p,
		summary: s.summary, checkpoints: s.checkpoints, final: slices.Clone(s.final),
	}
	next.summary.Quadratic = s.summary.Quadratic.Clone()
	return next, next.filterFrom(ctx, old)
}

// NewWorkspace implements solver.Solver.
func (Solver) NewWorkspace() solver.Workspace { return new(workspace) }

// workspace keeps the order of the rows.
type workspace struct{ rows series }

func (w *workspace) Solve(ctx context.Context, p solver.Problem, _ solver.Need) (solver.Evaluation, error) {
	m, err := newModel(p, expander{})
	if err != nil {
		return nil, err
	}
	if w.rows.times == nil {
		w.rows = newSeries(p)
	} else {
		w.rows = w.rows.reordered(p)
	}
	return solve(ctx, p, m, w.rows)
}
