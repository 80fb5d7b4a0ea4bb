package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// unitSigns occur in units, and seldom in names.
const unitSigns = "/%°^²³µμ$€£"

var (
	unitNames = strings.Fields(`- s ms sec seconds min minutes h hr hours d day days yr year years utc m mm cm km nm ft in
		g mg kg t lb l ml k c f degc degf deg degrees rad pa hpa kpa mpa bar mbar psi n kn j kj w kw mw kwh mwh v mv a ma hz khz
		rpm db ppm ppb ppt mol usd eur gbp count counts unit units percent thousands millions`)
	totalNames   = strings.Fields(`total totals subtotal sum summe gesamt totaal totale mean average avg`)
	summaryNames = append(strings.Fields(`median min max minimum maximum count std stdev sd`), totalNames...)
	noteNames    = strings.Fields(`source sources note notes copyright generated exported created downloaded end`)

	indexNames    = []string{"id", "row", "rownames"}
	dateNames     = strings.Fields(`date dates datetime timestamp datum fecha`)
	calendarNames = strings.Fields(`day week month quarter period yearmonth ym ymd yyyymm yyyymmdd monat mois mes periode`)
	clockNames    = strings.Fields(`t at time times timestamp timeofday tod starttime endtime localtime clock hour hr hh hhmm hhmmss
		utc gmt zeit uhrzeit heure hora ora tijd tid`)
	notClockNames = strings.Fields(`duration elapsed spent taken total lap run running finish wait waiting sleep travel sunrise sunset`)
)

// hasWord reports whether one of a name's runs of letters is in a list.
func hasWord(name string, list []string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
}

// looksLikeUnits reports whether most of a row's fields are units.
func looksLikeUnits(fields []string) bool {
	score, filled := 0, 0
	for _, field := range fields {
		if field == "" {
			continue
		}
		filled++
		field = strings.ToLower(field)
		if strings.ContainsAny(field[:1], "([") || strings.Contains(field, "yy") ||
			!strings.Contains(field, " ") && strings.ContainsAny(field, unitSigns) {
			score += 3
		} else if slices.Contains(unitNames, field) { // t or year may as well be a name
			score += 2
		}
	}
	return score > filled
}

// isSummaryLabel reports whether a field is "Total" or the like, and no more
// than a remark in brackets.
// Max may be a person and SD a state, so those count only if set apart from the rows.
func isSummaryLabel(field string, setApart bool) bool {
	field, _, _ = strings.Cut(field, "(")
	word := strings.TrimPrefix(strings.ToLower(strings.TrimRight(field, ": ")), "grand ")
	return slices.Contains(totalNames, word) || setApart && slices.Contains(summaryNames, word)
}

// startsTotal reports whether a field's first word is "total" or "subtotal".
func startsTotal(field string) bool {
	for _, start := range []string{"total", "totals", "subtotal", "subtotals", "sub-total", "sub total", "grand total"} {
		if n := len(start); len(field) >= n && strings.EqualFold(field[:n], start) {
			if next, _ := utf8.DecodeRuneInString(field[n:]); !unicode.IsLetter(next) {
				return true
			}
		}
	}
	return false
}

// startsFooter reports whether a field's first word announces a summary or a note.
func startsFooter(field string) bool {
	if i := strings.IndexFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }); i >= 0 {
		field = field[:i]
	}
	field = strings.ToLower(field)
	return slices.Contains(summaryNames, field) || slices.Contains(noteNames, field)
}

// isRule reports whether a record only draws a line, as below a Markdown header.
func isRule(r record) bool {
	drawn := false
	for _, field := range r.fields {
		if strings.Trim(field, "-=+:_| ") != "" {
			return false
		}
		drawn = drawn || len(field) >= 3
	}
	return drawn
}
