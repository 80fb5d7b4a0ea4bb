package search

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/periodogram"
)

// proposeCycles returns periodic factors for the peaks in the periodograms of
// what the current model leaves unexplained, and of the data themselves: a
// flexible model hides a cycle from its residuals.
func proposeCycles(ctx context.Context, current *candidate) (cycles []factor) {
	stats := current.Stats
	residual := diagnosis.HeldOutResiduals(ctx, current.fitted(), stats.Data)
	for index, c := range stats.Columns {
		if isLongitude(stats, index) || !slices.Contains(numbersIn(stats), index) {
			continue
		}
		lists := [][]periodogram.Peak{stats.Peaks(index)}
		if residual != nil {
			lists = append(lists, periodogram.Peaks(stats.X.Column(index), residual, c.Resolution, 2))
		}
		for _, peaks := range lists {
			for rank, peak := range peaks[:min(len(peaks), 2)] {
				cycle := factor{family: periodic, column: index, period: stats.SeasonBehind(index, peak.Period)}
				known := slices.ContainsFunc(cycles, func(f factor) bool {
					return f.column == index && math.Abs(c.Span/f.period-c.Span/cycle.period) < 0.5
				})
				if !known && (peak.Clear || (rank == 0 && len(numbersIn(stats)) == 1)) {
					cycles = append(cycles, cycle)
				}
			}
		}
	}
	return cycles
}
