package axis

import (
	"math"
	"slices"
)

// Period returns the start of the step in which a time lies, and that of the next. Months and
// years are the calendar's, weeks start on Monday, and other steps count from 0.
func (s Step) Period(t float64, isDate bool) (from, to float64) {
	size := seconds(s.size)
	switch {
	case s.months > 0:
		return Months(t, s.months)
	case !isDate || size == 0:
		k := math.Floor(t/s.size + 1e-9) // 0.3/0.1 is just under 3
		return k * s.size, (k + 1) * s.size
	}
	const firstMonday = 4 * secondsPerDay
	start := seconds(t) - modulo(seconds(t)-firstMonday, size)
	return float64(start) / secondsPerDay, float64(start+size) / secondsPerDay
}

// Finest returns the shortest gap between at least two rising times. Where that is some
// whole days, it is the longest step that they all keep to: a day, for gaps of two and three.
func Finest(times []float64, isDate bool) float64 {
	shortest, common := math.Inf(1), int64(0)
	for i := 1; i < len(times); i++ {
		shortest, common = min(shortest, times[i]-times[i-1]), gcd(common, seconds(times[i]-times[i-1]))
	}
	if isDate && shortest < 28 && common > 0 && common%secondsPerDay == 0 {
		return float64(common / secondsPerDay)
	}
	return shortest
}

// Absent returns the steps that some rising times lack, from the first of them up to an end.
// Steps are gap apart or, for dates and a gap of about whole months, follow the calendar.
func Absent(times []float64, gap, end float64, isDate bool) (absent []float64) {
	step := func(k int) float64 { return times[0] + float64(k)*gap }
	if isDate && gap < 28 {
		step = func(k int) float64 { return float64(seconds(times[0])+int64(k)*seconds(gap)) / secondsPerDay }
	} else if day, steady := usualDay(times); isDate && steady {
		months := int(math.Round(gap / daysPerMonth))
		step = func(k int) float64 { return day(monthStart(times[0], k*months)) + times[0] - math.Floor(times[0]) }
	}
	for k := 1; step(k) < end+gap/2; k++ {
		t := step(k)
		if next, _ := slices.BinarySearch(times, t-gap/2); next == len(times) || times[next] > t+gap/2 {
			absent = append(absent, t)
		}
	}
	return absent
}
