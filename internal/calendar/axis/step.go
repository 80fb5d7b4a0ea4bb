package axis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
)

// Step is the distance from one point of a series to the next.
type Step struct {
	size   float64 // in the axis's units, unless months is set
	months int
	open   *timetable // the working days or opening hours on which a step may land; nil for any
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

// UsualStep returns the typical step of a series: calendar months, working days or
// opening hours if its dates keep to those, and otherwise the median gap.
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
	if isDate && median >= 28 {
		if _, steady := usualDay(x); steady {
			return Step{months: int(math.Round(median / daysPerMonth))}, nil
		}
	}
	if isDate && median < 7 {
		if open := findTimetable(x); open != nil {
			return Step{size: float64(open.tick) / secondsPerDay, open: open}, nil
		}
	}
	// Gaps may be rounded, as 0.0833 is for a month, so divide the whole span by the number of steps.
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

// Size returns the step in the axis's units. A month has its mean length.
func (s Step) Size() float64 { return s.size + daysPerMonth*float64(s.months) }

// Duration words a length of time in the largest unit of which it is about a whole number.
func Duration(length float64, isDate bool) string {
	if !isDate {
		return digits.Text(length, 4)
	}
	for _, unit := range []struct {
		name        string
		days, slack float64
	}{{"year", 365.25, 0.003}, {"month", daysPerMonth, 0.05}, {"week", 7, 0}, {"day", 1, 0}, {"hour", 1.0 / 24, 0}, {"minute", 1.0 / 1440, 0}} {
		if n := math.Round(length / unit.days); n > 0 && math.Abs(length/unit.days-n) < unit.slack+1e-4 {
			return safetext.Count(int(n), unit.name)
		}
	}
	if length < 1.0/24 {
		return digits.Text(length*secondsPerDay, 4) + " seconds"
	}
	return digits.Text(length, 4) + " days"
}
