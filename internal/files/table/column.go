package table

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Column is one column of a table.
type Column struct {
	Name  string
	Kind  Kind
	Notes []fault.Warning // how its values were read, where that took a decision

	// Calendar says what the values of a column of dates mean, and ClockNote why.
	Calendar  dates.Calendar
	ClockNote fault.Warning

	table          *Table
	position       int // from 1
	values         chunks[float64]
	secondReadings chunks[secondReading]
	offsets        chunks[dates.Offset] // up to the last row that has one
	text           chunks[string]
	fault          error
	hidden         bool    // in its workbook
	clockOf        *Column // the column of dates to which this one adds the time of day

	blanks, weeks           int
	kinds                   [Text + 1]example
	only                    [2]example // cells that make sense in only that notation
	ambiguous               example    // cells that the notations read differently
	needsOrder              example
	uncalculated, footnoted example
	truths, markers         int // the cells that are TRUE or FALSE, and those that equal the first text
	doubts                  dates.Doubts
	shortYears              bool
	hundreds                bool // some cell is a whole number of three digits

	unit       string  // of the first number
	withUnit   example // numbers with that unit, or like it without one
	unlikeUnit example
}

// secondReading is an ambiguous cell's value in the second notation.
type secondReading struct {
	row   int
	value float64
}

// Check returns what keeps the column from being used as numbers or dates: its
// first bad cell, or an ambiguity that the file does not settle.
func (c *Column) Check() error {
	if c.fault == nil {
		return nil
	}
	return badData("%s: %v", c.table.Source, c.fault)
}

// Value returns a row's number, or its date in days since 1970 on its clock, or NaN if
// the cell is empty. It has a meaning only if Check returns nil.
func (c *Column) Value(row int) float64 {
	if row < c.offsets.n {
		return c.Calendar.Clock.Local(c.Stamp(row))
	}
	return *c.values.at(row)
}

// Stamp returns a row's value with the offset that the file gives it.
func (c *Column) Stamp(row int) dates.Stamp {
	if row < c.offsets.n {
		return dates.Stamp{Days: *c.values.at(row), Offset: *c.offsets.at(row)}
	}
	return dates.Stamp{Days: *c.values.at(row)}
}

func (c *Column) stamps() []dates.Stamp {
	stamps := make([]dates.Stamp, c.values.n)
	for row := range stamps {
		stamps[row] = c.Stamp(row)
	}
	return stamps
}

// Len returns the number of rows.
func (c *Column) Len() int { return c.values.n }

// Text returns a row's cell as written or, if that was not kept, its value.
func (c *Column) Text(row int) string {
	if row < c.text.n {
		return *c.text.at(row)
	}
	value := *c.values.at(row)
	if c.Kind == Date && !math.IsNaN(value) {
		return dates.Format(value)
	}
	return FormatNumber(value)
}

// IsGap reports whether a word marks a missing value. "None" does not, as it often
// names a level. A nil column has the usual markers.
func (c *Column) IsGap(word string) bool {
	f := new(form)
	if c != nil {
		f = &c.table.form
	}
	return f.parse(strings.TrimSpace(word)).kind == Empty && !strings.EqualFold(word, "none")
}

// Aside says why the column should be used only if it is named, or returns "".
func (c *Column) Aside() string {
	switch {
	case c.hidden:
		return "hidden"
	case c.clockOf != nil:
		return "joined to its date"
	case c.position == 1 && c.Name == "column1" && c.table.Named && len(c.table.Columns) > 2 && c.isIndex():
		return "row index" // pandas gives it no name, and keeps it when rows are shuffled
	case c.truths > 0 && c.position > 2 && !slices.ContainsFunc(c.table.Columns[c.position:], (*Column).isData):
		return "TRUE and FALSE after the data"
	}
	return ""
}

// isIndex reports whether the column is whole numbers, not all of them as large as years.
func (c *Column) isIndex() bool {
	return c.Kind == Number && c.firstUnlike(func(v float64) (float64, bool) { return v, v == math.Floor(v) }) < 0 && c.extreme(1).value < 1000
}

func (c *Column) isData() bool { return c.Kind.isValue() && c.truths == 0 && !c.hidden }

// Warnings returns the doubts about the values of an input or a target, or about text that is left out.
func (c *Column) Warnings(asInput bool) (warnings []fault.Warning) {
	if c.Kind == Number {
		warnings = append(warnings, c.placeholderWarning())
	}
	if asInput {
		warnings = append(warnings, c.numberedDatesWarning())
	}
	if c.Kind == Text {
		warnings = append(warnings, c.unitsWarning())
	}
	return slices.DeleteFunc(warnings, func(w fault.Warning) bool { return w.Message == "" })
}

// label names the column in a message.
func (c *Column) label() string { return "column " + safetext.Quote(c.Name) }

// failAt records a fault in a cell.
func (c *Column) failAt(e example, problem string, args ...any) {
	c.fault = badData("line %d, %s: %s %v", c.table.Line(e.row), c.label(), safetext.Quote(e.text), badData(problem, args...))
}
