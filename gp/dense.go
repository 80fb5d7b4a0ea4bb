package gp

import (
	"context"

	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
)

// Dense is exact for every model, by Cholesky factorisation on all cores. It
// takes O(N³) time and 8N² bytes.
//
// If a pivot falls below N·ε of its diagonal entry, the diagonal is raised by
// 1e-10 of itself, then 1e-8, then 1e-6, and [Posterior.Jitter] says so.
type Dense struct {
	// NoJitter makes that an error instead.
	NoJitter bool
}

// String returns "dense".
func (Dense) String() string { return "dense" }

// Describe implements [Solver].
func (d Dense) Describe() string { return d.String() }

// Traits implements [Solver].
func (d Dense) Traits() SolverTraits {
	return SolverTraits{Exact: true, Reason: "exact, by the dense solver, which can afford these rows", HoldsRows: true}
}

// Afresh implements [Solver].
func (d Dense) Afresh() Solver { return d }

func (d Dense) resolve(context.Context, solver.Problem) (Solver, error) { return d, nil }
func (Dense) cost(p solver.Problem) (float64, error)                    { return dense.Cost(p) }
func (d Dense) algorithm() solver.Solver                                { return dense.Solver{NoJitter: d.NoJitter} }
func (d Dense) clone() Solver                                           { return d }
func (d Dense) record() solverRecord                                    { return solverRecord{Name: d.String(), NoJitter: d.NoJitter} }
