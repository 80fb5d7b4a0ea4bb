package table

import (
	"fmt"
	"io"
	"slices"
	"strings"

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
	clocks     []int
	cells      []cell
	cellKinds  []Kind
	afterBlank bool
	pending    []record        // a footer, unless more rows follow
	titles     map[string]bool // the text above the data
	headerLine int             // of what is a second table's header, if more rows follow
	remarks    passed          // words after the last column
	within     passed          // comments and repeated headers among the rows
	totals     passed
	hashed     passed // rows that start with #
	hashWidth  int    // the width of such rows, or 0 if they are comments
	group, all sums   // of the rows since the last total, and since the start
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
	b := newBuilder(p, l)
	if err := b.takeAll(sample[l.dataAt:], next); err != nil {
		return nil, err
	}
	return b.finish()
}

func newBuilder(p *profile, l layout) *builder {
	t := &Table{form: p.form, Named: l.header != nil}
	for j := range max(len(p.kinds), record{fields: l.header}.filled()) {
		c := &Column{table: t}
		if j < len(l.header) {
			c.Name = strings.Join(strings.Fields(l.header[j]), " ")
		}
		t.Columns = append(t.Columns, c)
	}
	var above passed
	titles := map[string]bool{}
	for i, r := range p.sample[:l.dataAt] {
		if i != l.headerAt && !r.blank() {
			above.add(r)
			titles[r.text()] = true
		}
	}
	above.note(t, "above the data")
	if first := p.sample[min(l.dataAt, len(p.sample)-1)]; !t.Named && p.Header == nil && numbersColumns(first.fields) {
		t.note("read line %d as data; if it names the columns, use --header yes", first.line)
	}
	if l.rowNames {
		t.note("line %d has one name too few, so took the first column for R's row names", p.sample[l.headerAt].line)
	}
	return &builder{form: p.form, table: t, kinds: p.kinds, header: l.header, clocks: t.clocksByName(p.clocks), hashWidth: p.hashWidth, titles: titles}
}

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
		r.fields, r.cells = slices.Clone(r.fields), nil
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

// isHeader reports whether the parsed record has several names, and nothing else.
func (b *builder) isHeader(r record) bool {
	return r.filled() >= 2 && !hasValue(b.cellKinds) && tallyOf(r.fields, b.cellKinds, b.kinds).mangled == 0
}

func (b *builder) parseFields(r record) {
	b.cells, b.cellKinds = append(b.cells[:0], r.cells...), b.cellKinds[:0]
	for _, field := range r.fields[len(r.cells):] {
		b.cells = append(b.cells, b.parse(field))
	}
	for i := range b.cells {
		b.cellKinds = append(b.cellKinds, b.cells[i].kind)
	}
}

// mayBeFooter tells a total or a note from a row with a bad cell.
func (b *builder) mayBeFooter(r record) bool {
	first := slices.IndexFunc(r.fields, func(field string) bool { return field != "" })
	if b.cellKinds[first] != Text || b.table.Rows == 0 {
		return false
	}
	label := r.fields[first]
	t := tallyOf(r.fields, b.cellKinds, b.kinds)
	setApart := b.afterBlank || len(b.pending) > 0
	switch {
	case first < len(b.kinds) && !b.kinds[first].isValue(): // a row starts with text here too
		return isSummaryLabel(label, setApart) || t.values+t.mangled == 0 && (setApart || t.absent > 0 && !b.sheet || startsFooter(label))
	case startsFooter(label), isSummaryLabel(label, true):
		return true
	case looksMangled(label):
		// "3 rows selected" is a note; "3x" is a bad cell.
		return !hasValue(b.cellKinds) && r.filled() == first+1 && len(strings.Fields(label)) > 2
	case hasValue(b.cellKinds):
		return len(b.pending) > 0 || b.spaced() && len(r.fields) != len(b.kinds) && t.words > 1
	}
	sentence := strings.Contains(r.text(), " ")
	return setApart || r.filled() == first+1 && (len(b.kinds) > 1 || sentence) || len(r.fields) != len(b.kinds) ||
		strings.Contains(label, " ")
}

func (b *builder) addRow(r record) error {
	if b.passesAsTotal(r) {
		return nil
	}
	t := b.table
	for b.sheet && r.filled() > len(t.Columns) {
		c := &Column{table: t}
		for row := range t.Rows {
			c.add(row, "", cell{})
		}
		t.Columns = append(t.Columns, c)
	}
	if err := b.checkWidth(r); err != nil {
		return err
	}
	if (t.Rows+1)*len(t.Columns) > MaxCells {
		return tooLarge("the table has more than the limit of %d cells: keep only the rows and columns that you need", MaxCells)
	}
	b.joinClocks(r)
	for j, c := range t.Columns {
		if j < len(r.fields) {
			c.add(t.Rows, r.fields[j], b.cells[j])
		} else {
			c.add(t.Rows, "", cell{})
		}
	}
	t.jumps.add(t.Rows, r.line)
	t.Rows++
	return nil
}

// checkWidth refuses a row whose fields may have slipped into the wrong columns.
// A row may leave out its last fields only where they hold no values.
func (b *builder) checkWidth(r record) error {
	width := len(b.table.Columns)
	switch {
	case r.filled() > width && b.endsInRemark(r):
		b.remarks.add(record{line: r.line, fields: r.fields[width:]})
	case r.filled() > width:
		return badData("line %d (%s) has %d fields where the table has %d: quote values that contain the separator, such as decimal commas",
			r.line, safetext.Quote(r.text()), r.filled(), width)
	case !b.sheet && len(r.fields) < len(b.kinds) && hasValue(b.kinds[len(r.fields):]):
		return badData("line %d (%s) has only %d of the table's %d fields: write NA for a missing value, or remove the line",
			r.line, safetext.Quote(r.text()), len(r.fields), width)
	}
	return nil
}

// endsInRemark reports whether a row that is too long has only words to spare.
// They cannot be part of its last column, if that holds no text.
func (b *builder) endsInRemark(r record) bool {
	width := len(b.table.Columns)
	return width == len(b.kinds) && b.kinds[width-1] != Text && b.cellKinds[width-1] != Text &&
		b.cellKinds[width] == Text && !hasValue(b.cellKinds[width:]) && !looksMangled(r.fields[width])
}

func (b *builder) finish() (*Table, error) {
	t := b.table
	if t.Rows == 0 {
		return nil, errNoRows
	}
	b.within.note(t, "among the rows")
	b.totals.note(t, "as totals")
	if b.remarks.count > 0 {
		t.note("passed over a remark at the end of %s: %s", &b.remarks, safetext.Quote(b.remarks.first))
	}
	if b.hashed.count > 0 {
		t.note("read %s as data; a comment there needs a space after the #", &b.hashed)
	}
	var below passed
	for _, r := range b.pending {
		below.add(r)
	}
	below.note(t, "below the data")

	for _, j := range b.clocks {
		t.Columns[j+1].clockOf = t.Columns[j]
	}
	isMargin := func(c *Column) bool { return c.Name == "" && c.blanks == t.Rows }
	for len(t.Columns) > 1 && isMargin(t.Columns[len(t.Columns)-1]) {
		t.Columns = t.Columns[:len(t.Columns)-1]
	}
	for len(t.Columns) > 1 && isMargin(t.Columns[0]) {
		t.Columns = t.Columns[1:]
	}
	for j, c := range t.Columns {
		if c.position = j + 1; c.Name == "" {
			c.Name = fmt.Sprintf("column%d", c.position)
		}
	}
	b.settle(t)
	return t, nil
}
