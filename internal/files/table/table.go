// Package table reads data files as people save them, and writes CSV.
//
// Reading is one pass. The bytes are unpacked and decoded (source.go) and cut
// into records (split.go, or sheet.go for a workbook). The first records decide
// the delimiter (sniff.go) and where the header and the data start (layout.go).
// Each later record is a row (body.go) or part of a footer (misfits.go). A column
// keeps its cells as numbers, with the first example of each fault and of each notation
// (column.go), and only the whole file decides what an ambiguous cell means
// (settle.go). A column's faults are errors only for those who ask for its values.
package table

import (
	"sort"
	"strconv"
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
	Sheet     string // a workbook's sheet, by name or position from 1
	Skip      *int   // how many lines lie above the table
	Header    *bool  // whether the table starts with column names
	Delimiter rune   // ' ' stands for runs of spaces and tabs
	Decimal   rune   // '.' or ','
	DateOrder dates.Order
	Missing   []string       // further markers of a missing value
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
	Notes   []fault.Warning // which lines were passed over, and which sheet was read

	form       form
	notations  [Text + 1][2]bool // those that its sound columns show, by kind
	jumps      jumps
	keptTotals passed // rows that are labelled as totals, but do not add up
	nextTable  int    // the line of a second table's header, or 0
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
			t.Source, t.nextTable, fault.Use("Skip", strconv.Itoa(t.nextTable-1))))
	}
	if kept := &t.keptTotals; kept.count > 0 && kept.count < t.Rows {
		warnings = append(warnings, fault.Warn(fault.Reading, "%s: used %s as data (%s); remove any row that is a total of others",
			t.Source, kept, safetext.Quote(kept.first)))
	}
	return warnings
}

func badData(format string, args ...any) error { return fault.Errorf(fault.ErrData, format, args...) }

func tooLarge(format string, args ...any) error {
	return fault.Errorf(fault.ErrTooLarge, format, args...)
}
