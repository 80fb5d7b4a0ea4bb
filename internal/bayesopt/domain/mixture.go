package domain

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Mixture says that the values along some axes add up to a total.
type Mixture struct {
	Shares []int
	Total  float64
}

// Mixing returns a pool of points that keep the mixtures' totals: half from the whole
// space, and half from around the hints. It is empty if the ranges do not allow that.
func (s Space) Mixing(rng *rand.Rand, mixtures []Mixture, hints [][]float64) Space {
	draws := s.random(rng, mostListed/2)
	for i := range mostListed / 2 {
		draws = append(draws, s.perturbed(rng, hints[i%len(hints)]))
	}
	pool := [][]float64{}
	for _, x := range draws {
		x = s.rounded(x)
		if !slices.ContainsFunc(mixtures, func(m Mixture) bool { return !s.balance(rng, m, x) }) {
			pool = append(pool, x)
		}
	}
	return Space{Axes: s.Axes, Pool: pool}
}

// balance moves x so that its shares have the mixture's total, and reports whether it could. In random order,
// each takes an even part of what is lacking, and then all that it can. Many points thus end on the edges.
func (s Space) balance(rng *rand.Rand, m Mixture, x []float64) bool {
	const rounding = 1e-9
	lack := m.Total
	for _, j := range m.Shares {
		lack -= s.Axes[j].Value(x[j])
	}
	for _, evenly := range []bool{true, false} {
		for done, at := range rng.Perm(len(m.Shares)) {
			j, part := m.Shares[at], lack
			if evenly {
				part /= float64(len(m.Shares) - done)
			}
			a := s.Axes[j]
			before := a.Value(x[j])
			after := a.Value(a.Coordinate(min(max(before+part, a.Low), a.High)))
			x[j], lack = a.Coordinate(after), lack-(after-before)
		}
	}
	return math.Abs(lack) <= rounding*math.Abs(m.Total)
}
