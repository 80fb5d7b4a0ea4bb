package search

import (
	"math"
	"slices"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/kernels"
)

var (
	after  = &family{name: "after", change: kernels.After}
	before = &family{name: "before", change: kernels.Before}
)

// changes returns the structures with one more change point than s: a shift of
// level, or a term that is one process before it and another after.
func (g grammar) changes(s structure) (next []structure) {
	if g.series == nil || len(s) >= mostTerms {
		return nil
	}
	proposed := g.series.Changes(0)
	for _, location := range s.newPlaces(proposed.Shifts, 2, g.series) {
		shift := term{factors: []factor{{family: after, column: allColumns, location: location}}}
		next = append(next, append(slices.Clone(s), shift))
	}
	for _, location := range s.newPlaces(proposed.Roughness, 1, g.series) {
		for i, t := range s {
			if len(t.factors) == 1 && t.factors[0].isRadial() {
				next = append(next, s.replacing(i, t.switched(before, location), t.switched(after, location)))
			}
		}
	}
	return next
}

// newPlaces returns the first few of the proposed places that are not near a change point of s.
func (s structure) newPlaces(proposed []float64, most int, stats *datastats.Summary) []float64 {
	places := slices.Clone(proposed)
	for _, t := range s {
		for _, f := range t.factors {
			if f.change != nil {
				near := func(v float64) bool { return math.Abs(v-f.values[0]) < 2*(f.values[1]+stats.Columns[0].Spacing) }
				places = slices.DeleteFunc(places, near)
			}
		}
	}
	return places[:min(len(places), most)]
}

// switched returns a term like t, with values still to be drawn, that acts on one side of a location.
func (t term) switched(side *family, location float64) term {
	process := factor{family: t.factors[0].family, column: allColumns}
	return term{factors: []factor{process, {family: side, column: allColumns, location: location}}}
}
