package table

import (
	"slices"
	"strings"
)

// startsHashed reports whether a record is a comment with text right after its #.
func startsHashed(r record) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(r.comment, " "), "#")
	return ok && rest != "" && !strings.ContainsAny(rest[:1], "# \t")
}

// asHashedRow returns a comment such as "#12,3.5" as a row, if it has that
// width and holds a value. It returns any other record as it is.
func (f form) asHashedRow(r record, width int) record {
	if width == 0 || !startsHashed(r) {
		return r
	}
	s := splitter{lines: &lines{}, delimiter: f.Delimiter}
	fields, err := s.split(r.comment)
	if err != nil || len(fields) != width || !f.anyValue(fields) {
		return r
	}
	return record{line: r.line, fields: fields, hashed: true}
}

func (f form) anyValue(fields []string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return f.parse(field).kind.isValue() })
}

// findHashedRows turns comments below a header into rows where the # belongs to
// a label: the first column is text, or holds identifiers that mostly have one.
func (p *profile) findHashedRows() {
	var header []string
	var firsts [Text + 1]int // the kinds of the first cells of the other rows
	start, hashed, others := 0, 0, 0
	for i, r := range p.sample {
		switch {
		case p.asHashedRow(r, len(header)).hashed:
			hashed++
		case r.filled() < 2 || isRule(r):
		case p.anyValue(r.fields):
			if header != nil {
				firsts[p.parse(r.fields[0]).kind]++
				others++
			}
		case hashed+others == 0:
			header, start = r.fields, i
		}
	}
	if header == nil || majority(firsts).isValue() && (hashed <= others || !hasWord(header[0], indexNames)) {
		return
	}
	p.hashWidth = len(header)
	for i := start; i < len(p.sample); i++ {
		p.sample[i] = p.asHashedRow(p.sample[i], p.hashWidth)
	}
}
