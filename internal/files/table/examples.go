package table

import (
	"math"
	"strings"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/xlsx"
)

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
