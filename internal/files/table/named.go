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
