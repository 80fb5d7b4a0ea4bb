package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/internal/fault"
)

// Spreadsheets write the first errors for a sum gone wrong, and the second for a result that is not there.
var (
	sheetFaults = strings.Fields(`#DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! #NA,`)
	sheetGaps   = strings.Fields(`#N/A #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY! #UNKNOWN! #EXTERNAL! #PYTHON! #TIMEOUT! #GETTING_DATA`)
	sheetErrors = slices.Concat(sheetFaults, sheetGaps)
)

func startsWithSheetError(text string) bool {
	return slices.ContainsFunc(sheetErrors, func(name string) bool { return strings.HasPrefix(text, name) })
}

func isMissing(field string) bool {
	if len(field) <= len("missing") {
		switch strings.ToLower(field) {
		case "", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "none", "nil",
			"missing", `\n`, "-", "--", "---", "?", ".", "..", "...":
			return true
		}
	}
	return slices.Contains(sheetGaps, field)
}

// parse returns a field's meaning. A marker that is a number matches however it is written.
func (f *form) parse(field string) cell {
	c := f.parseUnmarked(field)
	for _, marker := range f.Missing {
		m, isNumber := new(form).plainNumber(marker)
		if strings.EqualFold(marker, field) || isNumber && c.kind == Number && m.value() == c.value() {
			return cell{kind: Empty}
		}
	}
	return c
}

// parseAll appends the meaning of each field to cells.
func (f *form) parseAll(fields []string, cells []cell) []cell {
	for _, field := range fields {
		cells = append(cells, f.parse(field))
	}
	return cells
}

// isMarked reports whether the column holds values, but for one text.
func (c *Column) isMarked() bool {
	return c.markers > 0 && c.markers == c.kinds[Text].count && c.kinds[Number].count+c.kinds[Date].count > 0
}

func askMissing(marker string) error {
	return badData("if it marks a gap, use %v", fault.Use("Missing", marker))
}

// extreme describes the low end of a column, or with a sign of -1 its high end.
type extreme struct {
	value, next, far          float64 // times the sign: the lowest, the second lowest and the highest
	row, repeats, nextRepeats int
}

func (c *Column) extreme(sign float64) extreme {
	e := extreme{value: math.Inf(1), next: math.Inf(1), far: math.Inf(-1)}
	for row := range c.values.n {
		v := sign * *c.values.at(row)
		switch {
		case v < e.value:
			e = extreme{v, e.value, e.far, row, 1, e.repeats}
		case v == e.value:
			e.repeats++
		case v < e.next:
			e.next, e.nextRepeats = v, 1
		case v == e.next:
			e.nextRepeats++
		}
		if v > e.far {
			e.far = v
		}
	}
	return e
}

// placeholderWarning points out a lowest or highest value that is likely to mark gaps.
func (c *Column) placeholderWarning() fault.Warning {
	for _, sign := range []float64{1, -1} {
		e := c.extreme(sign)
		text, others := strconv.FormatFloat(sign*e.value, 'f', -1, 64), c.kinds[Number].count-e.repeats
		gap := (e.next - e.value) / (e.far - e.next) // in units of the others' range
		nines := others > 0 && strings.Count(text, "9") >= 2 && strings.Trim(text, "-0.9") == ""
		negative := sign > 0 && e.next >= e.value/2 && (e.repeats > 1 || e.value < -9)
		// Levels such as doses repeat too, but each as often as the next. Zero is an honest value.
		// A value in many rows is more often a level or a cap than a marker, so it must lie further out.
		lone := (gap > 3 || gap > 0.5 && 20*e.repeats < others) && e.repeats > max(2, e.nextRepeats) && others >= 8*e.nextRepeats
		repeated := e.value != 0 && e.repeats > 1 && (lone || gap > 30 && e.far > e.next && others >= 8)
		if repeated || nines && (negative || gap > 1 && others >= 8) {
			return fault.Warn(fault.Reading, "%s: line %d, %s: %s stands apart from all other values, and is used as a number (%d in all); %v",
				c.table.Source, c.table.Line(e.row), c.label(), text, e.repeats, askMissing(text))
		}
	}
	return fault.Warning{}
}
