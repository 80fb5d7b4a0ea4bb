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

	// resolve checks that the solver can take p, and makes any open choices.
	resolve(ctx context.Context, p solver.Problem) (Solver, error)
	// cost is [Model.Cost], for a problem with rows whose Y holds no values.
	cost(p solver.Problem) (float64, error)
	// algorithm is called on what resolve returned.
	algorithm() solver.Solver
	// clone returns a copy that shares nothing that a caller could change.
	clone() Solver
	record() solverRecord
	traits() solverTraits
	// afresh returns the settings without the choices that resolve made from the data.
	afresh() Solver
}

// solverTraits are what the rest of this package needs to know of a solver.
type solverTraits struct {
	// findsRepeats says that it cannot miss two exact rows with the same inputs.
	findsRepeats bool
	// holdsRows says that it keeps N numbers for each row, and for each point of a joint prediction.
	holdsRows bool
	// choosesPoints says that it has chosen from the data what later rows may outdate.
	choosesPoints bool
	// samples says that it draws from a joint distribution without forming its covariance.
	samples bool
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
