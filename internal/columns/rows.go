package columns

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Complete checks some columns of numbers or times, and returns the rows that have a
// value in each. It warns of the rows that it skips.
func Complete(f *frame.Frame, used ...*frame.Column) (rows []int, warnings []gp.Warning, err error) {
	for _, c := range used {
		if err := c.Check(); err != nil {
			return nil, nil, err
		}
	}
	var skipped []int
	rows = make([]int, 0, f.Len())
	for row := range f.Len() {
		if slices.ContainsFunc(used, func(c *frame.Column) bool { return math.IsNaN(c.Value(row)) }) {
			skipped = append(skipped, row)
		} else {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return nil, nil, noRows(f, used)
	}
	if len(skipped) > 0 {
		warnings = append(warnings, fault.Warn(fault.Reading, "%s: skipped %d of %d rows for an empty or missing value (%s)",
			f.Source(), len(skipped), f.Len(), Places(f, skipped)))
	}
	return rows, warnings, nil
}

// noRows names the column with the most gaps.
func noRows(f *frame.Frame, used []*frame.Column) error {
	if f.Len() == 0 {
		return fault.Errorf(gp.ErrData, "%s has no rows", f.Source())
	}
	filled := func(c *frame.Column) int { return len(slices.DeleteFunc(c.Values(), math.IsNaN)) }
	worst := slices.MinFunc(used, func(a, b *frame.Column) int { return filled(a) - filled(b) })
	return fault.Errorf(gp.ErrData, "%s: no row has a value in each of %s: fill in or leave out %s, which has only %s",
		f.Source(), safetext.QuoteAll(frame.Names(used)), safetext.Quote(worst.Name()), safetext.Count(filled(worst), "value"))
}

// Places names some rows of f: "line 3", "lines 1-40" or "lines 2, 5, 7, 8, 11 and 3 more".
func Places(f *frame.Frame, rows []int) string {
	noun, _, _ := strings.Cut(f.Place(rows[0]), " ")
	lines := make([]int, len(rows))
	for i, row := range rows {
		lines[i] = f.Line(row)
	}
	return safetext.Numbered(noun, lines)
}

// At returns the values of c in the given rows. A nil column has NaN in each.
func At(c *frame.Column, rows []int) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, len(rows))
	for i := 0; c != nil && i < len(rows); i++ {
		values[i] = c.Value(rows[i])
	}
	return values
}

// Doubts returns the warnings about the values of the inputs and the other columns that are used, and about the file.
func Doubts(f *frame.Frame, inputs []*frame.Column, others ...*frame.Column) (warnings []gp.Warning) {
	for j, c := range slices.Concat(inputs, others) {
		if c != nil && c.Kind() != frame.String {
			warnings = append(warnings, c.Warnings(j < len(inputs))...)
		}
	}
	return append(warnings, f.Warnings()...)
}

// Beside returns the frame of some given columns followed by results. A given
// column whose name is taken gets "given_" in front, and a warning says so.
func Beside(given, results []*frame.Column) (*frame.Frame, []gp.Warning, error) {
	var warnings []gp.Warning
	given = slices.Clone(given)
	for j, c := range given {
		if !slices.Contains(frame.Names(results), c.Name()) {
			continue
		}
		name := "given_" + c.Name()
		for slices.Contains(frame.Names(given), name) {
			name = "given_" + name
		}
		warnings = append(warnings, fault.Warn(fault.Reading, "a result is named %s too, so the data's column is written as %s", c.Name(), name))
		given[j] = c.Renamed(name)
	}
	f, err := frame.New(slices.Concat(given, results)...)
	return f, warnings, err
}
