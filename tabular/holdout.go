package tabular

import (
	"context"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/score"
	"example.com/covary/optimize"
)

// holdOut fits all but the last rows, a fraction of them or, from 1 up, a number, and predicts those.
func (e *encoded) holdOut(ctx context.Context, rows []int, size float64, policy *optimize.Spec) (*Predictions, error) {
	if size < 1 {
		size = max(1, math.Round(size*float64(len(rows))))
	}
	if size > float64(len(rows)-2) {
		return nil, fault.Wrong("Holdout", "it would leave fewer than 2 of the %s to fit: hold out less", safetext.Count(len(rows), "row"))
	}
	cut := len(rows) - int(size)
	seen, choice, err := e.fit(ctx, rows[:cut], policy)
	if err != nil {
		return nil, err
	}
	p := &Predictions{Model: newModel(choice.Predictor)}
	p.at = seen.gather(rows[cut:], points.UpTo(len(e.y)), false, p.Model.filler(e))
	p.X = p.at.X
	p.Marginals, err = p.at.predict(ctx, choice.Predictor)
	return p, err
}

// Holdout returns the last rows as a model of the others predicts them, or nil unless [Spec] asked for that.
func (m *Model) Holdout() *Predictions { return m.held }

// scoreHoldout scores the rows held out, beside a method that needs no model.
func (m *Model) scoreHoldout() {
	r, seen, unseen := m.Report, m.held.Model.data, m.held.at.Data
	r.addScores(m.held.Marginals, unseen, heldOut)
	switch s := r.Holdout; {
	case s == nil || r.Outputs != nil: // a naive method would mix them up
	case s.Labels:
		s.Naive, s.NaiveErrorRate = "the commonest label", score.CommonestErrorRate(seen.Y, unseen.Y)
	default:
		naive := score.BestNaive(seen, unseen, heaviest(m.held.Model.Predictor).Kernel)
		s.Naive, s.NaiveRMSE = naive.Method, naive.RMSE
	}
	if descends(seen) {
		r.warn(RowOrder, "the rows run from latest to earliest, so %v scores the earliest, which is no forecast", fault.Use("Holdout", ""))
	}
}
