package table

import (
	"strconv"

	"example.com/covary/internal/files/safetext"
)

// hasRowNames recognises R's tables, whose header leaves out the column of row
// names. Only R's quotes tell them from rows in which a separator splits a number.
func (p *profile) hasRowNames(headerAt, dataAt int) bool {
	header := p.sample[headerAt]
	return header.quoted && len(header.fields) == len(p.kinds)-1 && len(header.fields) >= 2 &&
		p.everyRow(dataAt, func(_ int, r record) bool { return r.quoted })
}

// lacksOneName tells a header that is one name short from a title of that many
// words: the rows start with a label or a count, or end in a split number such as 1 200.
func (p *profile) lacksOneName(headerAt, dataAt int) bool {
	n := len(p.sample[headerAt].fields)
	if n != len(p.kinds)-1 || n < 2 {
		return false
	}
	counts := func(i int, r record) bool { return r.fields[0] == strconv.Itoa(i+1) }
	splits := func(_ int, r record) bool {
		return len(r.fields) <= n || p.parse(r.fields[n-1]+" "+r.fields[n]).kind == Number
	}
	return p.kinds[0] == Text || p.hasRowNames(headerAt, dataAt) || p.everyRow(dataAt, counts) || p.everyRow(dataAt, splits)
}

// everyRow reports whether the sample's rows of values, counted from 0, all pass a test.
func (p *profile) everyRow(dataAt int, test func(int, record) bool) bool {
	n := 0
	for i := dataAt; i < len(p.sample); i++ {
		if hasValue(p.cells[i]) {
			if !test(n, p.sample[i]) {
				return false
			}
			n++
		}
	}
	return true
}

func (p *profile) narrowHeader(at int) error {
	r := p.sample[at]
	return badData("line %d (%s) has %d names, but the rows have %d fields: quote values that contain the separator, "+
		"such as decimal commas or thousands, add a name for each column that lacks one, or skip a title with %v",
		r.line, safetext.Quote(r.text()), len(r.fields), p.used(), skipThrough(r.line))
}
