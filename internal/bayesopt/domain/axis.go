// Package domain is the space in which experiments are chosen: it fills it evenly,
// and finds where a function is highest in it.
//
// A point has a coordinate for each axis. Along an ordered axis the range runs from
// 0 to 1; along an unordered one, the coordinate is the code of a level.
package domain

import (
	"math"
	"math/rand/v2"
	"strconv"
)

// Axis maps the values of one input to a coordinate.
type Axis struct {
	Low, High float64
	// Log makes equal ratios equally far apart, and Whole allows only whole numbers.
	Log, Whole bool
	// Unordered says that the values are codes, from a Low of 0. They are Whole.
	Unordered bool
}

// rangeDigits is how finely a real number is chosen, in digits of its range. More would only be harder to type.
const rangeDigits = 5

// ends returns the values at the coordinates 0 and 1, on the axis's scale.
func (a Axis) ends() (start, end float64) {
	start, end = a.Low, a.High
	if a.Whole { // the first and last get cells as wide as the others'
		start, end = start-0.5, end+0.5
	}
	if a.Log {
		return math.Log(start), math.Log(end)
	}
	return start, end
}

// Coordinate returns that of a value, which may lie outside the range.
func (a Axis) Coordinate(value float64) float64 {
	if a.Unordered {
		return value
	}
	if a.Log {
		value = math.Log(value)
	}
	start, end := a.ends()
	return (value - start) / (end - start)
}

// Value returns the allowed value that is nearest to a coordinate.
func (a Axis) Value(coordinate float64) float64 {
	if a.Unordered {
		return coordinate
	}
	start, end := a.ends()
	value, width := start+coordinate*(end-start), end-start
	if a.Log {
		value = math.Exp(value)
		width = value * min(width, 1)
	}
	switch {
	case coordinate <= 0:
		return a.Low
	case coordinate >= 1:
		return a.High
	case a.Whole:
		value = math.Round(value)
	default:
		value = roundTo(value, int(math.Floor(math.Log10(width)))-rangeDigits)
	}
	return min(max(value, a.Low), a.High) + 0 // adding 0 turns −0 into 0
}

// roundTo rounds to a multiple of 10^exponent, so that the result prints with no further digits.
func roundTo(value float64, exponent int) float64 {
	multiple := math.Round(value / math.Pow10(exponent))
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(multiple, 'f', 0, 64)+"e"+strconv.Itoa(exponent), 64)
	if err != nil {
		return value
	}
	return rounded
}

// Count returns the number of values of a Whole axis, and otherwise +Inf.
func (a Axis) Count() float64 {
	if !a.Whole {
		return math.Inf(1)
	}
	return a.High - a.Low + 1
}

// nearest moves a coordinate into the range and, if the axis is Whole, onto a value.
func (a Axis) nearest(coordinate float64) float64 {
	if a.Whole {
		return a.Coordinate(a.Value(coordinate))
	}
	return min(max(coordinate, 0), 1)
}

func (a Axis) random(rng *rand.Rand) float64 {
	if a.Unordered {
		return float64(rng.IntN(int(a.Count())))
	}
	return a.nearest(rng.Float64())
}

// neighbours returns the coordinates that are one move away along a Whole axis.
func (a Axis) neighbours(coordinate float64) (others []float64) {
	if !a.Whole {
		return nil
	}
	here := a.Value(coordinate)
	first, last := max(a.Low, here-1), min(a.High, here+1)
	if a.Unordered {
		first, last = a.Low, a.High
	}
	for value := first; value <= last; value++ {
		if value != here {
			others = append(others, a.Coordinate(value))
		}
	}
	return others
}
