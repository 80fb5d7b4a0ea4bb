package search

import (
	"slices"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/kernels"
)

// placeIn returns the columns that are labelled as longitude and latitude, or nil.
func placeIn(stats *datastats.Summary) []int { return inputs.Place(levels.Columns(stats.Data)) }

// isLongitude marks the column that no factor may take alone, as it would have a seam.
func isLongitude(stats *datastats.Summary, column int) bool {
	place := placeIn(stats)
	return place != nil && place[0] == column
}

// onGlobe returns the kernel of a factor that sees all the columns, among them a place.
func (f factor) onGlobe(stats *datastats.Summary, place []int) kernels.Kernel {
	var others []int
	var spans, means []float64
	for _, j := range numbersIn(stats) {
		if c := stats.Columns[j]; j != place[0] && (j != place[1] || !f.isRadial()) {
			others, spans, means = append(others, j), append(spans, c.Span), append(means, c.Mean)
		}
	}
	if !f.isRadial() {
		return kernels.Select(others, kernels.Linear(means...))
	}
	lengths := f.values
	if lengths == nil {
		lengths = append([]float64{globe.Degree * stats.Columns[place[1]].Span}, spans...)
	}
	k := kernels.Earth(f.radial(lengths[0]))
	if stats.X.Dim > len(place) || !slices.IsSorted(place) {
		k = kernels.Select(place, k)
	}
	if len(others) > 0 {
		k = kernels.Product(k, kernels.Select(others, f.radial(lengths[1:]...)))
	}
	return k
}
