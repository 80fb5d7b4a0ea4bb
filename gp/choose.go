package gp

import (
	"context"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/statespace"
)

// Cost estimates the time, in seconds on one core, that the evidence of d and
// its gradient take under m's solver, or under the fastest exact one if that is
// nil. It times nothing, so it is the same on every machine, and usually within
// a factor of three on one with AVX2. It takes O(N) time.
//
// If the solver cannot take m and d, the error is an [ErrUnsupported] or an [ErrTooLarge].
func (m Model) Cost(d Data) (float64, error) {
	data, err := d.view()
	if err == nil {
		err = m.check(data.x.Set)
	}
	if err != nil || data.x.Len == 0 {
		return 0, err
	}
	observed := m.observation()
	outline, err := observed.Outline(m.Kernel, latent.Prior{Trend: m.Trend, Memory: m.memory()}, data.rows())
	if err != nil {
		return 0, err
	}
	if m.Solver == nil {
		m.Solver = fastestExact(outline, false)
	}
	cost, err := m.Solver.cost(outline)
	if err != nil {
		return 0, err
	}
	return observed.Cost(cost, data.x.Len), nil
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

// fastestExact chooses between Dense and StateSpace. Where Dense is possible, it
// keeps the problems that may need its jitter, and the fits in which a shrinking
// periodic length would make StateSpace slower or impossible.
func fastestExact(p solver.Problem, fitting bool) Solver {
	linear, err := StateSpace{}.cost(p)
	if err != nil {
		return Dense{}
	}
	cubic, err := Dense{}.cost(p)
	if err != nil {
		return StateSpace{}
	}
	if fitting {
		const shortPeriodicLength, tolerableSlowdown = 0.25, 100
		if worst, err := statespace.Cost(p, shortPeriodicLength); err == nil {
			linear = worst
		} else {
			linear *= tolerableSlowdown
		}
	}
	if linear < cubic && statespace.WellConditioned(p) {
		return StateSpace{}
	}
	return Dense{}
}
