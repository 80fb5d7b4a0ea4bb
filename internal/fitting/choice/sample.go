package choice

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fitting/datastats"
)

// sample is the rows on which models are tried.
type sample struct{ datastats.Subsample }

// trustInErrors is near 1 if many rows have a say in a squared error, and near 0 if a few of the largest decide it.
func (s *sample) trustInErrors() float64 {
	mean := stat.Mean(s.Y, nil)
	var squares, fourths float64
	for _, y := range s.Y {
		square := (y - mean) * (y - mean)
		squares, fourths = squares+square, fourths+square*square
	}
	deciding := squares * squares / fourths
	if !(deciding > 0) {
		return 1
	}
	return deciding * deciding / (deciding*deciding + fewDeciding*fewDeciding)
}

// picked returns the rows that pick gives, or all of them if they are not many more.
func picked(stats *datastats.Summary, count int, pick func(int) (datastats.Subsample, error)) *sample {
	if stats.X.Len > count+count/4 {
		if rows, err := pick(count); err == nil {
			return &sample{rows}
		}
	}
	return &sample{datastats.Subsample{Data: stats.Data}}
}

// screen returns the rows on which to choose the likelihood and the scale.
func (c *chooser) screen(stats *datastats.Summary) *sample {
	const seriesRows, largeMap = 8, 10 // times as many as of a table
	switch {
	case c.table != nil:
		return picked(stats, c.screenRows, stats.Subsample)
	case stats.X.Dim == 1: // its rows cost little, under state space
		return picked(stats, seriesRows*c.screenRows, stats.Stretches)
	case stats.X.Len > largeMap*c.screenRows: // scattered rows would take its detail for noise
		return picked(stats, 2*c.screenRows, stats.Patches)
	}
	return picked(stats, c.screenRows*3/2, stats.Subsample)
}

// withExtremes adds to a sample of a table the rows whose numbers lie farthest out. They alone tell how far the
// function can be trusted there, where the largest errors are made. A choice by the inputs does not bias the fit.
func (c *chooser) withExtremes(on *sample) *sample {
	const share = 0.01 // of the sample
	if on.Origin == nil {
		return on
	}
	distances, rows := make([]float64, c.stats.X.Len), make([]int, c.stats.X.Len)
	for _, j := range c.table.numbers {
		for row, z := range standardised(c.stats.X.Column(j)) {
			distances[row] -= z * z
		}
	}
	floats.ArgsortStable(distances, rows)
	rows = slices.Compact(slices.Sorted(slices.Values(slices.Concat(on.Origin, rows[:int(share*float64(len(on.Y)))]))))
	d, _ := c.stats.Data.Rows(rows) // they are its own
	return &sample{datastats.Subsample{Data: d, Origin: rows}}
}
