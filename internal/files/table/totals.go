package table

import (
	"math"
	"slices"
)

// sums adds up the columns of some rows, in both notations.
type sums struct {
	rows    int
	columns [][2]float64
}

func (s *sums) add(cells []cell) {
	s.rows++
	for len(s.columns) < len(cells) {
		s.columns = append(s.columns, [2]float64{})
	}
	for j := range cells {
		if c := &cells[j]; c.kind == Number {
			s.columns[j][0] += c.readings[0]
			s.columns[j][1] += c.readings[1]
		}
	}
}

// endIn reports whether a row's last number is the sum of its column, give or
// take the rounding of the terms.
func (s *sums) endIn(cells []cell) bool {
	const rounding = 1e-3
	for j, c := range slices.Backward(cells) {
		if c.kind == Number {
			near := func(i int) bool { return math.Abs(c.readings[i]-s.columns[j][i]) < rounding*math.Abs(c.readings[i]) }
			return s.rows > 0 && j < len(s.columns) && (near(0) || near(1))
		}
	}
	return false
}

// skipsAsTotal skips the parsed row if it is labelled as a total and adds
// up the rows above. The label alone may be a name, so such a row is kept and pointed out.
func (b *builder) skipsAsTotal(r record) bool {
	if slices.Contains(b.cellKinds, Text) && slices.ContainsFunc(r.fields, startsTotal) {
		// One row proves a total only where other totals were proved.
		proved := (b.group.rows > 1 || b.totals.count() > 0) && b.group.endIn(b.cells) || b.all.rows > 1 && b.all.endIn(b.cells)
		b.group.rows, b.group.columns = 0, b.group.columns[:0]
		if proved {
			b.totals.add(r)
		} else {
			b.table.keptTotals.add(r)
		}
		return proved
	}
	b.group.add(b.cells)
	b.all.add(b.cells)
	return false
}

// startsWithTotal reports whether the first row is labelled as a total, and adds up the rest of the sample.
func (p *profile) startsWithTotal(dataAt int) bool {
	if dataAt >= len(p.sample) || !slices.ContainsFunc(p.sample[dataAt].fields, startsTotal) {
		return false
	}
	var below sums
	for _, r := range p.sample[dataAt+1:] {
		below.add(p.parseAll(r.fields, nil))
	}
	return below.rows > 1 && below.endIn(p.parseAll(p.sample[dataAt].fields, nil))
}
