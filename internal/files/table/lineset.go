package table

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/covary/internal/files/safetext"
)

// listed is how many line numbers a message gives.
const listed = 5

// lineSet counts the lines of some sort, and keeps the first few for a message.
type lineSet struct {
	count, last int
	lines       []int
	first       string
}

func (p *lineSet) add(r record) {
	if p.count == 0 {
		p.first = r.text()
	}
	p.addLine(r.line)
}

func (p *lineSet) addLine(line int) {
	if p.count++; p.count <= listed {
		p.lines = append(p.lines, line)
	}
	p.last = line
}

func (p *lineSet) note(t *Table, where string) {
	if p.count > 0 {
		t.note("skipped %s %s: %s", p, where, safetext.Quote(p.first))
	}
}

// String gives "line 3", "lines 1-40" or "lines 2, 5, 7, 8, 11 and 3 more".
func (p *lineSet) String() string {
	switch {
	case p.count == 1:
		return fmt.Sprintf("line %d", p.last)
	case p.last-p.lines[0]+1 == p.count:
		return fmt.Sprintf("lines %d-%d", p.lines[0], p.last)
	}
	numbers := make([]string, len(p.lines))
	for i, line := range p.lines {
		numbers[i] = strconv.Itoa(line)
	}
	text := "lines " + strings.Join(numbers, ", ")
	if p.count > listed {
		text += fmt.Sprintf(" and %d more", p.count-listed)
	}
	return text
}
