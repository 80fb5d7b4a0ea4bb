package table

import (
	"slices"
	"strings"

	"example.com/covary/internal/calendar/dates"
)

// findClocks notes the columns of dates whose times of day are in the next
// column, as loggers write them, and as a space splits any date and time.
func (p *profile) findClocks() {
	for j := 0; j+1 < len(p.kinds); j++ {
		if p.kinds[j] == Date && p.kinds[j+1] == Text && p.hasClockAfter(j) {
			p.clocks = append(p.clocks, j)
		}
	}
	// One name may stand over both halves.
	for i, r := range p.sample {
		if p.spaced() && len(r.fields)+len(p.clocks) == len(p.kinds) && !hasValue(p.cells[i]) {
			for _, j := range p.clocks {
				p.sample[i].fields = slices.Insert(p.sample[i].fields, j+1, "")
				p.cells[i] = slices.Insert(p.cells[i], j+1, Empty)
			}
		}
	}
}

func (p *profile) hasClockAfter(j int) bool {
	votes := 0
	for i, r := range p.sample {
		if len(r.fields) <= j+1 || p.cells[i][j] != Date || p.cells[i][j+1] == Empty {
			continue
		}
		if _, ok := dates.Parse(r.fields[j]+" "+r.fields[j+1], p.DateOrder); ok && strings.Contains(r.fields[j+1], ":") {
			votes++
		} else {
			votes--
		}
	}
	return votes > 0
}

// clocksByName keeps the times that have no name, or one such as "time". Under
// any other they may be a duration, or the time of something else.
func (t *Table) clocksByName(clocks []int) (kept []int) {
	for _, j := range clocks {
		if c := t.Columns[j+1]; c.Name == "" || hasWord(c.Name, clockNames) && !hasWord(c.Name, notClockNames) {
			kept = append(kept, j)
		} else {
			t.note(`did not join %s to the dates before it; name it "time" if it is their time of day`, c.label())
		}
	}
	return kept
}

// joinClocks appends each time to its date. A date without its time is missing.
func (b *builder) joinClocks(r record) {
	for _, j := range b.clocks {
		switch {
		case j >= len(r.fields) || b.cellKinds[j] != Date:
		case j+1 == len(r.fields) || b.cellKinds[j+1] == Empty:
			b.cells[j] = cell{}
		default:
			r.fields[j] += " " + r.fields[j+1]
			b.cells[j] = b.parse(r.fields[j])
		}
	}
}
