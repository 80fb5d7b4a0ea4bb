package observation

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// looksAhead reports whether lookAhead is possible, cheap beside a solve, and near enough to the fixed point to be safe.
func (e *propagation) looksAhead(state, next []float64) bool {
	return e.last.MovesTargets() && len(e.heldOut) == 1 && e.rows.X.Len >= lookAheadRows && floats.Distance(state, next, math.Inf(1)) < 2
}

// lookAhead matches the sites again, to the cavity means that the next sites will bring. It finds
// those with the last factorisation, by giving each new site's slope to one of the old precision.
// Otherwise a precision always lags a round behind the mean that it depends on.
func (e *propagation) lookAhead(ctx context.Context, state, next []float64) error {
	held := &e.heldOut[0]
	defer copy(held.Residual, slices.Clone(held.Residual))
	trial, change := slices.Clone(state), make([]float64, len(held.Residual))
	now, after := sitesOf(trial, 0, e.guess), sitesOf(next, 0, e.guess)
	for i, residual := range held.Residual {
		target, variance := now.at(i)
		newTarget, newVariance := after.at(i)
		cavityVariance := max(1/held.Precision[i]-variance, 0)
		change[i] = (newTarget-target+residual)*(cavityVariance+variance)/(cavityVariance+newVariance) - residual
		now.shift[i] += change[i] * now.precision[i] / math.Sqrt(now.unit[i])
	}
	if err := e.last.MoveTargets(ctx, held, change); err != nil {
		return err
	}
	_, err := e.match(ctx, trial, next)
	return err
}
