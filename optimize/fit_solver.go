package optimize

import (
	"context"
	"errors"

	"example.com/covary/gp"
)

// affordableGradient is the most estimated core-seconds that a gradient may
// take for a fit to end within minutes. The dense solver reaches it near 5,000 rows.
const affordableGradient = 4

// ChooseSolver returns m with a solver on which a fit to d ends in reasonable
// time, and a sentence that says which and why. That is an exact one where it is
// affordable. Otherwise it is inducing points or nearest neighbours, whichever
// better predicts some held-out rows after a quick fit, which takes a few seconds.
//
// It replaces any solver that m had. Where [gp.Dense] is affordable, Solver is left
// nil, so that gp picks the faster exact solver each time that it conditions.
func ChooseSolver(m gp.Model, d gp.Data) (_ gp.Model, reason string, err error) {
	return chooseSolver(context.Background(), m, d)
}

func chooseSolver(ctx context.Context, m gp.Model, d gp.Data) (_ gp.Model, reason string, err error) {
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
	denseAffordable := d.NoiseCov != nil || denseWithin(affordableGradient, m, d)
	switch {
	case denseAffordable && seriesIsFastest:
		return m, bySeries, nil
	case denseAffordable:
		return m, gp.Dense{}.Traits().Reason, nil
	case seriesErr == nil && seriesCost <= 20*affordableGradient:
		return series, bySeries, nil // a long series has more detail than inducing points can hold, so wait longer for it
	}
	m.Solver, reason = chooseApproximation(ctx, m, d)
	return m, reason, ctx.Err()
}

// denseWithin reports whether a dense gradient fits in memory and in the given cost.
func denseWithin(limit float64, m gp.Model, d gp.Data) bool {
	m.Solver = gp.Dense{}
	cost, err := m.Cost(d)
	return err == nil && cost <= limit
}
