package table

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// settle gives each column a name, its kind, its fault if it has one, and its notation.
func (t *Table) settle() {
	f, shown := t.form, &t.notations
	for j, c := range t.Columns {
		c.position, c.Name = j+1, cmp.Or(c.Name, fmt.Sprintf("column%d", j+1))
		var counts [Text + 1]int
		for kind, e := range c.kinds {
			counts[kind] = e.count
		}
		c.Kind = majority(counts)
		if c.findFault(); c.fault == nil {
			for i, e := range c.only {
				shown[c.Kind][i] = shown[c.Kind][i] || e.count > 0
			}
		}
	}
	for _, c := range t.Columns {
		if c.fault == nil && c.ambiguous.count > 0 {
			f.settleNotation(c, shown[c.Kind])
		}
		c.secondReadings = chunks[secondReading]{}
		if c.clockOf != nil {
			c.clockOf.note("took the time of day from %s", c.label())
		} else if c.Kind == Text {
			c.findMeasures()
			continue
		}
		if c.fault != nil {
			continue
		}
		if c.unit != "" {
			c.note("dropped the sign %s and kept the numbers as written", c.unit)
		} else if c.Kind == Number {
			c.findNumberedDates(f)
		}
		if c.weeks > 0 && c.weeks == c.kinds[Date].count {
			c.Calendar.Weeks = dates.WeekFormOf(c.kinds[Date].text)
		}
		if c.Kind == Date && (c.offsets.n > 0 || f.Zone != nil) {
			c.Calendar.Clock, c.ClockNote = dates.Follow(c.stamps(), f.Zone)
		}
		if c.footnoted.count > 0 {
			c.note("dropped footnote marks, as from %s on line %d", safetext.Quote(c.footnoted.text), t.Line(c.footnoted.row))
		}
		if c.shortYears {
			c.note("read two-digit years as %d to %d", dates.FirstShortYear, dates.FirstShortYear+99)
		}
	}
}

func (c *Column) note(format string, args ...any) {
	c.Notes = append(c.Notes, fault.Warn(fault.Reading, "%s: %v", c.label(), fault.Warn(fault.Reading, format, args...)))
}

func (c *Column) findFault() {
	remedy := badData("correct it, or empty the cell")
	stray, other := c.kinds[Text], c.kinds[Date]
	if c.Kind == Date {
		other = c.kinds[Number]
	}
	if other.count > 0 && (stray.count == 0 || other.row < stray.row) {
		stray = other
	}
	if stray == c.kinds[Text] && c.isMarked() {
		remedy = badData("correct it or, %v", askMissing(stray.text))
	}
	switch doubt := c.doubts.Problem(c.kinds[Date].count); {
	case c.Kind == Empty:
		c.fault = badData("%s has no values", c.label())
	case c.uncalculated.count > 0:
		c.failAt(c.uncalculated, "is a formula that was never calculated: open the workbook in a spreadsheet program, calculate it and save it")
	case c.Kind == Text && c.isMarked():
		c.failAt(c.kinds[Text], "is not a number: %v", askMissing(c.kinds[Text].text))
	case c.Kind == Text:
		c.failAt(c.kinds[Text], "is not a number or a date")
	case stray.count > 0:
		c.failAt(stray, "is not a %v: %v", c.Kind, remedy)
	case c.needsOrder.count > 0:
		c.failAt(c.needsOrder, "%v", dates.ErrOrder)
	case doubt != nil:
		c.failAt(c.kinds[Date], "%v", doubt)
	case c.only[0].count > 0 && c.only[1].count > 0:
		c.failAsUnlike(c.only[0], c.only[1], "is not in the same notation as")
	case c.unlikeUnit.count > 0:
		c.failAsUnlike(c.withUnit, c.unlikeUnit, "is not in the same unit as")
	}
}

// failAsUnlike blames the rarer of two sorts of cell.
func (c *Column) failAsUnlike(common, rare example, problem string) {
	if rare.count > common.count || rare.count == common.count && rare.row < common.row {
		common, rare = rare, common
	}
	c.failAt(rare, "%s %s on line %d: write the whole column one way", problem, safetext.Quote(common.text), c.table.Line(common.row))
}

// settleNotation decides a column's ambiguous cells by its other cells, or else
// by the notations shown in the rest of the file.
func (f form) settleNotation(c *Column, shown [2]bool) {
	if own := [2]bool{c.only[0].count > 0, c.only[1].count > 0}; own[0] || own[1] {
		shown = own
	}
	// Points are decimal unless something hints otherwise: semicolons, which go
	// with decimal commas, or 950 beside 1.050.
	pointed := c.Kind == Number && strings.Contains(c.ambiguous.text, ".")
	if pointed && !shown[decimalComma] && f.Delimiter != ';' && !c.hundreds {
		return
	}
	switch {
	case shown[0] == shown[1] && c.Kind == Date:
		c.failAt(c.ambiguous, "may have the day or the month first: say which with %v or %v", fault.Use("DateOrder", "dmy"), fault.Use("DateOrder", "mdy"))
	case shown[0] == shown[1]:
		c.failAt(c.ambiguous, "may have a decimal mark or a thousands separator: name the decimal mark with %v or %v",
			fault.Use("Decimal", "point"), fault.Use("Decimal", "comma"))
	case shown[1]:
		for i := range c.secondReadings.n {
			r := c.secondReadings.at(i)
			*c.values.at(r.row) = r.value
		}
	}
	if c.fault == nil && c.Kind == Number && pointed == shown[decimalComma] {
		c.note("read %s as %v (%v overrides)", safetext.Quote(c.ambiguous.text), c.Value(c.ambiguous.row), fault.Use("Decimal", ""))
	}
}
