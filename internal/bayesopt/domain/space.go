package domain

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Space is the points that may be chosen.
type Space struct {
	Axes []Axis
	// Pool, unless it is nil, lists all the points. Otherwise they are every combination of the axes' values.
	Pool [][]float64
}

// mostListed is the most combinations that are worth trying one by one.
const mostListed = 5000

// Product returns the space of every combination of the axes' values.
func Product(axes []Axis) Space {
	count := 1.0
	for _, a := range axes {
		count *= a.Count()
	}
	if count > mostListed {
		return Space{Axes: axes}
	}
	pool := make([][]float64, int(count))
	for i := range pool {
		pool[i] = make([]float64, len(axes))
		rest := i
		for j, a := range slices.Backward(axes) {
			levels := int(a.Count())
			pool[i][j] = a.Coordinate(a.Low + float64(rest%levels))
			rest /= levels
		}
	}
	return Space{Axes: axes, Pool: pool}
}

// Near reports whether two points have the same whole values, and real coordinates within the tolerance.
func (s Space) Near(x, y []float64, tolerance float64) bool {
	for j, a := range s.Axes {
		distance := math.Abs(x[j] - y[j])
		if distance > tolerance || a.Whole && distance > 0 {
			return false
		}
	}
	return true
}

// Nearest returns the point within the ranges that is nearest to x.
func (s Space) Nearest(x []float64) []float64 {
	nearest := make([]float64, len(x))
	for j, a := range s.Axes {
		nearest[j] = a.nearest(x[j])
	}
	return nearest
}

// rounded returns x as it will be read back once its values have been written.
func (s Space) rounded(x []float64) []float64 {
	rounded := make([]float64, len(x))
	for j, a := range s.Axes {
		rounded[j] = a.Coordinate(a.Value(x[j]))
	}
	return rounded
}

// random returns points that are drawn evenly from the ranges.
func (s Space) random(rng *rand.Rand, count int) [][]float64 {
	points := make([][]float64, count)
	for i := range points {
		points[i] = make([]float64, len(s.Axes))
		for j, a := range s.Axes {
			points[i][j] = a.random(rng)
		}
	}
	return points
}

// perturbed returns a point near x. With many axes, it differs along only a few,
// as a move along all of them at once is seldom a gain (Regis and Shoemaker, 2013).
func (s Space) perturbed(rng *rand.Rand, x []float64) []float64 {
	const axesMoved, longestStep, shortestStep = 6, 0.3, 0.003
	step := longestStep * math.Pow(shortestStep/longestStep, rng.Float64())
	moved := slices.Clone(x)
	for j, a := range s.Axes {
		switch {
		case rng.IntN(len(s.Axes)) >= axesMoved:
		case a.Whole && rng.Float64() < step: // a short step would never leave its level
			moved[j] = a.random(rng)
		case !a.Unordered:
			moved[j] += step * rng.NormFloat64()
		}
	}
	return s.Nearest(moved)
}
