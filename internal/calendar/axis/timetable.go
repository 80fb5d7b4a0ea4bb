package axis

import (
	"math"
	"slices"
)

const (
	secondsPerDay  = 86400
	secondsPerWeek = 7 * secondsPerDay
)

// timetable says at which times of the week a series has rows: its working days
// and opening hours.
type timetable struct {
	tick   int64          // the rows lie whole numbers of so many seconds apart
	hours  map[int64]bool // the seconds of the day that are closed
	days   map[int64]bool // the days of the week that are closed, each by its first second
	others map[int64]bool // the seconds of the week that are closed, such as Saturday afternoon
}

func seconds(days float64) int64 { return int64(math.Round(days * secondsPerDay)) }

// modulo is never negative, as % is before 1970.
func modulo(a, b int64) int64 { return (a%b + b) % b }

func midnight(t int64) int64 { return t - modulo(t, secondsPerDay) }

func (t *timetable) isOpen(days float64) bool {
	s := seconds(days)
	return t == nil || !t.hours[modulo(s, secondsPerDay)] && !t.days[modulo(midnight(s), secondsPerWeek)] && !t.others[modulo(s, secondsPerWeek)]
}

// findTimetable returns the timetable of rising dates, or nil if they show none.
func findTimetable(x []float64) *timetable {
	t := &timetable{tick: secondsPerDay}
	times, days, even := make([]int64, len(x)), make([]int64, len(x)), true
	for i, v := range x {
		times[i] = seconds(v)
		if math.Abs(v*secondsPerDay-float64(times[i])) > 1e-4 {
			return nil
		}
		days[i] = midnight(times[i])
		t.tick = gcd(t.tick, times[i]-times[0])
		even = even && (i < 2 || times[i]-times[i-1] == times[1]-times[0])
	}
	if even {
		return nil
	}
	days = slices.Compact(days)
	t.hours = closedSlots(withoutIdleDays(times), t.tick, secondsPerDay)
	t.days = closedSlots(days, secondsPerDay, secondsPerWeek)
	t.others = closedSlots(times, t.tick, secondsPerWeek)
	// Weekends are so often closed that less evidence will do.
	workingDays := len(days) > 10 || len(days) > 5 && len(t.hours) > 0
	if workingDays && all(x, isWorkingDay) && medianGap(days) == secondsPerDay && (t.tick == secondsPerDay || len(t.hours) > 0) {
		const saturday = 2 * secondsPerDay // 1970 began on a Thursday
		t.days[saturday], t.days[saturday+secondsPerDay] = true, true
	}
	// Ticks that are mostly empty are those of a clock's resolution, not of a timetable.
	if len(t.hours)+len(t.others) == 0 && (len(t.days) == 0 || medianGap(times) != t.tick) {
		return nil
	}
	return t
}

// withoutIdleDays closes up the days that have no rows, which say nothing about the hours.
func withoutIdleDays(times []int64) []int64 {
	packed, day := make([]int64, len(times)), int64(0)
	for i, t := range times {
		if i > 0 && midnight(t) != midnight(times[i-1]) {
			day++
		}
		packed[i] = day*secondsPerDay + modulo(t, secondsPerDay)
	}
	return packed
}

// closedSlots returns the ticks of a period at which rising times never fall,
// though they had too many chances for that to be luck.
func closedSlots(times []int64, tick, period int64) map[int64]bool {
	const mostMissed, falseAlarms = 0.25, 0.05
	first, last := times[0], times[len(times)-1]
	seen := make([]bool, period/tick)
	for _, t := range times {
		seen[(t-first)%period/tick] = true
	}
	chances := func(slot int) float64 { return float64((last - first - int64(slot)*tick + period) / period) }
	// The rate at which rows are missing from the open slots, by Laplace's rule. Each
	// of those has a first row by definition, so that is no trial.
	trials, misses := 0.0, -float64(len(times))
	for slot, open := range seen {
		if open {
			trials += chances(slot) - 1
			misses += chances(slot)
		}
	}
	missRate := (misses + 1) / (trials + 2)
	closed := map[int64]bool{}
	for slot, open := range seen {
		if !open && missRate < mostMissed && math.Pow(missRate, chances(slot))*float64(len(seen)) < falseAlarms {
			closed[modulo(first+int64(slot)*tick, period)] = true
		}
	}
	return closed
}

func medianGap(times []int64) int64 {
	gaps := make([]int64, len(times)-1)
	for i := range gaps {
		gaps[i] = times[i+1] - times[i]
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
