package datastats

import (
	"math"
	"slices"

	"example.com/covary/gp"
)

// SeasonBehind returns the season of which period is an alias, or else period.
// On evenly spaced rows, a shape that repeats 5 times in 12 steps is back in
// step only every 12, so it is the same as a shape that repeats once in 12.
func (s *Summary) SeasonBehind(column int, period float64) float64 {
	if period > 6*s.Columns[column].Spacing { // no alias is so long
		return period
	}
	step, even := s.evenStep(column)
	if !even {
		return period
	}
	span := s.Columns[column].Span
	// The week in days, the year in months and the day in hours, with each number of cycles that is prime to it.
	for _, alias := range []struct{ steps, cycles float64 }{{7, 2}, {7, 3}, {12, 5}, {24, 5}, {24, 7}, {24, 11}} {
		season := alias.steps * step
		if span >= 4*season && samePeriod(period, season/alias.cycles, span) {
			return season
		}
	}
	return period
}

// IsAliasOfWeek reports whether period is what a week looks like from dates that
// are further apart. In monthly totals, trading days show as a cycle of 87 days.
func (s *Summary) IsAliasOfWeek(column int, period float64) bool {
	inputs := s.Data.Labels.Inputs
	if len(inputs) == 0 || inputs[column].Kind != gp.DateColumn {
		return false
	}
	step, even := s.evenStep(column)
	if !even || step <= 7 {
		return false
	}
	cyclesPerStep := math.Abs(math.Remainder(step/7, 1))
	return cyclesPerStep > 0.1 && samePeriod(period, step/cyclesPerStep, s.Columns[column].Span)
}

// samePeriod reports whether two cycles stay within a quarter turn of each other over span.
func samePeriod(a, b, span float64) bool { return math.Abs(span/a-span/b) < 0.25 }

// evenStep returns the mean step of a column whose values lie on a grid, with or
// without gaps. The grid may be as rough as the months are.
func (s *Summary) evenStep(column int) (step float64, even bool) {
	c := s.Columns[column]
	values := slices.Compact(slices.Sorted(slices.Values(s.X.Column(column))))
	var steps float64
	for i := 1; i < len(values); i++ {
		gap := (values[i] - values[i-1]) / c.Spacing
		if math.Abs(gap-math.Round(gap)) > 0.2 {
			return 0, false
		}
		steps += math.Round(gap)
	}
	return c.Span / steps, steps > 0
}
