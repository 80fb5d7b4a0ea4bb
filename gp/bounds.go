package gp

import (
	"cmp"
	"math"
)

// Bounds are limits that y may reach but not pass, as an amount has at 0 and a share
// at 100. An open end is infinite, and the zero value is no bounds.
//
// Predictions are censored there: what would lie beyond a bound lies on it. No mean,
// quantile or sample leaves them, and [Marginals.LogDensity] on a bound is that of a
// probability. They change neither the fit nor the evidence. To fit a row on a bound as
// one that might have lain beyond it, mark it in Data.Censored.
type Bounds struct{ Low, High float64 }

// Within returns p with other bounds. It does not condition again.
func Within(p Predictor, b Bounds) (Predictor, error) {
	return rebuild(p, false, func(member *Posterior) (*Posterior, error) {
		bounded, inner := *member, *member.inner
		bounded.model.Bounds, bounded.inner = b, &inner
		inner.Model = bounded.model.observation()
		return &bounded, cmp.Or(inner.Check(member.data.x.Dim), inner.CheckBounds(member.data.rows()))
	})
}

// boundsRecord is bounds in a model file. JSON has no infinity, so an open end is left out.
type boundsRecord struct {
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
}

func (b Bounds) record() *boundsRecord {
	if b == (Bounds{}) {
		return nil
	}
	r := &boundsRecord{}
	if !math.IsInf(b.Low, -1) {
		r.Low = &b.Low
	}
	if !math.IsInf(b.High, 1) {
		r.High = &b.High
	}
	return r
}

func (r *boundsRecord) restore() Bounds {
	if r == nil {
		return Bounds{}
	}
	b := Bounds{math.Inf(-1), math.Inf(1)}
	return Bounds{*cmp.Or(r.Low, &b.Low), *cmp.Or(r.High, &b.High)}
}
