package gp

import (
	"cmp"
	"context"
	"fmt"

	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/neighbors"
	"example.com/covary/kernels"
)

// Neighbors conditions each row on its nearest earlier rows (Vecchia's
// approximation), for any kernel, trend and noise. It suits a rough field in a few
// columns, whose detail no few hundred inducing points can hold. With m neighbours
// it takes O(Nm³ + N log N) time on all cores, and O(Nm) memory.
//
// Its evidence is an approximation that may err either way, and is exact once
// m ≥ N − 1. A prediction uses the 2m nearest rows and a few from each coarser
// scale, so that it reaches into gaps; it takes O(m³) time, whatever other
// points are asked for. Leave-one-out uses each row's m nearest others. A joint
// distribution conditions each point on its m nearest earlier points as well, at
// least 30, so [Posterior.Sample] takes linear time. [Posterior.Update] conditions afresh.
type Neighbors struct {
	// Count is m. 0: 30.
	Count int
	// KeepOrder takes the rows as given, and plain Euclidean distance. Otherwise
	// each row is as far as possible from those before it, and distance is measured
	// in the kernel's lengths, which is more accurate. An [Evaluator] keeps the
	// lengths that it started with for that, so that its evidence is smooth.
	KeepOrder bool
}

const defaultNeighborCount = 30

// String returns "neighbors".
func (Neighbors) String() string { return "neighbors" }

// Describe implements [Solver].
func (s Neighbors) Describe() string {
	return "neighbors (" + counted(s.Traits().Neighbors, "neighbor") + " for each row)"
}

// Traits implements [Solver].
func (s Neighbors) Traits() SolverTraits {
	return SolverTraits{Neighbors: cmp.Or(s.Count, defaultNeighborCount), Adapts: !s.KeepOrder}
}

// Afresh implements [Solver].
func (s Neighbors) Afresh() Solver { return s }

func (s Neighbors) cost(p solver.Problem) (float64, error) {
	if s.Count < 0 {
		return 0, fmt.Errorf("%w: Neighbors.Count is %d; give a number of rows, or 0 for the default", ErrModel, s.Count)
	}
	return s.guidedBy(nil).Cost(p)
}

func (s Neighbors) resolve(_ context.Context, p solver.Problem) (Solver, error) {
	_, err := s.cost(p)
	s.Count = cmp.Or(s.Count, defaultNeighborCount)
	return guidedNeighbors{s, p.Kernel}, err
}

func (s Neighbors) guidedBy(k kernels.Kernel) neighbors.Solver {
	return neighbors.Solver{Count: cmp.Or(s.Count, defaultNeighborCount), KeepOrder: s.KeepOrder, Guide: k}
}

func (s Neighbors) algorithm() solver.Solver { return s.guidedBy(nil) }
func (s Neighbors) clone() Solver            { return s }

func (s Neighbors) record() solverRecord {
	return solverRecord{Name: s.String(), Count: s.Count, KeepOrder: s.KeepOrder}
}

// guidedNeighbors has settled on the kernel whose lengths measure distance. A
// file need not hold that, as a posterior's is its own kernel.
type guidedNeighbors struct {
	Neighbors
	guide kernels.Kernel
}

func (s guidedNeighbors) algorithm() solver.Solver { return s.guidedBy(s.guide) }
