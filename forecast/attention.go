package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp"
)

// attend notes the most pressing reason, if there is one, for a person to look at a series.
// Each is something that its forecast may not have caught up with.
func (f *Findings) attend() {
	const strongZ, farWorse, leastCoverage = 4, 1.5, 0.5
	times, values := f.Past.Times, f.Past.Values
	recent := times[max(0, len(times)-min(max(3, len(f.Forecast)/2), len(times)/4+1))]
	lastSale := len(values) - 1
	for lastSale >= 0 && values[lastSale] == 0 {
		lastSale--
	}
	idle := len(values) - 1 - lastSale
	warning := func(kind gp.WarningKind) int {
		return slices.IndexFunc(f.Warnings, func(w gp.Warning) bool { return w.Kind == kind })
	}
	anomaly := slices.IndexFunc(f.Anomalies, func(a DatedAnomaly) bool { return a.To.Value >= recent && math.Abs(float64(a.Z)) > strongZ })
	switch score := cmp.Or(f.Holdout, f.Backtest); {
	case warning(LastValueOdd) >= 0:
		f.urgency, f.NeedsALook = 6, "its last value is far from the others"
	case idle > 0 && lastSale >= 0 && math.Pow(zeroShare(countZeros(values[:lastSale]), lastSale), float64(idle)) < unlikelyZeros && f.Forecast[0].Upper > 0:
		f.urgency, f.NeedsALook = 5, fmt.Sprintf("it has been 0 since %s", f.Past.format(times[lastSale+1]))
	case len(f.Shifts) > 0 && f.Shifts[len(f.Shifts)-1].Time.Value >= recent:
		shift := f.Shifts[len(f.Shifts)-1]
		f.urgency, f.NeedsALook = 4, fmt.Sprintf("its level shifted by %+.3g at %s", shift.Size, shift.Time)
	case anomaly >= 0:
		f.urgency, f.NeedsALook = 3, fmt.Sprintf("it has a recent anomaly: %s", f.Anomalies[anomaly])
	case score != nil && score.Coverage < leastCoverage*f.level && score.RMSE > farWorse*score.NaiveRMSE:
		f.urgency, f.NeedsALook = 2, fmt.Sprintf("only %.0f%% of the rows that were scored lie inside their intervals", 100*score.Coverage)
	case warning(FewValues) >= 0:
		f.urgency, f.NeedsALook = 1, f.Warnings[warning(FewValues)].Message
	}
}

// ByUrgency returns the series that have a forecast: first those that need a look, the most pressing
// first, and then the rest. Within each kind, the larger series come first.
func (r *Report) ByUrgency() []*Result {
	series := r.Forecasted()
	size := func(s *Result) float64 {
		if s.urgency == 0 {
			return 0 // they keep their order
		}
		return math.Abs(float64(s.Forecast[0].Upper))
	}
	slices.SortStableFunc(series, func(a, b *Result) int { return cmp.Or(b.urgency-a.urgency, cmp.Compare(size(b), size(a))) })
	return series
}
