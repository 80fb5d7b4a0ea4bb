package table

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/xlsx"
)

// Kind is what a cell or a column holds.
type Kind int

// The kinds. Empty covers NA and the other spellings of a missing value.
const (
	Empty Kind = iota
	Number
	Date
	Text
)

func (k Kind) String() string { return [...]string{"empty", "number", "date", "text"}[k] }

func (k Kind) isValue() bool { return k == Number || k == Date }

// Numbers and dates each have two notations: the decimal point (0) and the
// decimal comma (1), and day first (0) and month first (1).
const decimalComma = 1

// cell is a field's meaning.
type cell struct {
	kind     Kind
	readings [2]float64 // under each notation; NaN where it has none
	unit     string     // a percent or currency sign
	date     dates.Reading
}

// value returns the first reading that there is.
func (c cell) value() float64 {
	if math.IsNaN(c.readings[0]) {
		return c.readings[1]
	}
	return c.readings[0]
}

// sheetWords count as numbers in a workbook. The last is a fault in a column that is used.
var sheetWords = map[string]float64{"FALSE": 0, "TRUE": 1, xlsx.Uncalculated: 0}

// form is everything that decides how fields are read.
type form struct {
	Options
	typed  bool // the fields come from a workbook or Parquet, where 1.234 is never a thousand
	epoch  dates.Epoch
	hidden map[int]bool // a workbook's columns, from 0
}

func (f *form) spaced() bool { return f.Delimiter == spaces || f.Delimiter == wideSpaces }

func (f *form) parseUnmarked(field string) cell {
	if c, ok := f.plainNumber(field); ok {
		return c
	}
	if f.typed && strings.HasSuffix(field, "%") {
		if c, ok := f.plainNumber(field[:len(field)-1]); ok {
			c.unit = "%"
			return c
		}
	}
	if v, ok := sheetWords[field]; ok && f.typed {
		return cell{kind: Number, readings: [2]float64{v, v}}
	}
	if len(field) > 100 {
		return cell{kind: Text}
	}
	field = normalize(field)
	if isMissing(field) {
		return cell{kind: Empty}
	}
	if !strings.ContainsAny(field, "0123456789") {
		return cell{kind: Text}
	}
	if f.Weeks {
		field = dates.MarkWeek(field)
	}
	if r, ok := dates.Parse(field, f.DateOrder); ok {
		return cell{kind: Date, readings: [2]float64{r.DayFirst, r.MonthFirst}, date: r}
	}
	if c := f.formattedNumber(field); !math.IsNaN(c.value()) {
		return c
	}
	return cell{kind: Text}
}

// normalize replaces typographic signs, spaces and digits by their ASCII twins.
func normalize(field string) string {
	if utf8.RuneCountInString(field) == len(field) {
		return field
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case r == '’':
			return '\''
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r): // zero-width spaces, direction marks
			return -1
		}
		return r
	}, width.Fold.String(field)))
}

// LooksMangled reports whether a text field was probably meant as a value.
func LooksMangled(field string) bool {
	rest := strings.TrimLeft(field, "+-.<>~= ")
	return rest != "" && (isDigit(rest[0]) || startsWithSheetError(rest) ||
		strings.EqualFold(rest, "inf") || strings.EqualFold(rest, "infinity"))
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
