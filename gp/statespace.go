package gp

import (
	"context"

	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/statespace"
)

// StateSpace is exact for a series, by Kalman filtering. It takes
// O(N·S²) time for a kernel with S states, and memory in proportion to N. The
// inputs may be in any order, repeated, or unevenly spaced.
//
// It takes sums and products of these kernels, up to 256 states in all. States
// add up in a sum, and multiply in a product:
//
//	constant, after, before         1 each
//	linear                          1 for each column
//	brownian                        1 (not times itself or a Matérn)
//	matern12, matern32, matern52    1, 2 and 3
//	cosine                          2
//	periodic                        29 at length 1, 43 at 0.5, 167 at 0.1
//	seasonal                        2 for each harmonic
//
// With several input columns, linear, after and before may read any of them, as
// regressors do. The other kernels must all be on one, the time, by [kernels.Select].
//
// It takes no Data.NoiseCov and adds no jitter: a row that is, to rounding,
// determined by earlier ones is an [ErrNotPositiveDefinite].
//
// The gradient and leave-one-out take O(N) time. So does the first prediction
// inside the data; after it a point costs O(log N), and the joint covariance of
// M points O(N + M²). Predictions after the last row, and [Posterior.Update]
// with later times, take O(1) time a row.
type StateSpace struct{}

// String returns "statespace".
func (StateSpace) String() string { return "statespace" }

// Describe implements [Solver].
func (s StateSpace) Describe() string { return s.String() }

// Traits implements [Solver].
func (s StateSpace) Traits() SolverTraits {
	return SolverTraits{Exact: true, Reason: "exact, by state space: the kernel has that form along one input", Series: true}
}

// Afresh implements [Solver].
func (s StateSpace) Afresh() Solver { return s }

func (s StateSpace) resolve(_ context.Context, p solver.Problem) (Solver, error) {
	_, err := s.cost(p)
	return s, err
}

func (StateSpace) cost(p solver.Problem) (float64, error) { return statespace.Cost(p, 0) }
func (StateSpace) algorithm() solver.Solver               { return statespace.Solver{} }
func (s StateSpace) clone() Solver                        { return s }
func (s StateSpace) record() solverRecord                 { return solverRecord{Name: s.String()} }
