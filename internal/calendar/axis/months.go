package axis

import (
	"math"
	"slices"
	"time"

	"example.com/covary/internal/calendar/dates"
)

const daysPerMonth = 365.25 / 12

// dayRule picks a day in the month that starts on the given day.
type dayRule func(first float64) float64

const monthEnd = 31

// onDay picks a day of the month, as far as it exists.
func onDay(day int) dayRule {
	return func(first float64) float64 { return min(first+float64(day-1), monthStart(first, 1)-1) }
}

// moved takes a rule's day forward (+1) or back (-1) until it is acceptable.
func moved(rule dayRule, direction float64, acceptable func(float64) bool) dayRule {
	return func(first float64) float64 {
		day := rule(first)
		for !acceptable(day) {
			day += direction
		}
		return day
	}
}

// monthStart returns the first day of the month that lies so many after that of days.
func monthStart(days float64, months int) float64 {
	t := dates.Time(days)
	return dates.Days(time.Date(t.Year(), t.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC))
}

func dayOfMonth(days float64) int { return dates.Time(days).Day() }

func isWorkingDay(days float64) bool {
	day := dates.Time(days).Weekday()
	return day != time.Saturday && day != time.Sunday
}

func all(x []float64, test func(float64) bool) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !test(v) })
}

// usualDay returns the simplest rule that the dates keep to. If they keep to
// none, it returns the last one's day of the month.
func usualDay(x []float64) (rule dayRule, steady bool) {
	fits := func(rule dayRule) bool {
		return all(x, func(v float64) bool { return rule(monthStart(v, 0)) == math.Floor(v) })
	}
	last := slices.Max(x)
	var rules []dayRule
	for day := monthEnd; day >= 1; day-- {
		rules = append(rules, onDay(day))
	}
	const enough = 4 // dates, for a rule that fewer would fit by chance
	if len(x) >= enough {
		rules = append(rules, movingRules(x, last)...)
	}
	if i := slices.IndexFunc(rules, fits); i >= 0 {
		return rules[i], true
	}
	// Holidays, which are not known here, move a working day a little further.
	if len(x) >= enough && all(x, isWorkingDay) {
		if all(x, func(v float64) bool { return dayOfMonth(v) <= 4 }) {
			return moved(onDay(1), +1, isWorkingDay), true
		}
		if all(x, func(v float64) bool { return dayOfMonth(v+5) <= 5 }) {
			return moved(onDay(monthEnd), -1, isWorkingDay), true
		}
	}
	return onDay(dayOfMonth(last)), false
}

// movingRules lists the rules such as "the last working day" and "the third Friday".
func movingRules(x []float64, last float64) (rules []dayRule) {
	for day := monthEnd; day >= 1; day-- {
		rules = append(rules, moved(onDay(day), -1, isWorkingDay), moved(onDay(monthEnd+1-day), +1, isWorkingDay))
	}
	if all(x, func(v float64) bool { return math.Mod(last-v, 28) == 0 }) {
		return nil // every four weeks is no month
	}
	sameWeekday := func(v float64) bool { return dates.Time(v).Weekday() == dates.Time(last).Weekday() }
	for _, day := range []int{monthEnd, 7, 14, 21, 28} {
		rules = append(rules, moved(onDay(day), -1, sameWeekday))
	}
	return rules
}
