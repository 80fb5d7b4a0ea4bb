package table

import (
	"errors"
	"io"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// maxFooter is how many records a footer may have.
const maxFooter = 1000

// builder adds records to a table.
type builder struct {
	form
	table      *Table
	kinds      []Kind // of the columns, as the sample showed them
	header     []string
	known      bool // the header was found by its names, so rows need no values
	clocks     []int
	cells      []cell
	cellKinds  []Kind
	afterBlank bool
	pending    []record        // a footer, unless more rows follow
	titles     map[string]bool // the text above the data
	headerLine int             // of what is a second table's header, if more rows follow
	remarks    lineSet         // words after the last column
	within     lineSet         // comments and repeated headers among the rows
	totals     lineSet
	hashed     lineSet // rows that start with #
	hashWidth  int     // the width of such rows, or 0 if they are comments
	group, all sums    // of the rows since the last total, and since the start
}

func build(next records, f form) (*Table, error) {
	sample, err := takeSample(next)
	if err != nil {
		return nil, err
	}
	p := survey(sample, f)
	l, err := p.layout()
	if err != nil {
		return nil, err
	}
	if p.startsWithTotal(l.dataAt) {
		l.dataAt++
	}
	b := newBuilder(p, l)
	for held := sample[l.dataAt:]; err == nil; {
		var r record
		if len(held) > 0 {
			r, held = held[0], held[1:]
		} else if r, err = next(); err != nil {
			break
		}
		err = b.take(r)
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return b.finish()
}

func newBuilder(p *profile, l layout) *builder {
	t := &Table{form: p.form, Missing: p.Missing, Named: l.header != nil, above: slices.DeleteFunc(slices.Clone(p.sample[:l.dataAt]), record.blank)}
	for j := range max(len(p.kinds), record{fields: l.header}.filled()) {
		c := &Column{table: t}
		if j < len(l.header) {
			c.Name = tidyName(l.header[j])
		}
		t.Columns = append(t.Columns, c)
	}
	var above lineSet
	titles := map[string]bool{}
	for i, r := range p.sample[:l.dataAt] {
		if i != l.headerAt && !r.blank() {
			above.add(r)
			titles[r.text()] = true
		}
	}
	above.note(t, "above the data")
	if first := p.sample[min(l.dataAt, len(p.sample)-1)]; !t.Named && p.Header == nil && numbersColumns(first.fields) {
		t.note("read line %d as data; if it names the columns, use %v", first.line, fault.Use("Header", "yes"))
	}
	if l.rowNames {
		t.note("line %d has one name too few, so took the first column for R's row names", p.sample[l.headerAt].line)
	}
	return &builder{form: p.form, table: t, kinds: p.kinds, header: l.header, known: l.known,
		clocks: t.clocksByName(p.clocks), hashWidth: p.hashWidth, titles: titles}
}

// take returns io.EOF where another table starts.
func (b *builder) take(r record) error {
	if r.blank() {
		b.afterBlank = b.table.Rows > 0
		return nil
	}
	if r.comment != "" {
		r = b.asHashedRow(r, b.hashWidth)
	}
	if r.hashed {
		b.hashed.add(r)
	}
	repeats := slices.Equal(r.fields, b.header)
	if repeats && len(b.pending) > 0 { // under a title of its own
		b.headerLine = r.line
	}
	if r.comment != "" || isRule(r) || repeats {
		b.within.add(r)
		return nil
	}
	b.parseFields(r)
	if !hasValue(b.cellKinds) && b.titles[r.text()] { // a new page
		b.within.add(r)
		return nil
	}
	footer := b.mayBeFooter(r)
	if footer && (b.afterBlank || len(b.pending) > 0) && b.isHeader(r) {
		b.headerLine = r.line
	}
	b.afterBlank = false
	if footer && len(b.pending) < maxFooter {
		r.fields = slices.Clone(r.fields)
		b.pending = append(b.pending, r)
		return nil
	}
	if b.headerLine > 0 {
		b.table.nextTable = b.headerLine
		return io.EOF
	}
	if len(b.pending) > 0 {
		for _, held := range b.pending {
			b.parseFields(held)
			if err := b.addRow(held); err != nil {
				return err
			}
		}
		b.pending = b.pending[:0]
		b.parseFields(r)
	}
	return b.addRow(r)
}

func (b *builder) parseFields(r record) {
	b.cells, b.cellKinds = b.parseAll(r.fields, b.cells[:0]), b.cellKinds[:0]
	for j := range b.cells {
		b.cellKinds = append(b.cellKinds, b.cells[j].kind)
	}
}

func (b *builder) addRow(r record) error {
	if b.skipsAsTotal(r) {
		return nil
	}
	t := b.table
	for b.typed && r.filled() > len(t.Columns) {
		c := &Column{table: t}
		for range t.Rows {
			c.addText("")
		}
		t.Columns = append(t.Columns, c)
	}
	if err := b.checkWidth(r); err != nil {
		return err
	}
	if (t.Rows+1)*len(t.Columns) > MaxCells {
		return errTooManyCells
	}
	b.joinClocks(r)
	for j, c := range t.Columns {
		if j < len(r.fields) {
			c.add(r.fields[j], &b.cells[j])
		} else {
			c.addText("")
		}
	}
	t.jumps.add(t.Rows, r.line)
	t.Rows++
	return nil
}

func (b *builder) finish() (*Table, error) {
	t := b.table
	if t.Rows == 0 && !b.known {
		return nil, errNoRows
	}
	b.within.note(t, "among the rows")
	b.totals.note(t, "as totals")
	if b.remarks.count() > 0 {
		t.note("skipped a remark at the end of %s: %s", &b.remarks, safetext.Quote(b.remarks.first))
	}
	if b.hashed.count() > 0 {
		t.note("read %s as data; a comment there needs a space after the #", &b.hashed)
	}
	var below lineSet
	for _, r := range b.pending {
		below.add(r)
	}
	below.note(t, "below the data")

	for _, j := range b.clocks {
		t.Columns[j+1].clockOf = t.Columns[j]
	}
	for j, c := range t.Columns {
		c.hidden = b.hidden[j]
	}
	isMargin := func(c *Column) bool { return c.Name == "" && c.blanks == t.Rows }
	for len(t.Columns) > 1 && isMargin(t.Columns[len(t.Columns)-1]) {
		t.Columns = t.Columns[:len(t.Columns)-1]
	}
	for len(t.Columns) > 1 && isMargin(t.Columns[0]) {
		t.Columns = t.Columns[1:]
	}
	t.settle()
	return t, nil
}
