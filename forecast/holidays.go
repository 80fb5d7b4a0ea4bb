package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/calendar/holidays"
	"example.com/covary/internal/fault"
)

// holidays returns those of a country as events, and a warning if its list lacks any that matter.
func (s structure) holidays(code string) (events []event, warnings []gp.Warning, err error) {
	const yearsAhead = 30 // at the least, as a model can be asked for more steps than it was made for
	if code == "" {
		return nil, nil, nil
	}
	if !s.rows.Dates {
		return nil, nil, fault.Errorf(gp.ErrData, "%v needs dates, and the times are numbers: name a column of dates with %v", fault.Use("Holidays", ""), fault.Use("X", ""))
	}
	country, err := holidays.Parse(code)
	if err != nil {
		return nil, nil, err
	}
	const lastDay = 2932896 // of the year 9999
	first, last := dates.Time(s.start).Year(), dates.Time(min(s.end+float64(s.horizon)*s.step, lastDay)).Year()
	if lacks := country.Lacks(first, last); lacks != "" {
		warnings = append(warnings, fault.Warn(UnknownEffect, "%s", lacks))
	}
	var days []Event
	for _, h := range country.Between(first-1, last+yearsAhead) {
		if h.Kind != holidays.InLieu || s.step < 2 { // a longer row would count the holiday twice
			days = append(days, Event{h.Name, h.Day})
		}
	}
	return s.withDaysOff(groupEvents(days, true)), warnings, nil
}

// withDaysOff moves the holidays that fall on a day off to an event of their own, as a day is
// closed only once. Those that always do, such as Easter Sunday, stay as they are.
func (s structure) withDaysOff(events []event) []event {
	if s.step >= 2 {
		return events
	}
	isOff := s.daysOff(events)
	fallsOff := func(t float64) bool { return isOff[axis.Weekday(t)] }
	pooled := event{name: "A holiday on a day off", isHoliday: true}
	for i, e := range events {
		if others := slices.DeleteFunc(slices.Clone(e.times), fallsOff); len(others) > 0 {
			pooled.times = append(pooled.times, slices.DeleteFunc(e.times, func(t float64) bool { return !fallsOff(t) })...)
			events[i].times = others
		}
	}
	if len(pooled.times) == 0 {
		return events
	}
	pooled.times = slices.Compact(slices.Sorted(slices.Values(pooled.times)))
	return append(events, pooled)
}

// daysOff returns the days of the week that lie at least half way from an ordinary day to a
// holiday. The values tell, since weekends differ between countries and trades.
func (s structure) daysOff(events []event) (isOff [7]bool) {
	var all []float64
	for _, e := range events {
		all = append(all, e.times...)
	}
	slices.Sort(all)
	holidaysIn := s.occurrences(all, s.rows)
	week := int(math.Round(7 / s.step))
	var ordinary, onHolidays [7][]float64 // each row's distance from the median of its week
	for from := 0; from+week <= len(s.rows.Times); from += week {
		level := median(s.rows.Values[from : from+week])
		for i := from; i < from+week; i++ {
			list := &ordinary[axis.Weekday(s.rows.Times[i])]
			if holidaysIn[i] > 0 {
				list = &onHolidays[axis.Weekday(s.rows.Times[i])]
			}
			*list = append(*list, s.rows.Values[i]-level)
		}
	}
	seen := slices.Concat(onHolidays[:]...)
	for day, distances := range ordinary {
		if len(seen) > 0 && len(distances) > 0 {
			standardError := medianSpread(distances) / math.Sqrt(float64(len(distances)))
			own, holiday := stat.Mean(distances, nil), stat.Mean(seen, nil)
			isOff[day] = own/holiday > 0.5 && math.Abs(own) > 3*standardError
		}
	}
	return isOff
}
