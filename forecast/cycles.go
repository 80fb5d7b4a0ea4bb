package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"

	"example.com/covary/internal/fitting/seasons"
)

// ownCycles returns the periods at which the latest rows repeat far more closely than at any of the calendar's, as tides do.
func ownCycles(s Series, ofCalendar []seasons.Season) []seasons.Season {
	const fewest, latest = 60, 500 // rows
	const fewestCycles, farCloser = 6, 0.6
	from := max(0, len(s.Times)-latest)
	times, values := s.Times[from:], s.Values[from:]
	if len(times) < fewest || len(slices.Compact(slices.Clone(times))) < len(times) { // a clock may repeat an hour
		return nil
	}
	var curve interp.PiecewiseLinear
	_ = curve.Fit(times, values) // it returns no error
	change := func(lag float64) float64 {
		var sum, count float64
		for i, t := range times {
			if t-lag >= times[0] {
				sum, count = sum+math.Abs(values[i]-curve.Predict(t-lag)), count+1
			}
		}
		return sum / count
	}
	return slices.DeleteFunc(seasons.OfSpectrum(times, values), func(own seasons.Season) bool {
		limit := change(own.Period) / farCloser
		isAsClose := func(other seasons.Season) bool { return change(other.Period) <= limit }
		// Values that only wander are closer still at half the period.
		return times[len(times)-1]-times[0] < fewestCycles*own.Period || change(own.Period/2) <= limit || slices.ContainsFunc(ofCalendar, isAsClose)
	})
}
