package table

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainNumber is the fast path, for numbers as programs write them.
func (f *form) plainNumber(field string) (cell, bool) {
	point := -1
	for i := range len(field) {
		switch c := field[i]; {
		case isDigit(c), c == 'e', c == 'E':
		case c == '.':
			point = i
		case c != '-' && c != '+', i > 0 && isDigit(field[i-1]):
			return cell{}, false
		}
	}
	if field == "" || point >= 0 && f.Decimal == ',' && !f.typed {
		return cell{}, false
	}
	v, err := strconv.ParseFloat(field, 64)
	if err != nil {
		return cell{}, false
	}
	c := cell{kind: Number, readings: [2]float64{v, v}}
	if point >= 0 && f.Decimal == 0 {
		c.readings[decimalComma] = math.NaN()
		if !f.typed && point <= 4 && len(field) == point+4 {
			c.readings[decimalComma] = math.Copysign(unsigned(strings.TrimLeft(field, "+-"), ',', '.'), v)
		}
	}
	return c, true
}

// footnotes are the marks that may follow a number, as on one that is an estimate.
const footnotes = "*#†‡"

// formattedNumber reads numbers as people write them: -$1,234.50, (12,5 %), 7-.
func (f *form) formattedNumber(field string) cell {
	c := cell{kind: Number}
	field, c.unit = cutUnit(strings.TrimRight(field, footnotes))
	sign := 1.0
	switch {
	case strings.HasPrefix(field, "(") && strings.HasSuffix(field, ")"):
		sign, field = -1, field[1:len(field)-1]
	case strings.HasPrefix(field, "-"):
		sign, field = -1, field[1:]
	case strings.HasSuffix(field, "-"):
		sign, field = -1, field[:len(field)-1]
	default:
		field = strings.TrimPrefix(field, "+")
	}
	if field = strings.TrimSpace(field); c.unit == "" {
		field, c.unit = cutUnit(field)
	}
	point, comma := sign*unsigned(field, '.', ','), sign*unsigned(field, ',', '.')
	switch f.Decimal {
	case '.':
		comma = point
	case ',':
		point = comma
	}
	c.readings = [2]float64{point, comma}
	return c
}

// cutUnit removes a percent or currency sign from either end.
func cutUnit(field string) (rest, unit string) {
	isUnit := func(r rune) bool { return r == '%' || r == '‰' || unicode.Is(unicode.Sc, r) }
	if r, n := utf8.DecodeRuneInString(field); isUnit(r) {
		return strings.TrimSpace(field[n:]), field[:n]
	}
	if r, n := utf8.DecodeLastRuneInString(field); isUnit(r) {
		return strings.TrimSpace(field[:len(field)-n]), field[len(field)-n:]
	}
	return field, ""
}

// unsigned reads a number with that decimal mark, whose thousands may be set
// apart by group, spaces or apostrophes. It returns NaN for anything else.
func unsigned(field string, decimal, group byte) float64 {
	mantissa, exponent := field, ""
	if i := strings.IndexAny(field, "eEdD"); i >= 0 {
		mantissa, exponent = field[:i], "e"+field[i+1:]
		if field[i]|0x20 == 'd' && !strings.ContainsAny(exponent, "+-") { // Fortran always signs it
			return math.NaN()
		}
	}
	whole, fraction, _ := strings.Cut(mantissa, string(decimal))
	if !allDigits(fraction) {
		return math.NaN()
	}
	if !allDigits(whole) {
		separator := strings.TrimLeft(whole, "0123456789")[:1]
		if separator[0] != group && separator != " " && separator != "'" || exponent != "" || !isGrouped(whole, separator) {
			return math.NaN()
		}
		whole = strings.ReplaceAll(whole, separator, "")
	}
	v, err := strconv.ParseFloat(whole+"."+fraction+exponent, 64)
	if err != nil || strings.Contains(exponent, "_") {
		return math.NaN()
	}
	return v
}

// isGrouped accepts 1,234,567 and the Indian 12,34,567.
func isGrouped(whole, separator string) bool {
	first, rest, _ := strings.Cut(whole, separator)
	if first == "" || len(first) > 3 || first[0] == '0' {
		return false
	}
	for {
		part, after, more := strings.Cut(rest, separator)
		indian := more && len(part) == 2 && separator == ","
		if !allDigits(part) || len(part) != 3 && !indian {
			return false
		}
		if rest = after; !more {
			return true
		}
	}
}

func allDigits(s string) bool { return strings.TrimLeft(s, "0123456789") == "" }
