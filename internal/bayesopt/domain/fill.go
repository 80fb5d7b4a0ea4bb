package domain

import (
	"math"
	"math/rand/v2"
	"slices"
)

// fillDraws is the number of points among which Fill chooses. More make a design only slightly more even.
const fillDraws = 256

// Fill returns the open point that best evens out the earlier ones, or nil if none is open. The
// first is the middle of the ranges. A design thus grows one point at a time, around any runs
// that were chosen otherwise.
func (s Space) Fill(rng *rand.Rand, earlier [][]float64, open func(x []float64) bool) []float64 {
	draws := s.draw(rng, open)
	crowding := func(x []float64) (total float64) {
		for _, y := range earlier {
			total += s.closeness(x, y)
		}
		return total
	}
	if len(earlier) == 0 {
		crowding = s.offCentre
		if s.Pool == nil && len(draws) > 0 {
			draws = append(draws, s.centred(draws[0]))
		}
	}
	var best []float64
	least := math.Inf(1)
	for _, x := range draws {
		if c := crowding(x); c < least && open(x) {
			best, least = x, c
		}
	}
	return best
}

// draw returns up to fillDraws open points, in random order.
func (s Space) draw(rng *rand.Rand, open func(x []float64) bool) (draws [][]float64) {
	if s.Pool == nil {
		for _, x := range s.random(rng, fillDraws) {
			draws = append(draws, s.rounded(x))
		}
		return draws
	}
	for _, i := range rng.Perm(len(s.Pool)) {
		if len(draws) < fillDraws && open(s.Pool[i]) {
			draws = append(draws, s.Pool[i])
		}
	}
	return draws
}

// closeness is the kernel of the wrap-around discrepancy (Hickernell, 1998). Keeping its sum over all
// pairs low spreads the points along each axis too, and does not push them to the edges as distance would.
func (s Space) closeness(x, y []float64) float64 {
	product := 1.0
	for j, a := range s.Axes {
		distance := min(math.Abs(x[j]-y[j]), 1)
		if a.Unordered {
			distance /= 2 // two different levels are as far apart as can be
		}
		product *= 1 - distance*(1-distance)/1.5
	}
	return product
}

func (s Space) offCentre(x []float64) (squares float64) {
	for j, a := range s.Axes {
		if !a.Unordered {
			squares += (x[j] - 0.5) * (x[j] - 0.5)
		}
	}
	return squares
}

// centred returns x with each ordered coordinate in the middle of its range.
func (s Space) centred(x []float64) []float64 {
	x = slices.Clone(x)
	for j, a := range s.Axes {
		if !a.Unordered {
			x[j] = 0.5
		}
	}
	return s.rounded(x)
}
