package dates

import (
	"math"
	"strings"
)

// Order says which field of an all-numeric date such as 01/02/03 is which.
type Order string

// The orders. With Unknown, Parse gives the day-first and the month-first reading.
const (
	Unknown    Order = ""
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// FirstShortYear starts the century in which two-digit years are taken to lie.
const FirstShortYear = 1940

// Reading is what a text means as a date.
type Reading struct {
	// The days under each order, or NaN where it gives no date. They are equal
	// when the order does not matter.
	DayFirst, MonthFirst float64
	// ShortYear says that the year had two digits.
	ShortYear bool
	// NeedsOrder says that the year may come first too, as in 24-01-15, so that
	// only the user can tell.
	NeedsOrder bool
	// Doubt is a rarer meaning that only the text's whole column can show.
	Doubt Doubt
	// YearFirst is the days with the year first, if Doubt is MayStartWithYear.
	YearFirst float64
	// Offset is the one written, which has been taken off the days.
	Offset Offset
	// Week says that the text names a week.
	Week bool
}

// Doubt is another thing that a date's text may mean.
type Doubt uint8

// The doubts. The zero value is none.
const (
	MayStartWithYear Doubt = iota + 1 // 24/01/15
	MayLackYear                       // Jan-29
	MaySpanYears                      // 2008-09
)

// Parse reads a date with an optional time and zone. A week, a month or a
// quarter is its first day. A time with a zone is given in UTC.
func Parse(text string, order Order) (Reading, bool) {
	date, c, ok := cutTime(text)
	if !ok {
		return Reading{}, false
	}
	if r, ok := readWeekDate(date, c); ok {
		return r, true
	}
	var buffer [3]field
	f, ok := splitFields(date, buffer[:0])
	if !ok || len(f) < 2 {
		return Reading{}, false
	}
	var r Reading
	if len(f) == 2 {
		r = readMonth(f[0], f[1], date, c)
	} else {
		r = readDay(f[0], f[1], f[2], date, order, c)
	}
	r.Offset = c.offset
	return r, !math.IsNaN(r.DayFirst) || !math.IsNaN(r.MonthFirst)
}

var noDate = Reading{DayFirst: math.NaN(), MonthFirst: math.NaN()}

// field is a run of digits, or a month's or quarter's name (with no digits).
type field struct{ value, digits int }

func (f field) named() bool { return f.digits == 0 }
func (f field) small() bool { return f.digits == 1 || f.digits == 2 }

func on(year field, month, day int, c timeOfDay) Reading {
	y := year.value
	if year.digits == 2 {
		y = FirstShortYear + (y+100-FirstShortYear%100)%100
	} else if year.digits != 4 {
		return noDate
	}
	days := civil(y, month, day, c)
	return Reading{DayFirst: days, MonthFirst: days, ShortYear: year.digits == 2}
}

func readMonth(a, b field, date string, c timeOfDay) Reading {
	joined := strings.ContainsAny(date, "-/") // 2024.10 and "2024 10" are numbers
	switch {
	case a.digits == 4 && (b.named() || b.small() && (joined || strings.Contains(date, "M"))):
		r := on(a, b.value, 1, c)
		if joined && b.digits == 2 && b.value == (a.value+1)%100 {
			r.Doubt = MaySpanYears
		}
		return r
	case b.digits == 4 && (a.named() || a.small() && joined):
		return on(b, a.value, 1, c)
	case a.named() && joined: // Jan-49
		const leapYear = 2000
		r := on(b, a.value, 1, c)
		if isQuarter := date[0]|0x20 == 'q'; !isQuarter && !math.IsNaN(civil(leapYear, a.value, b.value, c)) {
			r.Doubt = MayLackYear
		}
		return r
	}
	return noDate
}

func readDay(a, b, z field, date string, order Order, c timeOfDay) Reading {
	switch {
	case a.named() && b.small():
		return on(z, a.value, b.value, c)
	case a.named() || z.named() || b.digits > 2:
		return noDate
	case !b.named() && strings.ContainsAny(date, " ,"):
		return noDate
	case z.small() && (a.digits == 4 || order == YearFirst):
		return on(a, b.value, z.value, c)
	case !a.small():
		return noDate
	case b.named() || order == DayFirst:
		return on(z, b.value, a.value, c)
	case order == MonthFirst:
		return on(z, a.value, b.value, c)
	}
	r := on(z, b.value, a.value, c)
	r.MonthFirst = on(z, a.value, b.value, c).MonthFirst
	if a.digits != 2 || z.digits != 2 {
		return r
	}
	yearFirst := on(a, b.value, z.value, c).DayFirst
	r.NeedsOrder = strings.Contains(date, "-")
	if r.NeedsOrder && math.IsNaN(r.DayFirst) {
		r.DayFirst = yearFirst
	}
	if !math.IsNaN(yearFirst) {
		r.Doubt, r.YearFirst = MayStartWithYear, yearFirst
	}
	return r
}

// splitFields appends the fields of date to f, up to its capacity.
func splitFields(date string, f []field) ([]field, bool) {
	if date == "" || !isDigit(date[0]) && !isLetter(date[0]) {
		return nil, false
	}
	for rest := date; rest != ""; rest = strings.TrimLeft(rest, "-/., ") {
		var next field
		if isDigit(rest[0]) {
			next.value, next.digits = leadingNumber(rest)
			rest = rest[next.digits:]
		} else {
			n := 0
			for n < len(rest) && isLetter(rest[n]) {
				n++
			}
			word := strings.ToLower(rest[:n])
			rest = rest[n:]
			switch {
			case word == "q" && rest != "" && rest[0] >= '1' && rest[0] <= '4':
				next.value, rest = 3*int(rest[0]-'1')+1, rest[1:]
			case isFiller(word, len(f)):
				continue
			default:
				next.value = nameIndex(word, months)
				if next.value == 0 {
					return nil, false
				}
			}
		}
		if len(f) == cap(f) {
			return nil, false
		}
		f = append(f, next)
	}
	return f, true
}

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// isFiller reports whether word, after that many fields, adds nothing to a date.
func isFiller(word string, after int) bool {
	switch word {
	case "st", "nd", "rd", "th", "of", "m":
		return after > 0
	}
	return after == 0 && nameIndex(word, weekdays) > 0
}

// nameIndex returns the place, from 1, of the name that word abbreviates, or 0.
func nameIndex(word string, names []string) int {
	for i, name := range names {
		if len(word) >= 3 && strings.HasPrefix(name, word) {
			return i + 1
		}
	}
	return 0
}

// leadingNumber reads up to nine digits.
func leadingNumber(s string) (value, digits int) {
	for digits < len(s) && digits < 9 && isDigit(s[digits]) {
		value = 10*value + int(s[digits]-'0')
		digits++
	}
	return value, digits
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
