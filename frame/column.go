package frame

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// Kind is what a column holds. In a file, most of its cells decide that.
type Kind int

// The kinds of column.
const (
	Empty Kind = iota // no values at all
	Number
	Time
	String
)

// String returns "empty", "number", "date" or "text".
func (k Kind) String() string { return table.Kind(k).String() }

// Column is a name, and a value for each row.
type Column struct {
	name string
	kind Kind
	rows int

	stamp    func(row int) dates.Stamp // a number is one with no offset
	text     func(row int) string
	calendar dates.Calendar
	clock    gp.Warning // unless empty, why the times follow the clock that they do

	file   *table.Column // nil unless it was read
	origin []int         // each row's place in the file; nil if that is its own
}

// Numbers returns a column with a copy of the values. NaN is a missing value.
func Numbers(name string, values []float64) *Column {
	values = slices.Clone(values)
	return &Column{
		name: name, kind: Number, rows: len(values),
		stamp: func(row int) dates.Stamp { return dates.Stamp{Days: values[row]} },
		text:  func(row int) string { return table.FormatNumber(values[row]) },
	}
}

// Strings returns a column with a copy of the words. "" is a missing value, and so are NA and the like.
func Strings(name string, words []string) *Column {
	words = slices.Clone(words)
	return &Column{
		name: name, kind: String, rows: len(words),
		stamp: func(int) dates.Stamp { return dates.Stamp{Days: math.NaN()} },
		text:  func(row int) string { return words[row] },
	}
}

// Name returns the column's name.
func (c *Column) Name() string { return c.name }

// Kind returns what the column holds.
func (c *Column) Kind() Kind { return c.kind }

// Len returns the number of rows.
func (c *Column) Len() int { return c.rows }

// Renamed returns the column under another name.
func (c *Column) Renamed(name string) *Column {
	renamed := *c
	renamed.name = name
	return &renamed
}

// Check returns what keeps the column from being used as numbers or times: that it
// holds words, its first bad cell, or an ambiguity that the file does not settle.
func (c *Column) Check() error {
	switch {
	case c.file != nil:
		return c.file.Check()
	case c.kind == String:
		return fault.Errorf(gp.ErrData, "column %s holds words, and not numbers or times", safetext.Quote(c.name))
	}
	for row := range c.rows {
		if v := c.Value(row); math.IsInf(v, 0) {
			return fault.Errorf(gp.ErrData, "column %s is %v in row %d: correct it, or make it NaN", safetext.Quote(c.name), v, row)
		}
	}
	return nil
}

// Value returns a row's number, or its time in days since 1970 on the column's
// clock, or NaN if it has none. It has a meaning only if Check returns nil.
func (c *Column) Value(row int) float64 { return c.calendar.Clock.Local(c.stamp(row)) }

// Values returns the [Column.Value] of every row.
func (c *Column) Values() []float64 {
	values := make([]float64, c.rows)
	for row := range values {
		values[row] = c.Value(row)
	}
	return values
}

// Text returns a row's cell as it was written, or else as [Frame.WriteCSV] writes it.
func (c *Column) Text(row int) string { return c.text(row) }

// Words returns the cells of a column of any kind as the levels of a category,
// with "" for a missing value. "None" is not one here, as it often names a level.
func (c *Column) Words() []string {
	words := make([]string, c.rows)
	known := map[string]string{}
	for row := range words {
		text := c.text(row)
		word, seen := known[text]
		if !seen && !c.file.IsGap(text) {
			word = norm.NFC.String(width.Fold.String(strings.TrimFunc(text, unicode.IsControl)))
		}
		known[text], words[row] = word, word
	}
	return words
}

// Aside says why the column should be used only if it is named, or returns "".
func (c *Column) Aside() string {
	if c.file == nil {
		return ""
	}
	return c.file.Aside()
}

// Notes say how the values were read, where that took a decision.
func (c *Column) Notes() (notes []gp.Warning) {
	if c.file != nil {
		notes = slices.Clone(c.file.Notes)
	}
	if c.clock.Message != "" {
		notes = append(notes, fault.Warn(fault.Reading, "column %s: %v", safetext.Quote(c.name), c.clock))
	}
	return notes
}

// Warnings are the doubts about the values in a file, such as a −999 that may mark gaps.
// They are for a column that is used as an input, or else as a target.
func (c *Column) Warnings(asInput bool) []gp.Warning {
	if c.file == nil {
		return nil
	}
	return c.file.Warnings(asInput)
}

func (c *Column) pick(rows []int) *Column {
	picked := *c
	picked.rows, picked.origin = len(rows), rows
	picked.stamp = func(row int) dates.Stamp { return c.stamp(rows[row]) }
	picked.text = func(row int) string { return c.text(rows[row]) }
	if c.origin != nil {
		picked.origin = make([]int, len(rows))
		for i, row := range rows {
			picked.origin[i] = c.origin[row]
		}
	}
	return &picked
}
