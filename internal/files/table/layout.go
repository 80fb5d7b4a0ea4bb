package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// layout says where in the sample the table lies.
type layout struct {
	header   []string // nil if there is none
	headerAt int
	guessed  bool // the header was a comment, or lacks the row names' column
	rowNames bool // it lacks that column
	known    bool // it was found by Options.Names
	dataAt   int
}

var errNoRows = badData("there are no rows of numbers or dates: check that it is the right file, or name its separator with %v", fault.Use("Delimiter", ""))

func (p *profile) layout() (layout, error) {
	if at, count := p.namedHeader(); count > 0 && len(p.sample[at].fields) >= p.used() {
		return p.layoutBelow(at), nil
	}
	if at := p.wordsHeader(); at >= 0 {
		return p.layoutBelow(at), nil
	}
	top := slices.IndexFunc(p.sample, func(r record) bool { return r.filled() > 0 })
	if top < 0 || len(p.kinds) == 0 {
		return layout{}, errNoRows
	}
	l := layout{headerAt: -1, dataAt: p.firstRow(top)}
	switch {
	case p.Header != nil && !*p.Header:
		if p.Skip != nil {
			l.dataAt = top
		}
		return l, nil
	case p.numbersItsColumns(l.dataAt):
	case p.Skip != nil && l.dataAt > top:
		l.headerAt = top
	default:
		l.headerAt = p.headerAbove(l.dataAt)
	}
	if l.headerAt < 0 && (p.Header != nil || p.numbersItsColumns(l.dataAt)) {
		l.headerAt = l.dataAt
		l.dataAt++
	}
	if l.headerAt < 0 {
		return p.withoutHeader(l)
	}
	l.header = p.sample[l.headerAt].fields
	if len(l.header) < p.used() && !p.typed && !p.hasRowNames(l.headerAt, l.dataAt) {
		return l, p.narrowHeader(l.headerAt)
	} else if len(l.header) < p.used() && !p.typed {
		l.header, l.guessed, l.rowNames = append([]string{""}, l.header...), true, true
	}
	return l, nil
}

// firstRow finds the first faultless row, and goes back over any faulty rows
// before it, which must be reported and not skipped.
func (p *profile) firstRow(top int) int {
	first := -1
	for i := top; i < len(p.sample) && first < 0; i++ {
		if p.tally(i).clean() && (len(p.cells[i]) == len(p.kinds) || p.typed || !p.spaced()) {
			first = i
		}
	}
	if first < 0 {
		first = slices.IndexFunc(p.cells, hasValue)
	}
	for i := first - 1; i >= top; i-- {
		if p.sample[i].filled() == 0 || isRule(p.sample[i]) {
			continue
		}
		t := p.tally(i)
		misfit := t.absent > 0 || p.spaced() && len(p.cells[i]) > len(p.kinds)
		if t.words > 0 && (t.values == 0 || misfit) || misfit && t.values == 0 || p.hasDigitNames(i) {
			break
		}
		first = i
	}
	return first
}

// digitName matches a name such as 10m_wind or 2020sales, which is too wordy for a bad cell.
var digitName = regexp.MustCompile(`^\d.*(_\D|[^\d\s[:punct:]]{4})`)

// hasDigitNames reports whether a record is a header whose names all start with digits, as bad cells do.
func (p *profile) hasDigitNames(i int) bool {
	t := p.tally(i)
	return t.values == 0 && !p.hasHeaderAbove(i) && (t.malformed > 1 || slices.ContainsFunc(p.sample[i].fields, digitName.MatchString))
}

func skipThrough(line int) fault.Remedy { return fault.Use("Skip", strconv.Itoa(line)) }

// headerAbove picks the names from the rows of text above the data: the lowest
// row that names most columns and is not a row of units. It returns -1 if all are titles.
func (p *profile) headerAbove(dataAt int) int {
	best, bestNames := -1, 0
	severalValues := hasValue(p.kinds[slices.IndexFunc(p.kinds, Kind.isValue)+1:])
	for i := dataAt - 1; i >= 0; i-- {
		r := p.sample[i]
		if r.filled() == 0 || isRule(r) {
			if best >= 0 && r.blank() {
				break
			}
			continue
		}
		names := 0
		for j, field := range r.fields {
			if j < len(p.kinds) && field != "" {
				names++
			}
		}
		switch {
		case p.spaced() && len(r.fields) != len(p.kinds) && !p.lacksOneName(i, dataAt):
		case names <= 1 && severalValues && r.filled() <= 1:
		case names > bestNames, names == bestNames && looksLikeUnits(p.sample[best].fields):
			best, bestNames = i, names
		}
	}
	return best
}

// withoutHeader takes names from a comment just above the data, as NumPy writes
// them, and refuses a first row that is half names and half values.
func (p *profile) withoutHeader(l layout) (layout, error) {
	if r := p.sample[l.dataAt]; p.tally(l.dataAt).words > 0 {
		return l, badData("line %d (%s) mixes text and values: say whether it holds the column names with %v or %v, or skip it with %v",
			r.line, safetext.Quote(r.text()), fault.Use("Header", "yes"), fault.Use("Header", "no"), skipThrough(r.line))
	}
	if l.dataAt == 0 || p.sample[l.dataAt-1].comment == "" {
		return l, nil
	}
	comment := p.sample[l.dataAt-1].comment
	for _, line := range []string{strings.TrimLeft(comment, "#%/ "), comment} {
		s := splitter{lines: &lines{}, delimiter: p.Delimiter}
		names, err := s.split(line)
		isName := func(field string) bool { return p.parse(field).kind == Text && !strings.HasPrefix(field, "`") }
		if err == nil && len(names) == len(p.kinds) && !slices.ContainsFunc(names, func(s string) bool { return !isName(s) }) {
			l.header, l.headerAt, l.guessed = names, l.dataAt-1, true
			break
		}
	}
	return l, nil
}

// hasHeaderAbove reports whether a record has a row of names above it that is as long as itself.
func (p *profile) hasHeaderAbove(i int) bool {
	at := p.headerAbove(i)
	return at >= 0 && p.sample[at].filled() >= p.sample[i].filled()-1
}

// numbersItsColumns recognises a header that looks like a row: ",0,1,2" as pandas
// writes it, or "Country,1960,1961,1962" with a column for each year.
func (p *profile) numbersItsColumns(i int) bool {
	fields, first := p.sample[i].fields[:p.sample[i].filled()], slices.Index(p.cells[i], Number)
	if first < 1 || !numbersColumns(fields[first:]) || p.hasHeaderAbove(i) {
		return false
	}
	return fields[0] == "" || fields[first] != "0" && len(fields[first:]) > 2
}

// numbersColumns reports whether fields are 0, 1, … or a run of years.
func numbersColumns(fields []string) bool {
	if len(fields) < 2 {
		return false
	}
	first, _ := strconv.Atoi(fields[0])
	for j, field := range fields {
		if field != strconv.Itoa(first+j) {
			return false
		}
	}
	return first == 0 || first >= 1000
}
