package ascent

import (
	"context"
	"errors"

	"example.com/covary/gp"
)

// ChooseSolver is optimize.ChooseSolver, which documents it.
func ChooseSolver(ctx context.Context, m gp.Model, d gp.Data) (_ gp.Model, reason string, err error) {
	m.Solver = nil
	fastest, err := m.Cost(d)
	if err != nil && (!errors.Is(err, gp.ErrTooLarge) || d.NoiseCov != nil) {
		return gp.Model{}, "", err
	}
	bySeries := gp.StateSpace{}.Traits().Reason
	series := m
	series.Solver = gp.StateSpace{}
	seriesCost, seriesErr := series.Cost(d)
	seriesIsFastest := seriesErr == nil && seriesCost == fastest
	denseAffordable := d.NoiseCov != nil || DenseWithin(AffordableGradient, m, d)
	switch {
	case denseAffordable && seriesIsFastest:
		return m, bySeries, nil
	case denseAffordable:
		return m, gp.Dense{}.Traits().Reason, nil
	case seriesErr == nil && seriesCost <= 20*AffordableGradient:
		return series, bySeries, nil // a long series has more detail than inducing points can hold, so wait longer for it
	}
	m.Solver, reason = chooseApproximation(ctx, m, d, false)
	return m, reason, ctx.Err()
}

// SolverForFitted is ChooseSolver for a model whose parameters are settled, and that is one of
// several to be conditioned. It returns nil for an exact solver.
func SolverForFitted(ctx context.Context, m gp.Model, d gp.Data) (_ gp.Solver, reason string) {
	const affordable = AffordableGradient / 2 // about 3,500 rows; by then nearest neighbours predict as well, and far sooner
	if d.NoiseCov != nil || DenseWithin(affordable, m, d) {
		return nil, gp.Dense{}.Traits().Reason
	}
	return chooseApproximation(ctx, m, d, true)
}

// DenseWithin reports whether a dense gradient fits in memory and in the given cost.
func DenseWithin(limit float64, m gp.Model, d gp.Data) bool {
	m.Solver = gp.Dense{}
	cost, err := m.Cost(d)
	return err == nil && cost <= limit
}
