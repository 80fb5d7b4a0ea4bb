package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/forecast"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/calendar/holidays"
	"example.com/covary/internal/files/table"
)

func (c *forecastCommand) settings(cmd *cobra.Command, in *collection) (*forecast.Settings, error) {
	efforts := map[string]forecast.Effort{"quick": forecast.Quick, "normal": forecast.Normal, "thorough": forecast.Thorough}
	s := &forecast.Settings{Effort: efforts[c.effort], Level: c.level, Likelihood: c.likelihoods.last()}
	for _, text := range c.seasons {
		period, err := axis.ParseStep(text, in.time.isDate)
		if err != nil {
			return nil, usagef("--season: %w", err)
		}
		s.Seasons = append(s.Seasons, period.Size())
	}
	events, err := c.readEvents(cmd, in)
	if err != nil {
		return nil, err
	}
	national, err := c.nationalHolidays(in)
	if err != nil {
		return nil, err
	}
	s.Events = slices.Concat(events, national)
	return s, nil
}

// readEvents takes the times from the first column of the series' kind, and the
// names from the first other one, of text if there is any.
func (c *forecastCommand) readEvents(cmd *cobra.Command, in *collection) (events []forecast.Event, err error) {
	if c.events == "" {
		return nil, nil
	}
	flags := fileFlags{dateOrder: c.data.dateOrder, weeks: c.data.weeks, timeZone: c.data.timeZone} // the layout is the file's own
	t, err := flags.read(cmd, c.events, true)
	if err != nil {
		return nil, err
	}
	kind := map[bool]table.Kind{true: table.Date, false: table.Number}[in.time.isDate]
	when := slices.IndexFunc(t.Columns, func(column *table.Column) bool { return column.Kind == kind })
	if when < 0 || len(t.Columns) < 2 {
		return nil, fmt.Errorf("%s needs a column of names, and one of times like those of %s", t.Source, in.time.name)
	}
	times, others := t.Columns[when], slices.Delete(slices.Clone(t.Columns), when, when+1)
	names := others[max(0, slices.IndexFunc(others, func(column *table.Column) bool { return column.Kind == table.Text }))]
	if err := times.Check(); err != nil {
		return nil, err
	}
	for row := range t.Rows {
		e := forecast.Event{Name: strings.TrimSpace(names.Text(row)), Time: times.Value(row)}
		if e.Name == "" || math.IsNaN(e.Time) {
			return nil, fmt.Errorf("%s: line %d: an event needs a time and a name: fill them in, or remove the row", t.Source, t.Line(row))
		}
		events = append(events, e)
	}
	return events, nil
}

func (c *forecastCommand) nationalHolidays(in *collection) (events []forecast.Event, err error) {
	if c.holidays == "" {
		return nil, nil
	}
	country, err := holidays.Parse(c.holidays)
	if err != nil {
		return nil, usagef("--holidays: %w", err)
	}
	if !in.time.isDate {
		return nil, usagef("--holidays needs dates, and %s holds numbers: name a column of dates with --x", in.time.name)
	}
	times := mat.Col(nil, 0, in.x)
	first, last := floats.Min(times), floats.Max(times)
	for _, s := range in.series { // each reaches as far ahead as its longest step allows
		if sorted := slices.Sorted(slices.Values(s.Times)); len(sorted) > 1 {
			longest := floats.Max(floats.SubTo(make([]float64, len(sorted)-1), sorted[1:], sorted[:len(sorted)-1]))
			last = max(last, sorted[len(sorted)-1]+float64(c.ahead)*longest)
		}
	}
	const lastDay = 2932896 // of the year 9999
	for _, h := range country.Between(dates.Time(first).Year()-1, dates.Time(min(last, lastDay)).Year()+1) {
		events = append(events, forecast.Event{Name: h.Name, Time: h.Day})
	}
	return events, nil
}
