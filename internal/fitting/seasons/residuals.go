package seasons

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// InResiduals returns the shortest season that a fit of y has left in its
// residuals, if there is one. The times may be in any order.
func InResiduals(times, y []float64, residual func(row int) float64, isDate bool) (Season, bool) {
	const fewestRows, mostRows = 16, 10_000
	if len(times) < fewestRows {
		return Season{}, false
	}
	from := max(0, len(times)-mostRows) // the last rows show a season as well as all do
	times, order := slices.Clone(times[from:]), make([]int, len(times)-from)
	floats.ArgsortStable(times, order)
	if Step(times) == 0 {
		return Season{}, false
	}
	values, z := make([]float64, len(order)), make([]float64, len(order))
	for i, row := range order {
		values[i], z[i] = y[from+row], residual(from+row)
	}
	candidates, known := OfCalendar(times, isDate)
	if !known {
		candidates = OfSpectrum(times, values)
	}
	for _, s := range candidates {
		// A misfit that changes slowly correlates at every lag, so a season must stand out from half its own.
		whole, pairs := autocorrelation(times, z, s.Period)
		half, _ := autocorrelation(times, z, s.Period/2)
		if least := max(0.15, 3.5/math.Sqrt(float64(pairs))); whole > least && whole-half > least/2 {
			return s, true
		}
	}
	return Season{}, false
}

// autocorrelation returns the correlation of the rows that lie a lag apart, and how many pairs there are.
func autocorrelation(times, z []float64, lag float64) (correlation float64, pairs int) {
	var earlier, later []float64
	step := Step(times)
	for i, t := range times {
		if j := Nearest(times, t-lag); j != i && math.Abs(t-lag-times[j]) <= 0.51*step {
			earlier, later = append(earlier, z[j]), append(later, z[i])
		}
	}
	if len(later) < 3 {
		return 0, len(later)
	}
	return stat.Correlation(earlier, later, nil), len(later)
}
