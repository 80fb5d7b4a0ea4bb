// Package axis makes points to predict at: grids, and steps ahead of a series.
// An axis holds numbers, or dates in days since 1970.
package axis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// MaxPoints limits a grid and the steps ahead.
const MaxPoints = 10_000_000

// Range is Count evenly spaced values, both ends included.
type Range struct {
	From, To float64
	Count    int
}

// ParseRange reads FROM:TO:N, or N alone for the range of the values seen.
// Dates are put on the clock.
func ParseRange(text string, isDate bool, clock dates.Clock, seen []float64) (Range, error) {
	last := strings.LastIndexByte(text, ':')
	count, err := strconv.Atoi(strings.TrimSpace(text[last+1:]))
	if err != nil || count < 1 {
		return Range{}, fmt.Errorf("%s does not end in a count: write N or FROM:TO:N, with N from 1 to %d", safetext.Quote(text), MaxPoints)
	}
	if last < 0 && len(seen) > 0 {
		return Range{floats.Min(seen), floats.Max(seen), count}, nil
	}
	for i := range last { // times have colons of their own
		if text[i] != ':' {
			continue
		}
		from, fromOK := parseValue(text[:i], isDate, clock)
		to, toOK := parseValue(text[i+1:last], isDate, clock)
		if fromOK && toOK && !math.IsInf(to-from, 0) {
			return Range{from, to, count}, nil
		}
	}
	if isDate {
		return Range{}, fmt.Errorf("%s is not FROM:TO:N with dates, such as 2024-01-01:2024-12-31:366", safetext.Quote(text))
	}
	return Range{}, fmt.Errorf("%s is not FROM:TO:N with numbers, such as 0:10:101", safetext.Quote(text))
}

func parseValue(text string, isDate bool, clock dates.Clock) (float64, bool) {
	text = strings.TrimSpace(text)
	if !isDate {
		v, err := strconv.ParseFloat(text, 64)
		return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
	}
	if len(text) == len("2024") {
		text += "-01"
	}
	r, ok := dates.Parse(text, dates.Unknown)
	stamp := dates.Stamp{Days: r.DayFirst, Offset: r.Offset}
	return clock.Local(stamp), ok && r.DayFirst == r.MonthFirst && !r.NeedsOrder
}

func (r Range) at(i int) float64 {
	switch i {
	case 0:
		return r.From
	case r.Count - 1:
		return r.To
	}
	// Dividing last gives 0.3, where adding steps gives 0.30000000000000004.
	return r.From + (r.To-r.From)*float64(i)/float64(r.Count-1)
}

// Grid returns every combination of the ranges' values; the last varies fastest.
func Grid(ranges []Range) (*mat.Dense, error) {
	size := 1.0
	for _, r := range ranges {
		size *= float64(r.Count)
	}
	if size > MaxPoints || size*float64(len(ranges)) > 10*MaxPoints {
		return nil, fmt.Errorf("%w: the grid has %.0f points in %d dimensions, and the limit is %d points or ten times as many values; "+
			"use fewer, hold an input with NAME=V:V:1, or give a points file", fault.ErrTooLarge, size, len(ranges), MaxPoints)
	}
	grid := mat.NewDense(int(size), len(ranges), nil)
	for i := range int(size) {
		for j, rest := len(ranges)-1, i; j >= 0; j-- {
			grid.Set(i, j, ranges[j].at(rest%ranges[j].Count))
			rest /= ranges[j].Count
		}
	}
	return grid, nil
}
