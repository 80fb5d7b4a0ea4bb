package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

var (
	measure  = regexp.MustCompile(`^([-+−<>≤≥]?[.,]?\d(?:[\d.,' ]*\d)?)( ?)([^\d\s[:punct:]]\S{0,15})$`)
	duration = regexp.MustCompile(`^(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$`)
)

// cutMeasure splits a cell such as 5 mg. Letters right after a number must be a known unit, as 1Fam and 2nd are names.
func cutMeasure(field string) (number, unit string) {
	m := measure.FindStringSubmatch(field)
	if m == nil || m[2] == "" && !slices.Contains(unitNames, strings.ToLower(m[3])) && !strings.ContainsAny(m[3], unitSigns) {
		return "", ""
	}
	return m[1], m[3]
}

// inDays spells a time of day or a duration, such as 1:05 PM or 36:15:00, as a number of days, or returns "".
func (f *form) inDays(field string) string {
	days := 0.0
	if m := duration.FindStringSubmatch(field); m != nil {
		for i, perDay := range []float64{24, 24 * 60, 24 * 60 * 60} {
			part, _ := strconv.ParseFloat(m[i+1], 64) // absent seconds are 0
			days += part / perDay
		}
	} else if r, ok := dates.Parse("1970-01-01 "+field, dates.Unknown); ok && strings.Contains(field, ":") && !r.Offset.Known {
		days = r.DayFirst
	} else {
		return ""
	}
	return strings.Replace(strconv.FormatFloat(days, 'e', 17, 64), ".", string(cmp.Or(f.Decimal, '.')), 1)
}

// findMeasures makes numbers of a column of text that is all times, or all in one unit.
func (c *Column) findMeasures() {
	first := c.kinds[Text].text
	if _, unit := cutMeasure(first); unit != "" {
		c.readAsNumbers("dropped the unit "+unit, func(field string) string {
			if number, own := cutMeasure(field); own == unit {
				return number
			}
			return ""
		})
	} else {
		c.readAsNumbers("read times such as "+first+" as hours and minutes, and counts them in days", c.table.form.inDays)
	}
}

// readAsNumbers replaces the column's values, if toNumber returns something for each cell that is not missing.
func (c *Column) readAsNumbers(note string, toNumber func(field string) string) {
	var cells []string
	for row := range c.Len() {
		field := c.Text(row)
		if number := toNumber(field); number != "" {
			field = number
		} else if parsed := c.table.form.parse(field); parsed.kind != Empty && parsed.value() != 0 || parsed.kind == Text {
			return
		}
		cells = append(cells, field)
	}
	t := *c.table
	numbers := t.parseColumn(c.Name, func(row int) string { return cells[row] })
	if numbers.Kind == Number {
		numbers.table, numbers.position, numbers.text, numbers.hidden = c.table, c.position, c.text, c.hidden
		*c = *numbers
		c.note("%s", note)
	}
}

// unitsWarning points out a column of text that is nearly all numbers with units.
func (c *Column) unitsWarning() fault.Warning {
	var measures example
	for row := range c.Len() {
		if _, unit := cutMeasure(c.Text(row)); unit != "" {
			measures.add(row, c.Text(row))
		}
	}
	if 5*measures.count < 4*c.kinds[Text].count {
		return fault.Warning{}
	}
	return fault.Warn(fault.Reading, "%s: %s is text, but %s looks like a number with a unit: to use its numbers, write all in one unit",
		c.table.Source, c.label(), safetext.Quote(measures.text))
}
