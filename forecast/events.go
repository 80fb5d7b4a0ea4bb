package forecast

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/panel"
)

// Event is a day that differs from others, such as a holiday.
type Event struct {
	Name string
	// Time is in the units of the series' times.
	Time float64
}

// ReadEvents returns the events of a frame. Their times are its first column of dates or,
// if dates is false, of numbers. Their names are the first other column, of words if there is any.
func ReadEvents(data *frame.Frame, dates bool) (events []Event, err error) {
	kind := frame.Number
	if dates {
		kind = frame.Time
	}
	all := data.Columns()
	when := slices.IndexFunc(all, func(c *frame.Column) bool { return c.Kind() == kind })
	if when < 0 || len(all) < 2 {
		return nil, fault.Errorf(gp.ErrData, "%s needs a column of names, and one of %ss like the times of the series", data.Source(), kind)
	}
	times, others := all[when], data.Others(all[when:when+1])
	names := others[max(0, slices.IndexFunc(others, func(c *frame.Column) bool { return c.Kind() == frame.String }))]
	if err := times.Check(); err != nil {
		return nil, err
	}
	for row := range data.Len() {
		e := Event{Name: strings.TrimSpace(names.Text(row)), Time: times.Value(row)}
		if e.Name == "" || math.IsNaN(e.Time) {
			return nil, fault.Errorf(gp.ErrData, "%s: %s: an event needs a time and a name: fill them in, or remove the row", data.Source(), data.Place(row))
		}
		events = append(events, e)
	}
	return events, nil
}

// event is all the days of one name.
type event struct {
	name      string
	times     []float64 // in order
	isHoliday bool
}

// longestDailyStep is that of the coarsest rows in which a single day shows.
const longestDailyStep = 7

// groupEvents returns the events by name, whatever its case, in their first order.
func groupEvents(list []Event, areHolidays bool) (events []event) {
	places := map[string]int{}
	for _, e := range list {
		place, seen := places[panel.Fold(e.Name)]
		if !seen {
			place, events = len(events), append(events, event{name: e.Name, isHoliday: areHolidays})
			places[panel.Fold(e.Name)] = place
		}
		events[place].times = append(events[place].times, e.Time)
	}
	for i := range events {
		events[i].times = slices.Compact(slices.Sorted(slices.Values(events[i].times)))
	}
	return events
}

func (c calendar) eventInput(e event) input {
	return input{name: e.name, kind: eventInput, values: func(s Series) []float64 { return c.occurrences(e.times, s) }}
}

// occurrences counts the sorted times that fall in each row of s.
func (c calendar) occurrences(times []float64, s Series) []float64 {
	counts := make([]float64, len(s.Times))
	for i, t := range s.Times {
		from, to := c.covers(t, s.Dates)
		first, _ := slices.BinarySearch(times, from)
		last, _ := slices.BinarySearch(times, to)
		counts[i] = float64(last - first)
	}
	return counts
}

// covers returns the stretch of time that a row stands for: its day, the calendar's month,
// quarter or year that it lies in, or else the days from it or up to it.
func (c calendar) covers(t float64, isDate bool) (from, to float64) {
	day, days := math.Floor(t), max(1, math.Round(c.step))
	switch {
	case !isDate:
		return t - c.step/2, t + c.step/2
	case c.months > 0:
		return axis.Months(day, c.months)
	case c.datedByLastDay:
		return day + 1 - days, day + 1
	}
	return day, day + days
}
