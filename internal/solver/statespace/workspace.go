package statespace

import (
	"context"

	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/solver"
)

// NewWorkspace implements solver.Solver.
func (Solver) NewWorkspace() solver.Workspace { return new(workspace) }

// workspace keeps the order of the rows, and the room of the last evaluation. Many short fits would otherwise keep the collector busy.
type workspace struct {
	root    tree.Node
	rows    series
	grid    *grid // nil unless the rows lie on one
	even    even
	buffers residuals
}

func (w *workspace) Solve(ctx context.Context, p solver.Problem, _ solver.Need) (solver.Evaluation, error) {
	w.root.Reset(p.Kernel, p.X.Dim)
	m, err := modelOf(&w.root, p, expander{})
	if err != nil {
		return nil, err
	}
	if w.rows.times == nil || w.rows.timeColumn != m.timeColumn {
		w.rows = newSeries(p, m.timeColumn)
		w.grid = newGrid(w.rows)
	} else {
		w.rows = w.rows.retargeted(p, true)
	}
	if w.even.try(ctx, p, m, w.rows, w.grid) {
		return &w.even, nil
	}
	if r := tryRegression(ctx, p, m, w.rows); r != nil {
		r.filtered.buffers = &w.buffers
		return r, nil
	}
	s := newSolution(p, m, w.rows)
	s.buffers = &w.buffers
	return s, s.filterFrom(ctx, 0)
}

// Resumes implements solver.Resumer.
func (*workspace) Resumes() {}
