package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/forecast"
	"example.com/covary/internal/files/panel"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// collection is the series of a file.
type collection struct {
	*dataset // of the time and the target
	time     column
	by       []string
	series   []keyedSeries
}

// keyedSeries is a series with its values in the --by columns.
type keyedSeries struct {
	forecast.Series
	key  []string
	name string // such as "shop north"; empty without --by
}

func (c *forecastCommand) load(cmd *cobra.Command, path string) (*collection, error) {
	t, err := c.data.read(cmd, path, true)
	if err != nil {
		return nil, err
	}
	by, err := t.FindAll(c.by...)
	if err != nil {
		return nil, fmt.Errorf("--by: %w", err)
	}
	regressors, err := t.FindAll(c.regressors...)
	if err != nil {
		return nil, fmt.Errorf("--regressors: %w", err)
	}
	for _, r := range regressors {
		if err := r.Check(); err != nil {
			return nil, err
		}
	}
	chosen, err := c.choose(t, slices.Concat(by, regressors))
	if err != nil {
		return nil, err
	}
	d, err := newDataset(t, chosen)
	if err != nil {
		return nil, err
	}
	in := &collection{dataset: d, time: d.inputs[0], by: table.Names(by)}
	rows := in.usableRows(t, chosen, regressors)
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: no row has a time, a target and every regressor: leave out the column with the gaps", t.Source)
	}
	others := slices.DeleteFunc(slices.Clone(t.Columns), func(column *table.Column) bool {
		return slices.Contains(slices.Concat(chosen.Used(), by), column)
	})
	if keys := panel.Keys(rows, chosen.X[0], by, others); keys != nil {
		names := columnList(keys)
		return nil, fmt.Errorf("%s holds several series, one for each %s: add --by %s", t.Source, safetext.Quote(names), names)
	}
	labels := d.data().Labels
	for _, g := range panel.Split(rows, by) {
		s := keyedSeries{key: g.Key, name: seriesName(in.by, g.Key)}
		s.Series = forecast.Series{Times: columnRows(chosen.X[0], g.Rows), Dates: in.time.isDate, Values: columnRows(chosen.Y, g.Rows), Labels: labels}
		for _, r := range regressors {
			s.Regressors = append(s.Regressors, forecast.Regressor{Name: r.Name, Values: columnRows(r, g.Rows)})
		}
		in.series = append(in.series, s)
	}
	return in, nil
}

// choose picks the time and the target from the columns that have no role yet.
func (c *forecastCommand) choose(t *table.Table, taken []*table.Column) (*table.Choice, error) {
	// Positions count the whole table's columns, so they become names first.
	x, err := t.FindAll(c.data.roles.X...)
	if err != nil {
		return nil, err
	}
	if len(x) > 1 {
		return nil, usagef("--x names the one column of times: name other inputs with --regressors")
	}
	roles, named := table.Roles{X: table.Names(x)}, slices.Concat(taken, x)
	if c.data.roles.Y != "" {
		y, err := t.Find(c.data.roles.Y)
		if err != nil {
			return nil, err
		}
		roles.Y, named = y.Name, append(named, y)
	}
	for i, column := range named {
		if slices.Contains(named[:i], column) {
			return nil, usagef("%s is named twice: give each column one role", safetext.Quote(column.Name))
		}
	}
	rest := *t
	rest.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(column *table.Column) bool { return slices.Contains(taken, column) })
	chosen, err := rest.Choose(roles)
	if err != nil {
		return nil, err
	}
	time := panel.Time(chosen.X, t.Rows)
	if time == nil {
		return nil, fmt.Errorf("%s has no column of dates, or of numbers in order: name the times with --x", t.Source)
	}
	if err := time.Check(); err != nil {
		return nil, err
	}
	for _, column := range chosen.X {
		if column != time {
			chosen.LeftOut = append(chosen.LeftOut, table.LeftOut{Name: column.Name, Reason: "not in --regressors"})
		}
	}
	chosen.X = []*table.Column{time}
	return chosen, nil
}

// usableRows returns those that have a time and, if they have a target, their regressors.
func (in *collection) usableRows(t *table.Table, chosen *table.Choice, regressors []*table.Column) (rows []int) {
	var skipped []int
	for _, row := range panel.Timed(chosen.X[0], t.Rows) {
		lacks := func(c *table.Column) bool { return math.IsNaN(c.Value(row)) }
		if !lacks(chosen.Y) && slices.ContainsFunc(regressors, lacks) {
			skipped = append(skipped, row)
		} else {
			rows = append(rows, row)
		}
	}
	if len(regressors) > 0 { // rows without a target are the future, and not skipped
		in.warnings = slices.Clone(chosen.Warnings)
	}
	if len(skipped) > 0 {
		in.warnings = append(in.warnings, fmt.Sprintf("%s: skipped %s for an empty regressor, the first on line %d", t.Source, count(len(skipped), "row"), t.Line(skipped[0])))
	}
	return rows
}

func columnRows(c *table.Column, rows []int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = c.Value(row)
	}
	return values
}

func seriesName(by, key []string) string {
	parts := make([]string, len(by))
	for j := range by {
		parts[j] = by[j] + " " + safetext.Shorten(key[j], 60)
	}
	return strings.Join(parts, ", ")
}
