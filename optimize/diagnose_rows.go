package optimize

import (
	"fmt"
	"slices"
	"strings"
)

// rowText is a message about rows, with a %s for each of the first few.
type rowText struct {
	format string
	rows   []int
}

// warnOfRows returns a warning whose format has a %s for each row that it names. Those come first.
func warnOfRows(kind WarningKind, format string, rows ...int) Warning {
	w := Warning{Kind: kind, rows: &rowText{format, rows}}
	w.Message = w.Naming(func(row int) string { return fmt.Sprintf("row %d", row) }) + " (rows are counted from 0)"
	return w
}

// Naming returns the message with any rows in it called what name calls them,
// such as the lines of a file. Rows are counted from 0.
func (w Warning) Naming(name func(row int) string) string {
	if w.rows == nil {
		return w.Message
	}
	var names []any
	named := strings.Count(strings.ReplaceAll(w.rows.format, "%%", ""), "%s")
	for _, row := range w.rows.rows[:named] {
		names = append(names, name(row))
	}
	return fmt.Sprintf(w.rows.format, names...)
}

// Rows returns the rows that w is about, counted from 0, or nil if it is about none in particular.
func (w Warning) Rows() []int {
	if w.rows == nil {
		return nil
	}
	return slices.Clone(w.rows.rows)
}

// renumbered returns a warning about a subsample as one about the whole.
func (w Warning) renumbered(origin []int) Warning {
	if w.rows == nil {
		return w
	}
	var rows []int
	for _, row := range w.rows.rows {
		rows = append(rows, origin[row])
	}
	return warnOfRows(w.Kind, w.rows.format, rows...)
}
