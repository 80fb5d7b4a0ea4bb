package table

import (
	"slices"
	"strings"

	"example.com/covary/internal/files/safetext"
)

// mayBeFooter tells a total or a note from a row with a bad cell.
func (b *builder) mayBeFooter(r record) bool {
	first := slices.IndexFunc(r.fields, func(field string) bool { return field != "" })
	if b.cellKinds[first] != Text || b.table.Rows == 0 {
		return false
	}
	label := r.fields[first]
	t := tallyOf(r.fields, b.cellKinds, b.kinds)
	setApart := b.afterBlank || len(b.pending) > 0
	startsWithText := first < len(b.kinds) && !b.kinds[first].isValue() || b.known && first >= len(b.kinds) // as the rows do
	switch {
	case startsWithText && b.known && (b.typed || len(r.fields) == len(b.header)):
		return isSummaryLabel(label, false)
	case startsWithText:
		return isSummaryLabel(label, setApart) || t.values+t.malformed == 0 && (setApart || t.absent > 0 && !b.typed || startsFooter(label))
	case startsFooter(label), isSummaryLabel(label, true):
		return true
	case LooksMangled(label):
		// "3 rows selected" is a note; "3x" is a bad cell.
		return !hasValue(b.cellKinds) && r.filled() == first+1 && len(strings.Fields(label)) > 2
	case hasValue(b.cellKinds):
		return len(b.pending) > 0 || b.spaced() && len(r.fields) != len(b.kinds) && t.words > 1
	}
	sentence := strings.Contains(r.text(), " ")
	return setApart || r.filled() == first+1 && (len(b.kinds) > 1 || sentence) || len(r.fields) != len(b.kinds) ||
		strings.Contains(label, " ")
}

// isHeader reports whether the parsed record has several names, and nothing else.
func (b *builder) isHeader(r record) bool {
	t := tallyOf(r.fields, b.cellKinds, b.kinds)
	return r.filled() >= 2 && !hasValue(b.cellKinds) && t.words > 0 && t.malformed == 0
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
	case !b.typed && len(r.fields) < len(b.kinds) && hasValue(b.kinds[len(r.fields):]):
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
		b.cellKinds[width] == Text && !hasValue(b.cellKinds[width:]) && !LooksMangled(r.fields[width])
}
