package table

import "slices"

// profile describes a file's first records.
type profile struct {
	form
	sample     []record
	cells      [][]Kind // the kind of each field of the sample
	kinds      []Kind   // of each column, by majority, in the rows of the commonest width
	clocks     []int    // the columns of dates that have their times in the next
	hashWidth  int      // the width of the rows that start with #, or 0 if those are comments
	valueBytes int      // how much of those rows' text reads as values
}

func survey(sample []record, f form) *profile {
	p := &profile{form: f, sample: sample, cells: make([][]Kind, len(sample))}
	p.findHashedRows()
	rowsOfWidth, textsOfWidth := map[int]int{}, map[int]bool{}
	width := 0
	for i, r := range sample {
		for _, field := range r.fields {
			p.cells[i] = append(p.cells[i], f.parse(field).kind)
		}
		if !hasValue(p.cells[i]) {
			textsOfWidth[len(r.fields)] = true
			continue
		}
		n := len(r.fields)
		if rowsOfWidth[n]++; f.typed {
			width = max(width, n) // a sheet's rows stop at their last value
		} else if rowsOfWidth[n] > rowsOfWidth[width] || rowsOfWidth[n] == rowsOfWidth[width] && n > width {
			width = n
		}
	}
	counts := make([][Text + 1]int, width)
	for i, row := range p.cells {
		if !hasValue(row) || len(row) != width && !f.typed {
			continue
		}
		for j, kind := range row {
			if counts[j][kind]++; kind != Text {
				p.valueBytes += len(sample[i].fields[j]) + 1
			}
		}
	}
	for _, c := range counts {
		p.kinds = append(p.kinds, majority(c))
	}
	// A remark is no column, even on most rows, if the header and some rows end before it.
	n := len(p.kinds)
	for n > 0 && p.kinds[n-1] == Text {
		n--
	}
	if !f.typed && rowsOfWidth[n] > 0 && textsOfWidth[n] && !textsOfWidth[width] {
		p.kinds = p.kinds[:n]
	}
	p.findClocks()
	return p
}

// majority returns the kind of a column with that many cells of each kind. A
// fifth of values is enough to make the text in it a fault.
func majority(counts [Text + 1]int) Kind {
	switch values := counts[Number] + counts[Date]; {
	case counts[Text] > 4*values:
		return Text
	case values == 0:
		return Empty
	case counts[Date] >= counts[Number]:
		return Date
	}
	return Number
}

func hasValue(row []Kind) bool { return slices.ContainsFunc(row, Kind.isValue) }

// tally counts what a record has in the columns that hold values.
type tally struct {
	values    int // of the column's kind
	malformed int // meant as values
	words     int
	absent    int // the record ends before them
}

func (t tally) clean() bool { return t.values > 0 && t.malformed+t.words+t.absent == 0 }

func tallyOf(fields []string, cells, columns []Kind) (t tally) {
	for j, want := range columns {
		switch {
		case !want.isValue():
		case j >= len(cells):
			t.absent++
		case cells[j] == want:
			t.values++
		case cells[j] == Empty:
		case LooksMangled(fields[j]):
			t.malformed++
		default:
			t.words++
		}
	}
	return t
}

func (p *profile) tally(i int) tally {
	t := tallyOf(p.sample[i].fields, p.cells[i], p.kinds)
	if p.typed {
		t.absent = 0
	}
	return t
}

// used returns the number of columns up to the last that holds anything.
func (p *profile) used() int {
	n := len(p.kinds)
	for n > 0 && p.kinds[n-1] == Empty {
		n--
	}
	return n
}
