package table

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/xlsx"
)

// Column is one column of a table.
type Column struct {
	Name   string
	Kind   Kind
	Notes  []fault.Warning // how its values were read, where that took a decision
	Levels []string        // of a Category, by code

	// Calendar says what the values of a column of dates mean, and ClockNote why.
	// A caller may put the column on another clock.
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

// example counts the cells of some sort, and keeps the first.
type example struct {
	count, row int
	text       string
}

func (e *example) add(row int, text string) {
	if e.count++; e.count == 1 {
		e.row, e.text = row, text
	}
}

// addText appends a cell that is not yet parsed.
func (c *Column) addText(field string) {
	field = strings.TrimSpace(field)
	parsed := c.table.form.parse(field)
	c.add(field, &parsed)
}

func (c *Column) add(field string, v *cell) {
	row := c.Len()
	if c.table.form.KeepText || v.kind == Text || c.kinds[Text].count > 0 {
		for c.text.n < row {
			c.text.add(c.Text(c.text.n))
		}
		c.text.add(field)
	}
	if field == "" {
		c.blanks++
	}
	c.kinds[v.kind].add(row, field)
	switch {
	case v.kind == Text && field == c.kinds[Text].text:
		c.markers++
	case v.kind != Number || isDigit(field[len(field)-1]):
	case field == xlsx.Uncalculated:
		c.uncalculated.add(row, field)
	case field == "TRUE" || field == "FALSE":
		c.truths++
	case strings.TrimRight(field, footnotes) != field:
		c.footnoted.add(row, field)
	}
	if v.kind.isValue() {
		c.addValue(row, field, v)
	} else {
		c.values.add(math.NaN())
	}
}

func (c *Column) addValue(row int, field string, v *cell) {
	value, second := v.readings[0], v.readings[1]
	switch {
	case value == second:
		c.hundreds = c.hundreds || math.Abs(value) >= 100 && math.Abs(value) < 1000
	case math.IsNaN(second):
		c.only[0].add(row, field)
	case math.IsNaN(value):
		c.only[1].add(row, field)
		value = second
	default:
		c.ambiguous.add(row, field)
		if c.only[0].count == 0 {
			c.secondReadings.add(secondReading{row, second})
		}
	}
	c.values.add(value)
	if v.date.NeedsOrder {
		c.needsOrder.add(row, field)
	}
	if v.date.Doubt != 0 {
		c.doubts.Add(v.date, value)
	}
	for v.date.Offset.Known && c.offsets.n <= row {
		c.offsets.add(dates.Offset{Seconds: v.date.Offset.Seconds, Known: c.offsets.n == row})
	}
	if v.date.Week {
		c.weeks++
	}
	c.shortYears = c.shortYears || v.date.ShortYear
	switch {
	case v.kind == Date || value == 0 && v.unit == "": // zero is the same in any unit
	case c.withUnit.count == 0 || v.unit == c.unit:
		c.unit = v.unit
		c.withUnit.add(row, field)
	default:
		c.unlikeUnit.add(row, field)
	}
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

// Stamps returns the dates with the offsets that the file gives them.
func (c *Column) Stamps() []dates.Stamp {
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
	case c.truths > 0 && c.position > 2 && !slices.ContainsFunc(c.table.Columns[c.position:], (*Column).isData):
		return "TRUE and FALSE after the data"
	}
	return ""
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

// Words returns the cells, with "" for a missing value.
func (c *Column) Words() []string {
	words := make([]string, c.Len())
	for row := range words {
		if word := c.Text(row); !c.IsGap(word) {
			words[row] = word
		}
	}
	return words
}

// SetCodes makes the column a category with a code, or NaN, for each row.
func (c *Column) SetCodes(codes []float64, levels []string) {
	*c = Column{Name: c.Name, Kind: Category, Levels: levels, table: c.table, position: c.position, text: c.text}
	for _, code := range codes {
		c.values.add(code)
	}
}

// label names the column in a message.
func (c *Column) label() string { return "column " + safetext.Quote(c.Name) }

// failAt records a fault in a cell.
func (c *Column) failAt(e example, problem string, args ...any) {
	c.fault = badData("line %d, %s: %s %v", c.table.Line(e.row), c.label(), safetext.Quote(e.text), badData(problem, args...))
}

const chunkSize = 1 << 14

// chunks is a list that grows without copying, so that a long column never
// needs twice its size.
type chunks[T any] struct {
	parts [][]T
	n     int
}

func (c *chunks[T]) add(v T) {
	if c.n%chunkSize == 0 {
		c.parts = append(c.parts, make([]T, 0, min(c.n, chunkSize)))
	}
	last := &c.parts[len(c.parts)-1]
	*last = append(*last, v)
	c.n++
}

func (c *chunks[T]) at(i int) *T { return &c.parts[i/chunkSize][i%chunkSize] }
