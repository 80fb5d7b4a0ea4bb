package gp

import (
	"context"
	"fmt"

	"example.com/covary/internal/solver"
)

// Solver is the algorithm that conditions a model: [Dense], [StateSpace],
// [Inducing] or [Neighbors]. What a solver cannot do is an [ErrUnsupported]; it
// never hands the work to another.
type Solver interface {
	// String returns "dense", "statespace", "inducing" or "neighbors".
	String() string
	// Describe adds the settings to that: "inducing (200 points)".
	Describe() string
	Traits() SolverTraits
	// Afresh returns the settings without the choices that were made from the data.
	Afresh() Solver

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

// SolverTraits say how a solver behaves, so that no caller need test for a particular one.
type SolverTraits struct {
	// Exact says that it makes no approximation, and Reason why it is chosen when it is.
	Exact  bool
	Reason string
	// Series says that it runs along one input, in linear time.
	Series bool
	// HoldsRows says that it keeps N numbers for each row, and for each point of a joint prediction.
	HoldsRows bool
	// Summarises says that it sees the rows through a few inducing points.
	Summarises bool
	// Neighbors is the number of near rows on which it conditions each row, or 0.
	Neighbors int
	// Adapts says that it makes choices, of points or of neighbours, that suit one
	// set of parameter values.
	Adapts bool
}

// TraitsOf is s.Traits, except that a nil solver is only known to be exact.
func TraitsOf(s Solver) SolverTraits {
	if s == nil {
		return SolverTraits{Exact: true}
	}
	return s.Traits()
}

// choosesPoints reports whether s has chosen from the data what later rows may outdate.
func choosesPoints(s Solver) bool { return s.Traits().Summarises && s.Traits().Adapts }

// counted returns "1 point" or "2 points".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// solverRecord is a solver in a model file.
type solverRecord struct {
	Name      string        `json:"name"`
	NoJitter  bool          `json:"no_jitter,omitempty"`
	Points    columnsRecord `json:"points,omitempty"`
	Count     int           `json:"count,omitempty"`
	KeepOrder bool          `json:"keep_order,omitempty"`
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
	case Neighbors{}.String():
		return Neighbors{Count: r.Count, KeepOrder: r.KeepOrder}, nil
	default:
		return nil, fmt.Errorf("%w: unknown solver %.40q", ErrModel, r.Name)
	}
}
