package table

import (
	"slices"
	"strings"
)

// Parse reads that many cells as a column of no file.
func Parse(name string, rows int, cell func(row int) string, o Options) *Column {
	t := &Table{Source: "the data", Rows: rows, form: form{Options: o}, jumps: jumps{{0, 0}}}
	return t.parseColumn(name, cell)
}

// Reread reads the column's cells again, each changed, with the further markers and weeks of more.
func (c *Column) Reread(more Options, change func(cell string) string) *Column {
	t := *c.table
	t.form.Missing = slices.Concat(t.form.Missing, more.Missing)
	t.form.Weeks = t.form.Weeks || more.Weeks
	again := t.parseColumn(c.Name, func(row int) string { return change(c.Text(row)) })
	again.hidden = c.hidden
	return again
}

// Knows reports whether the column was read with the markers and weeks of o.
func (c *Column) Knows(o Options) bool {
	unknown := func(marker string) bool { return !slices.Contains(c.table.Missing, marker) }
	return (!o.Weeks || c.table.form.Weeks) && !slices.ContainsFunc(o.Missing, unknown)
}

// parseColumn makes t the table of one column.
func (t *Table) parseColumn(name string, cell func(row int) string) *Column {
	c := &Column{Name: name, table: t}
	t.Columns, t.form.KeepText = []*Column{c}, true
	for row := range t.Rows {
		c.addText(cell(row))
	}
	t.settle()
	return c
}

// CutBound splits a cell such as <0.5 into its number and its side: −1 for less, +1 for more, or 0.
func CutBound(cell string) (number string, side int) {
	for i, marks := range [...]string{"<≤", ">≥"} {
		rest := strings.TrimLeft(cell, marks)
		if number = strings.TrimLeft(rest, "= "); rest != cell && LooksMangled(number) {
			return number, 2*i - 1
		}
	}
	return cell, 0
}
