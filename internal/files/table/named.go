package table

import (
	"slices"

	"example.com/covary/internal/files/safetext"
)

// namedHeader returns the first of the sample's records that holds the most of
// Options.Names, and how many it holds. A title may have one of them too.
func (p *profile) namedHeader() (at, count int) {
	if len(p.Names) == 0 || (p.Header != nil && !*p.Header) {
		return 0, 0
	}
	const mostTitles = 100 // lines; comparing names is slow
	wanted := map[string]bool{}
	for _, name := range p.Names {
		wanted[safetext.NameKey(name)] = true
	}
	isOther := func(field string) bool { return !wanted[safetext.NameKey(field)] }
	for i, r := range p.sample[:min(len(p.sample), mostTitles)] {
		if n := len(slices.DeleteFunc(slices.Clone(r.fields), isOther)); n > count {
			at, count = i, n
		}
	}
	return at, count
}

// wordsHeader returns the header of a text file of words alone, as a survey is, or −1. That is the first record
// with several names, if it has many rows as wide below it, and none repeats a name in its column.
func (p *profile) wordsHeader() int {
	const fewestRows = 8
	isFull := func(r record) bool { return len(r.fields) > 1 && !slices.Contains(r.fields, "") }
	at := slices.IndexFunc(p.sample, isFull)
	if len(p.kinds) > 0 || p.typed || p.spaced() || at < 0 || len(p.sample)-at <= fewestRows || p.Header != nil && !*p.Header {
		return -1
	}
	names := p.sample[at].fields
	for _, r := range p.sample[at+1:] {
		if r.filled() > 0 && len(r.fields) != len(names) {
			return -1
		}
		for j, field := range r.fields[:r.filled()] {
			if field == names[j] {
				return -1
			}
		}
	}
	return at
}

// layoutBelow returns the layout under a header that is known. The table may have no rows, or only words.
func (p *profile) layoutBelow(headerAt int) layout {
	l := layout{header: p.sample[headerAt].fields, headerAt: headerAt, dataAt: headerAt + 1, known: true}
	for ; l.dataAt < len(p.sample); l.dataAt++ {
		r, t := p.sample[l.dataAt], p.tally(l.dataAt)
		if isUnits := t.values == 0 && t.words > 0 && looksLikeUnits(r.fields); !isUnits && !isRule(r) {
			break
		}
	}
	return l
}
