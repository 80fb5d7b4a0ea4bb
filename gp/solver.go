package gp

import (
	"context"
	"fmt"

	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
)

// Solver is the algorithm that conditions a model: [Dense], [StateSpace] or
// [Inducing]. What a solver cannot do is an [ErrUnsupported]; it never hands
// the work to another.
type Solver interface {
	// String returns "dense", "statespace" or "inducing".
	String() string

	// resolve checks that the solver can take p, and makes any open choices.
	resolve(ctx context.Context, p solver.Problem) (Solver, error)
	// cost is [Model.Cost], for a problem with rows whose Y holds no values.
	cost(p solver.Problem) (float64, error)
	// algorithm is called on what resolve returned.
	algorithm() solver.Solver
	// clone returns a copy that shares nothing that a caller could change.
	clone() Solver
	record() solverRecord
}

// solverRecord is a solver in a model file.
type solverRecord struct {
	Name     string        `json:"name"`
	NoJitter bool          `json:"no_jitter,omitempty"`
	Points   columnsRecord `json:"points,omitempty"`
	Count    int           `json:"count,omitempty"`
}

func (r solverRecord) restore() (Solver, error) {
	switch r.Name {
	case Dense{}.String():
		return Dense{NoJitter: r.NoJitter}, nil
	case StateSpace{}.String():
		return StateSpace{}, nil
	case Inducing{}.String():
		points, err := r.Points.restore()
		return Inducing{Points: points, Count: r.Count}, err
	default:
		return nil, fmt.Errorf("%w: unknown solver %.40q", ErrModel, r.Name)
	}
}

// resolve settles on a solver for p. If fitting, the choice has to serve for
// other parameter values too.
func resolve(ctx context.Context, s Solver, p solver.Problem, fitting bool) (Solver, error) {
	switch {
	case p.X.Len == 0: // the prior needs no algorithm
		return Dense{}, nil
	case s == nil:
		return fastestExact(p, fitting), nil
	default:
		return s.resolve(ctx, p)
	}
}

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

func (d Dense) resolve(context.Context, solver.Problem) (Solver, error) { return d, nil }
func (Dense) cost(p solver.Problem) (float64, error)                    { return dense.Cost(p) }
func (d Dense) algorithm() solver.Solver                                { return dense.Solver{NoJitter: d.NoJitter} }
func (d Dense) clone() Solver                                           { return d }
func (d Dense) record() solverRecord                                    { return solverRecord{Name: d.String(), NoJitter: d.NoJitter} }
