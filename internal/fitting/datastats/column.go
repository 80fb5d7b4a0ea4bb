package datastats

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Column sums up one input.
type Column struct {
	Mean, Min, Max float64
	// Span is Max − Min.
	Span float64
	// Of the distances between neighbouring distinct values, Gap is the smallest
	// and Spacing the median. Resolution is half the shortest cycle that can be
	// seen; for uneven inputs it is far below either.
	Gap, Resolution, Spacing float64
	// Distinct is the number of different values.
	Distinct int
	// Constant says that there is only one value. Any length then suits the
	// column, and all the distances above are given as 1.
	Constant bool
}

// mostGaps are enough to place a quantile, and sorting more would be felt.
const mostGaps = 100_000

// drawn returns some of the values, by a fixed seed.
func drawn(values []float64, count int) []float64 {
	rng, some := rand.New(rand.NewPCG(0, 0)), make([]float64, count)
	for i := range some {
		some[i] = values[rng.IntN(len(values))]
	}
	return some
}

func measureColumn(values []float64) Column {
	distinct := slices.Clone(values)
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	last := len(distinct) - 1
	c := Column{Mean: stat.Mean(values, nil), Min: distinct[0], Max: distinct[last], Distinct: len(distinct), Constant: last == 0}
	if c.Constant {
		c.Span, c.Gap, c.Resolution, c.Spacing = 1, 1, 1, 1
		return c
	}
	gaps := floats.SubTo(make([]float64, last), distinct[1:], distinct[:last])
	c.Span, c.Gap = c.Max-c.Min, floats.Min(gaps)
	if len(gaps) > mostGaps {
		gaps = drawn(gaps, mostGaps)
	}
	slices.Sort(gaps)
	c.Spacing = gaps[len(gaps)/2]
	// Dense stretches resolve short cycles too, so the tenth percentile is a limit as well.
	c.Resolution = gaps[len(gaps)/10]
	lattice := latticeStep(gaps, c.Spacing)
	if lattice < 0.9*c.Resolution {
		c.Resolution = lattice
	}
	return c
}
