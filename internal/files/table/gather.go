package table

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
)

// Values holds the rows that have a value in every column asked for.
type Values struct {
	X            []float64 // row by row
	Y, Companion []float64 // nil where the choice has no such column
	Rows         []int32   // the table's row for each of these
	Warnings     []string

	jumps jumps
}

// Line returns the line of the file that holds the i-th of these rows.
func (v *Values) Line(i int) int { return v.jumps.line(int(v.Rows[i])) }

// Gather copies out the chosen columns, and skips the rows with an empty cell in them.
func (t *Table) Gather(c *Choice) (*Values, error) {
	used := c.Used()
	v := &Values{Rows: make([]int32, 0, t.Rows), jumps: t.jumps}
	var skipped lineSet
	for row := range t.Rows {
		if slices.ContainsFunc(used, func(c *Column) bool { return math.IsNaN(c.Value(row)) }) {
			skipped.addLine(t.Line(row))
		} else {
			v.Rows = append(v.Rows, int32(row))
		}
	}
	if len(v.Rows) == 0 {
		return nil, badData("%s: no row has a value in each of %s: leave out the column with the gaps", t.Source, quoteAll(Names(used)))
	}
	if skipped.count > 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("%s: skipped %d of %d rows for an empty or missing value (%s)", t.Source, skipped.count, t.Rows, &skipped))
	}
	v.X = interleave(v.Rows, c.X...)
	if c.Y != nil {
		v.Y = interleave(v.Rows, c.Y)
	}
	if c.Companion != nil {
		v.Companion = interleave(v.Rows, c.Companion)
		if i := slices.IndexFunc(v.Companion, func(sd float64) bool { return sd < 0 }); i >= 0 {
			return nil, badData("%s: line %d, %s: a standard deviation or an exposure cannot be %v: correct it, or empty the cell to skip the row",
				t.Source, v.Line(i), c.Companion.label(), v.Companion[i])
		}
	}
	for j, column := range used {
		v.Warnings = append(v.Warnings, messages(column.Warnings(j < len(c.X)))...)
	}
	v.Warnings = append(v.Warnings, messages(t.Warnings())...)
	return v, nil
}

func interleave(rows []int32, columns ...*Column) []float64 {
	values := make([]float64, 0, len(rows)*len(columns))
	for _, row := range rows {
		for _, c := range columns {
			values = append(values, c.Value(int(row)))
		}
	}
	return values
}

// ReadFile reads the table in a file.
func ReadFile(ctx context.Context, path string, o Options) (*Table, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(ctx, f, path, o)
}

// NotesOn returns the table's notes, and those of the chosen columns.
func (t *Table) NotesOn(c *Choice) []string {
	notes := messages(t.Notes)
	for _, column := range c.Used() {
		notes = append(notes, messages(column.Notes)...)
		if column.ClockNote.Message != "" {
			notes = append(notes, column.label()+": "+column.ClockNote.Message)
		}
	}
	return notes
}

func messages(warnings []fault.Warning) (texts []string) {
	for _, w := range warnings {
		texts = append(texts, w.Message)
	}
	return texts
}
