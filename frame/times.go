package frame

import (
	"math"
	"slices"
	"sync"
	"time"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
)

// Times returns a column with a copy of the times, which follows the clock of their
// location. The zero time is a missing value.
func Times(name string, times []time.Time) *Column {
	stamps := make([]dates.Stamp, len(times))
	var zone *time.Location
	for row, t := range times {
		stamps[row] = dates.Stamp{Days: math.NaN()}
		if !t.IsZero() {
			stamps[row], zone = dates.StampOf(t), t.Location()
		}
	}
	c := &Column{name: name, kind: Time, rows: len(times), stamp: func(row int) dates.Stamp { return stamps[row] }}
	c.calendar.Clock, _ = dates.ClockOf(stamps)
	// Only a zone that has a name knows its changes to come, and means the same on every machine.
	if named, err := dates.LoadZone(zone.String()); err == nil && !c.calendar.Clock.IsUTC() && c.calendar.Clock.Agrees(named) {
		c.calendar.Clock = dates.ZoneClock(named)
	}
	c.text = c.timeWriter()
	return c
}

// Days returns the column of times that has the given values on the clock of a label.
// It is the inverse of [Column.Values].
func Days(label gp.Column, days []float64) (*Column, error) {
	calendar, err := dates.ParseCalendar(label.Clock, label.Weeks)
	if err != nil {
		return nil, fault.Errorf(gp.ErrData, "%w", err)
	}
	days = slices.Clone(days)
	c := &Column{name: label.Name, kind: Time, rows: len(days), calendar: calendar}
	c.stamp = func(row int) dates.Stamp { return dates.Stamp{Days: days[row]} }
	c.text = c.timeWriter()
	return c, nil
}

// Time returns a row's time, or the zero time if it has none.
func (c *Column) Time(row int) time.Time {
	local, stamp := c.Value(row), c.stamp(row)
	if c.kind != Time || !dates.InRange(local) {
		return time.Time{}
	}
	return c.calendar.Clock.Time(local, c.calendar.Clock.OffsetsOf([]dates.Stamp{stamp})[0])
}

// Label returns the column's entry in the schema of a model.
func (c *Column) Label() gp.Column {
	label := gp.Column{Name: c.name}
	switch c.kind {
	case String:
		label.Kind = gp.CategoryColumn
	case Time:
		label.Kind = gp.DateColumn
		label.Clock, label.Weeks = c.calendar.Texts()
	default:
	}
	return label
}

// On returns the same times on the clock of a model's label, written in ISO 8601.
// Times without an offset are taken to be on that clock already. The clock learns
// any change of offset that the column shows.
func (c *Column) On(label gp.Column) (*Column, error) {
	calendar, err := dates.ParseCalendar(label.Clock, label.Weeks)
	if err != nil {
		return nil, fault.Errorf(gp.ErrData, "%w", err)
	}
	moved := *c
	calendar.Clock, moved.clock = calendar.Clock.Continue(c.stamps())
	moved.calendar = calendar
	moved.text = moved.timeWriter()
	return &moved, nil
}

func (c *Column) stamps() []dates.Stamp {
	stamps := make([]dates.Stamp, c.rows)
	for row := range stamps {
		stamps[row] = c.stamp(row)
	}
	return stamps
}

// timeWriter returns a function that writes all of the column's times alike.
func (c *Column) timeWriter() func(row int) string {
	offsets := sync.OnceValue(func() []dates.Offset { return c.calendar.Clock.OffsetsOf(c.stamps()) })
	format := sync.OnceValue(func() func(float64, dates.Offset) string { return c.calendar.Formatter(c.Values()) })
	return func(row int) string {
		local := c.Value(row)
		if math.IsNaN(local) {
			return ""
		}
		return format()(local, offsets()[row])
	}
}
