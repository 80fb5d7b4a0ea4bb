package main

import (
	"math"
	"slices"
	"time"
	_ "time/tzdata" // so that --time-zone works on systems without a list of zones

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/table"
)

// zoneFlag is --time-zone. Its zone is nil if the flag is not given.
type zoneFlag struct{ zone *time.Location }

func (z *zoneFlag) Type() string { return "NAME" }

func (z *zoneFlag) String() string {
	if z.zone == nil {
		return ""
	}
	return z.zone.String()
}

func (z *zoneFlag) Set(name string) (err error) {
	z.zone, err = dates.LoadZone(name)
	return err
}

// follow makes the flags read files as the model's own data were read, and gives
// the model the zone that they name.
func (f *fileFlags) follow(m *savedModel) error {
	for _, marker := range m.data.Labels.Missing {
		if marker != "" && !slices.Contains(f.missing, marker) {
			f.missing = append(f.missing, marker)
		}
	}
	zone := f.timeZone.zone
	for j := range m.inputs {
		calendar := &m.inputs[j].calendar
		f.weeks = f.weeks || calendar.Weeks == dates.CompactWeeks || calendar.Weeks == dates.DashedWeeks
		if zone == nil || !m.inputs[j].isDate || calendar.Clock.IsUTC() && onlyDates(m.seen(j)) {
			continue
		}
		if !calendar.Clock.Agrees(zone) {
			return usagef("the model does not follow the clock of %s: fit it again with that --time-zone, or leave the flag out", zone)
		}
		calendar.Clock = dates.ZoneClock(zone)
	}
	return nil
}

func onlyDates(days []float64) bool {
	return !slices.ContainsFunc(days, func(v float64) bool { return v != math.Floor(v) })
}

// adoptCalendars puts the matched columns on the model's clocks, which learn
// any change of offset that the columns show.
func (m *savedModel) adoptCalendars(c *table.Choice) {
	for j, found := range c.X {
		if calendar := &m.inputs[j].calendar; m.inputs[j].isDate {
			calendar.Clock, found.ClockNote = calendar.Clock.Continue(found.Stamps())
			found.Calendar = *calendar
		}
	}
}

// dateWriter returns the text of input j at each point.
func (p *points) dateWriter(j int, calendar dates.Calendar) func(point int) string {
	local := mat.Col(nil, j, p.x)
	offsets := p.offsets
	switch {
	case p.file != nil:
		all := p.chosen.X[j].Stamps()
		stamps := make([]dates.Stamp, len(p.rows))
		for i, row := range p.rows {
			stamps[i] = all[row]
		}
		offsets = calendar.Clock.OffsetsOf(stamps)
	case offsets == nil:
		offsets = calendar.Clock.Offsets(local)
	}
	format := calendar.Formatter(local)
	return func(point int) string { return format(local[point], offsets[point]) }
}
