package forecast

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/calendar/holidays"
	"example.com/covary/internal/fault"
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

// allEvents returns those of the settings, with the holidays up to some years after the series.
func (s *Settings) allEvents(past Series) ([]Event, error) {
	if s.Holidays == "" {
		return s.Events, nil
	}
	if !past.Dates {
		return nil, fault.Errorf(gp.ErrData, "%v needs dates, and the times are numbers: name a column of dates with %v", fault.Use("Holidays", ""), fault.Use("X", ""))
	}
	country, err := holidays.Parse(s.Holidays)
	events := slices.Clone(s.Events)
	for _, h := range country.Between(dates.Time(past.Times[0]).Year()-1, dates.Time(past.Times[len(past.Times)-1]).Year()+50) {
		events = append(events, Event{Name: h.Name, Time: h.Day})
	}
	return events, err
}
