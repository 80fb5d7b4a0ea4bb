// Package table reads data files as people save them, and writes CSV.
//
// Reading is one pass. The bytes are unpacked and decoded (source.go) and cut
// into records (split.go, or sheet.go for a workbook). The first records decide
// the delimiter (sniff.go) and where the header and the data start (layout.go).
// Each later record is a row (body.go) or part of a footer (footer.go). A column
// keeps its cells as numbers, with the first example of each fault and of each notation
// (column.go), and only the whole file decides what an ambiguous cell means
// (settle.go). Parquet goes straight into columns. A column's faults are errors only for those who ask for its values.
package table

import (
	"sort"
	"time"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Limits on what is read. Sizes count bytes after decompression.
const (
	MaxBytes         = 2 << 30
	MaxLineBytes     = 1 << 20
	MaxWorkbookBytes = 512 << 20
	MaxColumns       = 10_000
	MaxCells         = 100_000_000
)

// Options settle what a file leaves open. The zero value works everything out
// from the file.
type Options struct {
	Encoding  string // of a text file, by its WHATWG name
	Sheet     string // a workbook's sheet, by name or position from 1
	Skip      *int   // how many lines lie above the table
	Header    *bool  // whether the table starts with column names
	Delimiter rune   // ' ' stands for runs of spaces and tabs
	Decimal   rune   // '.' or ','
	DateOrder dates.Order
	Missing   []string       // further markers of a missing value
	Names     []string       // of columns that the table should have, by which its header is found
	Weeks     bool           // 202352 and 2023-52 are ISO weeks
	Zone      *time.Location // whose clock the times follow; nil for that of their offsets
	KeepText  bool           // keep every cell as written, and not only the columns that have any text
}

// Table is a file's rows, by column.
type Table struct {
	Source  string // the file's name, for messages
	Columns []*Column
	Rows    int
	Named   bool            // the file has a header; without one the names are column1, column2, …
	Missing []string        // as in Options
	Notes   []fault.Warning // which lines were skipped, and which sheet was read

	form       form
	notations  [Text + 1][2]bool // those that its sound columns show, by kind
	jumps      jumps
	keptTotals lineSet  // rows that are labelled as totals, but do not add up
	above      []record // the lines above the data, with the header
	nextTable  int      // the line of a second table's header, or 0
}

// jump records a row that is not on the line after the row before it.
type jump struct{ row, line int }

// jumps maps rows to lines in little space.
type jumps []jump

func (js jumps) line(row int) int {
	j := js[sort.Search(len(js), func(i int) bool { return js[i].row > row })-1]
	return j.line + row - j.row
}

func (js *jumps) add(row, line int) {
	if n := len(*js); n == 0 || (*js)[n-1].line+row-(*js)[n-1].row != line {
		*js = append(*js, jump{row, line})
	}
}

// Line returns the line of the file, from 1, on which a row starts.
func (t *Table) Line(row int) int { return t.jumps.line(row) }

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fault.Warn(fault.Reading, format, args...))
}

// Warnings returns the doubts about the file as a whole.
func (t *Table) Warnings() (warnings []fault.Warning) {
	if t.nextTable > 0 {
		warnings = append(warnings, fault.Warn(fault.Reading, "%s: read only the first table, as line %d heads another (%v reads that)",
			t.Source, t.nextTable, skipThrough(t.nextTable-1)))
	}
	if kept := &t.keptTotals; kept.count() > 0 && kept.count() < t.Rows {
		warnings = append(warnings, fault.Warn(fault.Reading, "%s: used %s as data (%s); remove any row that is a total of others",
			t.Source, kept, safetext.Quote(kept.first)))
	}
	return warnings
}

// BadCellUnder explains why no column has a name that the file does hold: the row
// below it has only bad cells, and was taken for the header. Otherwise it returns nil.
func (t *Table) BadCellUnder(name string) error {
	for i := 1; i < len(t.above); i++ {
		names, row := t.above[i-1], t.above[i]
		if j := safetext.Index(names.fields, name); j >= 0 && len(row.fields) == len(names.fields) {
			return badData("%s: line %d, column %s: %s is not a number or a date: correct it, or empty the cell",
				t.Source, row.line, safetext.Quote(name), safetext.Quote(row.fields[j]))
		}
	}
	return nil
}

var errTooManyCells = tooLarge("the table has more than the limit of %d columns or %d cells: keep only the rows and columns that you need", MaxColumns, MaxCells)

func badData(format string, args ...any) error { return fault.Errorf(fault.ErrData, format, args...) }

func tooLarge(format string, args ...any) error {
	return fault.Errorf(fault.ErrTooLarge, format, args...)
}
