package explore

import (
	"math"
	"slices"
)

// A model with long length scales is sure of itself far from any row, so the page
// also measures plain distances, in standard deviations of the numeric inputs.
const (
	// probes is how many rows show how far a row usually lies from the next.
	probes = 100
	// leastFar is the distance under which no point counts as far, however dense the rows are.
	leastFar = 0.5
)

// rowAt returns the values of the inputs in a row of the data.
func (w *whatIf) rowAt(row int) []float64 {
	point := make([]float64, len(w.Inputs))
	for j, in := range w.Inputs {
		point[j] = in.all[row]
	}
	return point
}

// nearest returns the row that is closest to a point, other than the row except, and its distance.
func (w *whatIf) nearest(point []float64, except int) (row int, distance float64) {
	squares := make([]float64, len(w.data.Y))
	for j, in := range w.Inputs {
		for i := 0; i < len(squares) && in.Levels == nil && in.spread > 0; i++ {
			step := (in.all[i] - point[j]) / in.spread
			squares[i] += step * step
		}
	}
	if except >= 0 {
		squares[except] = math.Inf(1)
	}
	least := slices.Min(squares)
	return slices.Index(squares, least), math.Sqrt(least)
}

// farDistance returns the distance beyond which a point is lonelier than any of the rows that were tried.
func (w *whatIf) farDistance() float64 {
	far := leastFar
	for _, row := range evenly(len(w.data.Y), probes) {
		_, distance := w.nearest(w.rowAt(row), row)
		far = max(far, distance)
	}
	return far
}

// typicalRow returns the inputs of the row that is closest to their medians.
func (w *whatIf) typicalRow() []float64 {
	medians := make([]float64, len(w.Inputs))
	for j, in := range w.Inputs {
		medians[j] = slices.Sorted(slices.Values(in.all))[len(in.all)/2]
	}
	row, _ := w.nearest(medians, -1)
	return w.rowAt(row)
}

// evenly returns at most that many of n indices, evenly spread.
func evenly(n, most int) []int {
	picked := make([]int, min(n, most))
	for i := range picked {
		picked[i] = i * n / len(picked)
	}
	return picked
}
