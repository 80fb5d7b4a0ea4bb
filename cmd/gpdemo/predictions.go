package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/files/table"
)

// predictions is the table that predict and fit --residuals write.
type predictions struct {
	*gp.Marginals
	*points
	inputs  []column
	target  column
	level   float64
	samples *mat.Dense // nil if there are none
	extra   []givenColumn
	answers []answerColumn // follow the usual results
}

// givenColumn is a column that precedes the results. It writes its cell in a row,
// which holds the given point, or none (-1) where an input is missing.
type givenColumn struct {
	name  string
	write func(w *table.Writer, row, point int)
}

func (p predictions) given() []givenColumn {
	var columns []givenColumn
	for j, input := range p.inputs {
		var date func(point int) string
		if input.isDate {
			date = p.dateWriter(j, input.calendar)
		}
		columns = append(columns, givenColumn{input.name, func(w *table.Writer, row, point int) {
			switch {
			case point < 0 && input.isOutput:
				w.Text("")
			case point < 0, p.file != nil && input.isCategory && !input.isOutput:
				w.Text(p.chosen.X[j].Text(row))
			case input.isCategory:
				w.Text(input.level(p.x.At(point, j)))
			case input.isDate:
				w.Text(date(point))
			default:
				w.Number(p.x.At(point, j))
			}
		}})
	}
	if p.file == nil {
		return append(columns, p.extra...)
	}
	for _, c := range p.file.Columns {
		if !slices.Contains(p.chosen.X, c) {
			columns = append(columns, givenColumn{c.Name, func(w *table.Writer, row, _ int) {
				if (c == p.chosen.Y || c == p.chosen.Companion) && c.Kind == table.Number && !math.IsNaN(c.Value(row)) {
					w.Number(c.Value(row))
				} else {
					w.Text(c.Text(row))
				}
			}})
		}
	}
	return columns
}

func (p predictions) write(cmd *cobra.Command, out io.Writer) error {
	w, given, groups := table.NewWriter(out), p.given(), p.results()
	var results []string
	for _, group := range groups {
		results = append(results, group.names...)
	}
	for _, c := range given {
		if slices.Contains(results, c.name) {
			name := "given_" + c.name
			for slices.ContainsFunc(given, func(other givenColumn) bool { return other.name == name }) {
				name = "given_" + name
			}
			warn(cmd, fmt.Sprintf("a result is named %s too, so the data's column is written as %s", c.name, name))
			c.name = name
		}
		w.Text(c.name)
	}
	w.Text(results...)
	err := w.EndRow()

	rows := len(p.Mean)
	if p.file != nil {
		rows = p.file.Rows
	}
	for row, next := 0, 0; row < rows && err == nil; row++ {
		point := -1
		if p.file == nil || next < len(p.rows) && int(p.rows[next]) == row {
			point = next
			next++
		}
		for _, c := range given {
			c.write(w, row, point)
		}
		if point >= 0 {
			for _, group := range groups {
				group.write(w, point)
			}
		} else {
			w.Text(make([]string, len(results))...)
		}
		if point >= 0 && next < len(p.rows) && int(p.rows[next]) == row { // the same row, for its next output
			row--
		}
		if err = w.EndRow(); err == nil {
			err = cmd.Context().Err()
		}
	}
	if err != nil {
		return err
	}
	return w.Flush()
}
