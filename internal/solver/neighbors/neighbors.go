// Package neighbors approximates the density of the rows by a product in which
// each is conditioned on its m nearest earlier rows (Vecchia 1988). That takes
// O(Nm³) time and O(Nm) memory for any kernel, and is exact once m ≥ N − 1.
//
// All that it does rests on one step, the regression of a target on a small set
// of rows. The set is the nearest earlier rows for the evidence, the nearest
// other rows for leave-one-out, rows at several scales for a prediction, and
// those with the nearest earlier queries for a joint distribution.
package neighbors

import (
	"context"
	"fmt"

	"example.com/covary/internal/numeric/lanes"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Solver is the nearest-neighbour algorithm.
type Solver struct {
	Count int // m, which is positive
	// KeepOrder takes the rows as given, and plain Euclidean distance. Otherwise
	// they are put in maximin order, and distance is measured in the kernel's lengths.
	KeepOrder bool
	// Guide, unless nil, is the kernel whose lengths those are. It holds the sets
	// still while the problem's own kernel varies, so that the evidence is smooth.
	Guide kernels.Kernel
}

// Solve implements solver.Solver.
func (s Solver) Solve(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	return (&workspace{solver: s}).solve(ctx, p, solver.Need{})
}

// NewWorkspace implements solver.Solver.
func (s Solver) NewWorkspace() solver.Workspace { return &workspace{solver: s} }

// Cost estimates the core-seconds of one evidence with its gradient, or says
// that the sets would not fit.
func (s Solver) Cost(p solver.Problem) (float64, error) {
	const perRow, perFlop = 1e-6, 1e-10
	size := float64(s.width(p) + 1)
	row := perRow + size*size*size*perFlop + size*size/2*solver.PairCost(p.Kernel, p.X.Dim)
	return solver.SetupCost + float64(p.X.Len)*row, s.allow(p)
}

// width is the most neighbours that a row of p has.
func (s Solver) width(p solver.Problem) int { return min(s.Count, p.X.Len-1) }

func (s Solver) allow(p solver.Problem) error {
	n, size := float64(p.X.Len), float64(s.width(p)+1)
	sets, trees, batch := n*size, n*float64(5*p.X.Dim+4), lanes.Count*size*size
	task := fmt.Sprintf("conditioning %d rows on %d neighbors each", p.X.Len, s.width(p))
	return p.Memory.Allow(sets+trees+batch, task, "use fewer neighbors")
}

// workspace keeps the layout for as long as the metric stays the same.
type workspace struct {
	solver Solver
	layout *layout
	terms  terms
}

func (w *workspace) Solve(ctx context.Context, p solver.Problem, need solver.Need) (solver.Evaluation, error) {
	return w.solve(ctx, p, need)
}

func (w *workspace) solve(ctx context.Context, p solver.Problem, need solver.Need) (solver.Solution, error) {
	if err := w.solver.allow(p); err != nil {
		return nil, err
	}
	m := w.solver.metric(p)
	if w.layout == nil || !w.layout.metric.equal(m) {
		fresh, err := newLayout(ctx, m, p.X, w.solver.width(p), w.solver.KeepOrder)
		if err != nil {
			return nil, err
		}
		w.layout = fresh
	}
	s := &solution{solver: w.solver, problem: p, layout: w.layout}
	if need.Gradient {
		s.kept = w.roomForTerms(p)
	}
	if err := s.summarize(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

type solution struct {
	solver  Solver
	problem solver.Problem
	layout  *layout
	summary solver.Summary
	kept    terms // empty unless the gradient was announced
	heldOut lazy[heldOut]
}

func (s *solution) Summary() solver.Summary { return s.summary }

// Extend solves afresh, since a new row changes the order and other rows' sets.
func (s *solution) Extend(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	return s.solver.Solve(ctx, p)
}
