package gp

import "gonum.org/v1/gonum/stat/distuv"

// Above returns the probability that a new observation at point i exceeds limit.
// It keeps its digits far into the tail.
func (m *Marginals) Above(i int, limit float64) float64 {
	return distuv.UnitNormal.CDF(-m.Z(i, limit))
}
