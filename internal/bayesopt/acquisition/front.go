package acquisition

import (
	"cmp"
	"math"
	"slices"
)

// Front returns the indices of the results that no other beats, in order of their first goal.
// Lower is better in each goal. Of equal results, it keeps the first.
func Front(results [][]float64) (front []int) {
	order := make([]int, len(results))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(results[a], results[b]) })
	for _, i := range order {
		if !slices.ContainsFunc(front, func(other int) bool { return covers(results[other], results[i]) }) {
			front = append(front, i)
		}
	}
	return front
}

// covers reports whether a is at least as low as b in every goal.
func covers(a, b []float64) bool {
	for goal := range a {
		if a[goal] > b[goal] {
			return false
		}
	}
	return true
}

// Box is the results between two corners. Low may be −Inf.
type Box struct{ Low, High []float64 }

// mostBoxes bounds the time with many goals. Leaving out the smallest boxes only understates a gain.
const mostBoxes = 500

// Unbeaten cuts the results that lie below the reference, and that no point of the front beats, into
// disjoint boxes. With one goal that is a single box, of all that is lower than the best.
func Unbeaten(front [][]float64, reference []float64) []Box {
	boxes := []Box{{Low: slices.Repeat([]float64{math.Inf(-1)}, len(reference)), High: reference}}
	for _, point := range front {
		var left []Box
		for _, b := range boxes {
			left = append(left, b.without(point)...)
		}
		if boxes = left; len(boxes) > mostBoxes {
			slices.SortStableFunc(boxes, func(a, b Box) int { return cmp.Compare(b.size(), a.size()) })
			boxes = boxes[:mostBoxes]
		}
	}
	return boxes
}

// without returns the parts of b that a point does not beat.
func (b Box) without(point []float64) (parts []Box) {
	for goal, v := range point {
		if v >= b.High[goal] {
			return []Box{b}
		}
	}
	low := slices.Clone(b.Low)
	for goal, v := range point {
		if v > low[goal] {
			part := Box{Low: slices.Clone(low), High: slices.Clone(b.High)}
			part.High[goal], low[goal] = v, v
			parts = append(parts, part)
		}
	}
	return parts
}

// size is the volume, with no side counted as longer than the spread of standardised results.
func (b Box) size() float64 {
	volume := 1.0
	for goal := range b.Low {
		volume *= min(b.High[goal]-b.Low[goal], 1)
	}
	return volume
}
