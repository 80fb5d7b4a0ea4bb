// Package seasons proposes the periods at which a series may repeat. Its times
// are sorted, and dates count in days.
package seasons

import (
	"math"
	"slices"

	"example.com/covary/internal/fitting/periodogram"
)

// Season is a period, with its name if the calendar has one.
type Season struct {
	Name   string
	Period float64
}

const (
	// DaysInYear is the mean length of a year.
	DaysInYear = 365.25
	// ShortestCycle is two steps, less what the calendar's months differ by.
	ShortestCycle = 1.95
)

// Step returns the median gap between at least two times.
func Step(times []float64) float64 {
	gaps := make([]float64, len(times)-1)
	for i := range gaps {
		gaps[i] = times[i+1] - times[i]
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// Year returns the length of a year in the units of the times, or 0 if they do not tell.
func Year(times []float64, isDate bool) float64 {
	switch {
	case isDate:
		return DaysInYear
	case times[0] >= 1000 && times[len(times)-1] <= 2200 && Step(times) <= 1: // such as 1958.21
		return 1
	}
	return 0
}

// OfCalendar returns the calendar's seasons that the step resolves and the
// series repeats, and whether the times have a calendar.
func OfCalendar(times []float64, isDate bool) (found []Season, known bool) {
	switch {
	case isDate:
		return fitting(times, Season{"daily", 1}, Season{"weekly", 7}, Season{"yearly", DaysInYear}), true
	case Year(times, false) > 0 && Step(times) < 1:
		return fitting(times, Season{"yearly", 1}), true
	}
	return nil, false
}

func fitting(times []float64, candidates ...Season) []Season {
	const fewestCycles = 1.5
	step := Step(times)
	span := times[len(times)-1] - times[0] + step
	return slices.DeleteFunc(candidates, func(s Season) bool { return s.Period < ShortestCycle*step || span < fewestCycles*s.Period })
}

// OfSpectrum returns the periods that stand out in the values, without those
// that are harmonics of others.
func OfSpectrum(times, values []float64) (found []Season) {
	const peaks, most, manyRows = 6, 2, 60
	const fewestCycles = 3.5 // a level that wanders often seems to make two or three
	step, span := Step(times), times[len(times)-1]-times[0]
	// Frequencies closer than about a quarter of a cycle over the series look the same.
	same := func(a, b float64) bool { return math.Abs(1/a-1/b)*span < 0.25 }
	isHarmonic := func(short, long float64) bool { return long > short && same(short, long/math.Round(long/short)) }
	for _, peak := range periodogram.Peaks(times, values, step, peaks) {
		period := peak.Period
		if whole := step * math.Round(period/step); same(whole, period) {
			period = whole
		}
		if !peak.Clear || span < fewestCycles*period || slices.ContainsFunc(found, func(s Season) bool { return isHarmonic(period, s.Period) }) {
			continue
		}
		// Beside a multiple of many rows a season keeps its place, as a day does beside a week.
		found = slices.DeleteFunc(found, func(s Season) bool { return isHarmonic(s.Period, period) && period < manyRows*step })
		if len(found) < most {
			found = append(found, Season{Period: period})
		}
	}
	return fitting(times, found...)
}

// Nearest returns the index of the time that is nearest to t.
func Nearest(times []float64, t float64) int {
	i, _ := slices.BinarySearch(times, t)
	if i == len(times) || i > 0 && t-times[i-1] <= times[i]-t {
		return i - 1
	}
	return i
}
