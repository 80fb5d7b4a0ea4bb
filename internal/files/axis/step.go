package axis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/dates"
	"example.com/covary/internal/files/safetext"
)

// Step is the distance from one point of a series to the next.
type Step struct {
	size     float64 // in the axis's units, unless one of the others is set
	months   int
	weekdays bool // one day, passing over weekends
}

// ParseStep reads a positive number. For dates it may have a unit, and is days without.
func ParseStep(text string, isDate bool) (Step, error) {
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := strings.ToLower(text[len(digits):])
	size, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if digits == "" && unit != "" {
		size, err = 1, nil
	}
	if len(unit) > 2 {
		unit = strings.TrimSuffix(unit, "s")
	}
	days := map[string]float64{"s": 1.0 / 86400, "sec": 1.0 / 86400, "second": 1.0 / 86400, "min": 1.0 / 1440, "minute": 1.0 / 1440,
		"h": 1.0 / 24, "hour": 1.0 / 24, "d": 1, "day": 1, "w": 7, "week": 7}[unit]
	months := size * map[string]float64{"mo": 1, "month": 1, "q": 3, "quarter": 3, "y": 12, "year": 12}[unit]
	switch {
	case err != nil || !(size > 0):
	case unit == "":
		return Step{size: size}, nil
	case isDate && days > 0:
		return Step{size: size * days}, nil
	case isDate && months >= 1 && months < 1e5 && months == math.Floor(months):
		return Step{months: int(months)}, nil
	}
	if isDate {
		return Step{}, fmt.Errorf("%s is not a step: write one such as 30s, 15min, 6h, 1d, 2w, 3mo or 1y", safetext.Quote(text))
	}
	return Step{}, fmt.Errorf("%s is not a step: the input is not a date, so write a positive number", safetext.Quote(text))
}

// UsualStep returns the typical step of a series: calendar months or working
// days if its dates keep to those, and otherwise the median gap.
func UsualStep(seen []float64, isDate bool) (Step, error) {
	x := slices.Compact(slices.Sorted(slices.Values(seen)))
	if len(x) < 2 {
		return Step{}, errors.New("the data have no two different inputs to take a step from")
	}
	gaps := make([]float64, len(x)-1)
	for i := range gaps {
		gaps[i] = x[i+1] - x[i]
	}
	slices.Sort(gaps)
	median := gaps[(len(gaps)-1)/2]
	isDate = isDate && dates.InRange(x[0]) && dates.InRange(x[len(x)-1])
	switch {
	case isDate && median >= 28 && isMonthly(x):
		return Step{months: int(math.Round(median / 30.44))}, nil
	case isDate && median == 1 && len(x) > 10 && !slices.ContainsFunc(x, isWeekend):
		return Step{weekdays: true}, nil
	}
	// Rounded inputs, such as 0.0833 for a month, give a better step all together.
	steps := 0.0
	for _, gap := range gaps {
		n := math.Round(gap / median)
		if n == 0 || math.Abs(gap/median-n) > 0.02 {
			return Step{size: median}, nil
		}
		steps += n
	}
	return Step{size: (x[len(x)-1] - x[0]) / steps}, nil
}

// isMonthly reports whether sorted dates keep to one day of the month or, as
// working days do, stray a few days from its start or its end.
func isMonthly(x []float64) bool {
	_, steady := usualDay(x)
	return steady
}

// usualDay returns the day of the month that the dates keep to, where 31 is its
// end. If they keep to none, it returns the last one's.
func usualDay(x []float64) (day int, steady bool) {
	latest := 1
	for _, v := range x {
		latest = max(latest, dates.Time(v).Day())
	}
	all := func(test func(float64) bool) bool {
		return !slices.ContainsFunc(x, func(v float64) bool { return !test(v) })
	}
	working := len(x) > 3 && !slices.ContainsFunc(x, isWeekend)
	switch {
	case all(isMonthEnd):
		return 31, true
	case all(func(v float64) bool {
		return dates.Time(v).Day() == latest || isMonthEnd(v) && dates.Time(v).Day() < latest
	}):
		return latest, true
	case working && latest <= 4:
		return 1, true
	case working && all(func(v float64) bool { return dates.Time(v+5).Day() <= 5 }):
		return 31, true
	}
	return dates.Time(slices.Max(x)).Day(), false
}

func isMonthEnd(days float64) bool { return dates.Time(days+1).Day() == 1 }

func isWeekend(days float64) bool {
	day := dates.Time(days).Weekday()
	return day == time.Saturday || day == time.Sunday
}

// Ahead returns the n points that follow those seen, of which there is at least one.
func (s Step) Ahead(seen []float64, n int) ([]float64, error) {
	if n > MaxPoints {
		return nil, fmt.Errorf("%w: the limit is %d steps ahead; take fewer and longer ones", fault.ErrTooLarge, MaxPoints)
	}
	x := make([]float64, n)
	last, day := slices.Max(seen), 0
	if s.months > 0 {
		day, _ = usualDay(seen)
	}
	previous := last
	for i := range x {
		switch {
		case s.months > 0:
			x[i] = addMonths(last, s.months*(i+1), day)
		case s.weekdays:
			for x[i] = previous + 1; isWeekend(x[i]); {
				x[i]++
			}
		default:
			x[i] = last + s.size*float64(i+1)
			// Prefer 0.8 to 0.7999999999999999.
			if round, _ := strconv.ParseFloat(strconv.FormatFloat(x[i], 'g', 14, 64), 64); math.Abs(round-x[i]) < 1e-10*s.size {
				x[i] = round
			}
		}
		if !(x[i] > previous) || math.IsInf(x[i], 0) || s.size == 0 && !dates.InRange(x[i]) {
			return nil, fmt.Errorf("%w: step %d is too small or too far ahead to represent; choose another step, or fewer", fault.ErrData, i+1)
		}
		previous = x[i]
	}
	return x, nil
}

// addMonths lands on the given day of the month, as far as it exists, and keeps the time of day.
func addMonths(days float64, months, day int) float64 {
	t := dates.Time(days)
	end := time.Date(t.Year(), t.Month()+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	return dates.Days(end.AddDate(0, 0, min(0, day-end.Day()))) + (days - math.Floor(days))
}
