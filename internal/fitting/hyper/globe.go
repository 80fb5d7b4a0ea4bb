package hyper

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/numeric/globe"
)

// onGlobe turns the extent of a longitude and a latitude from degrees into km.
func (e extent) onGlobe(stats *datastats.Summary, columns []int) extent {
	x := stats.X
	inSpace := globe.Place(make([]float64, 3*x.Len), x.Column(columns[0]), x.Column(columns[1]))
	var sides []float64 // of the box around the points
	for d := range inSpace.Dim {
		sides = append(sides, floats.Max(inSpace.Column(d))-floats.Min(inSpace.Column(d)))
	}
	slices.Sort(sides)
	e.gap, e.resolution, e.spacing = globe.Degree*e.gap, globe.Degree*e.resolution, globe.Degree*e.spacing
	// A surface has two dimensions, so the thinnest side says nothing. One site has no extent at all.
	e.widestSpan = math.Max(sides[2], e.gap)
	e.narrowestSpan = math.Max(sides[1], e.widestSpan/100)
	return e
}
