package table

import (
	"example.com/covary/internal/files/safetext"
)

// lineSet is the lines of some sort, with the text of the first, for a message.
type lineSet struct {
	lines []int
	first string
}

func (s *lineSet) add(r record) {
	if s.lines == nil {
		s.first = r.text()
	}
	s.lines = append(s.lines, r.line)
}

func (s *lineSet) count() int     { return len(s.lines) }
func (s *lineSet) String() string { return safetext.Numbered("line", s.lines) }

func (s *lineSet) note(t *Table, where string) {
	if s.lines != nil {
		t.note("skipped %s %s: %s", s, where, safetext.Quote(s.first))
	}
}
