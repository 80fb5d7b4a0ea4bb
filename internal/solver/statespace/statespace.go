package statespace

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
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
	return solve(ctx, p, m)
}

type solution struct {
	*model
	series
	problem solver.Problem
	// regressors, unless nil, has the functions that are filtered as more columns after Y.
	regressors *model
	summary    solver.Summary
	// regression, unless nil, gives the summary and the gradient, so that they are
	// those of a workspace to the last bit.
	regression *regression
	// checkpoints holds the moments before each segment, end to end, and final
	// those after the last row.
	checkpoints points.Growing
	final       moments

	buffers     *residuals // for the smoothing, which a workspace lends
	smoothing   atomic.Pointer[smoothing]
	smoothingMu sync.Mutex
}

func solve(ctx context.Context, p solver.Problem, m *model) (*solution, error) {
	s := newSolution(p, m, newSeries(p, m.timeColumn))
	if err := s.filterFrom(ctx, 0); err != nil {
		return nil, err
	}
	s.regression = tryRegression(ctx, p, m, s.series)
	if s.regression != nil {
		s.summary = s.regression.summary
	}
	return s, ctx.Err()
}

// newSolution returns a solution that has filtered no rows yet.
func newSolution(p solver.Problem, m *model, rows series) *solution {
	s := &solution{model: m, series: rows, problem: p, final: m.newMoments(p.Y.Dim), buffers: new(residuals)}
	s.summary.Quadratic = linalg.New(p.Y.Dim, p.Y.Dim)
	return s
}

// addRegressors makes room for the functions of a static model, before any row is filtered.
func (s *solution) addRegressors(static *model) {
	columns := s.y.Dim + static.states
	s.regressors, s.final, s.summary.Quadratic = static, s.newMoments(columns), linalg.New(columns, columns)
}

// filterFrom brings s up to date with the rows from the given one on.
func (s *solution) filterFrom(ctx context.Context, from int) error {
	skipped, columns := from/segmentRows, s.summary.Quadratic.Rows
	shares := linalg.New(segments(len(s.times))-skipped, 1+columns*columns) // of LogDet, then of Quadratic
	serial := parallel.Serial(ctx)                                          // a segment is too little work to share
	before, err := runPass(ctx, shares.Rows, s.final, s.forgets(), func() segmentStep {
		recursions, g := s.newRecursions(), s.newLoader()
		return func(i int, x moments) error {
			g.load(max(from, (skipped+i)*segmentRows))
			innovations, failed := recursions.filter(x, &g.segment)
			if failed >= 0 {
				return unresolved(s.original(g.first+failed), 1/innovations.precisions[failed])
			}
			if !g.regressorsResolved(innovations.precisions) {
				return errCancellation
			}
			shares.Set(i, 0, innovations.logDet())
			return innovations.quadratic(serial, linalg.Wrap(columns, columns, shares.Row(i)[1:]))
		}
	})
	if err != nil {
		return err
	}
	for i := range shares.Rows {
		s.summary.LogDet += shares.At(i, 0)
		for c := range columns {
			axpy(s.summary.Quadratic.Row(c)[:c+1], shares.Row(i)[1+c*columns:], 1)
		}
	}
	s.summary.Quadratic.Symmetric() // copies the lower triangle over the upper one
	if from == 0 {
		s.checkpoints.Set = points.Values(before)
	} else {
		s.checkpoints = s.checkpoints.Append(points.Values(before[(segments(from)-skipped)*len(s.final):]))
	}
	return nil
}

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
	added := p.X.Column(s.model.timeColumn)[old:]
	if added[0] < s.times[old-1] || !ascending(added) {
		return solve(ctx, p, s.model)
	}
	next := &solution{
		model: s.model, series: s.extended(p), problem: p, buffers: new(residuals),
		summary: s.summary, checkpoints: s.checkpoints, final: slices.Clone(s.final),
	}
	next.summary.Quadratic = s.summary.Quadratic.Clone()
	return next, next.filterFrom(ctx, old)
}
