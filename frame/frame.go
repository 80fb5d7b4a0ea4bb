package frame

import (
	"fmt"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// Frame is some columns of one length.
type Frame struct {
	columns []*Column
	file    *table.Table // nil unless it was read
	origin  []int        // each row's place in the file or the first frame; nil if that is its own
}

// New returns the frame of some columns, which must be equally long.
func New(columns ...*Column) (*Frame, error) {
	if len(columns) == 0 || slices.Contains(columns, nil) {
		return nil, fault.Errorf(gp.ErrData, "a frame needs at least one column, and none may be nil")
	}
	for _, c := range columns {
		if first := columns[0]; c.rows != first.rows {
			return nil, fault.Errorf(gp.ErrData, "column %s has %d rows and column %s has %d: give each a value for every row",
				safetext.Quote(first.name), first.rows, safetext.Quote(c.name), c.rows)
		}
	}
	return &Frame{columns: slices.Clone(columns)}, nil
}

// Len returns the number of rows.
func (f *Frame) Len() int { return f.columns[0].rows }

// Columns returns the columns in their order.
func (f *Frame) Columns() []*Column { return slices.Clone(f.columns) }

// Rows returns the frame of the given rows, in that order. Messages about it
// still name the lines of the file. It panics if there is no such row.
func (f *Frame) Rows(rows []int) *Frame {
	rows = slices.Clone(rows)
	picked := &Frame{file: f.file, origin: make([]int, len(rows))}
	for i, row := range rows {
		if row < 0 || row >= f.Len() {
			panic(fmt.Sprintf("frame: there is no row %d among %d", row, f.Len()))
		}
		picked.origin[i] = f.original(row)
	}
	for _, c := range f.columns {
		picked.columns = append(picked.columns, c.pick(rows))
	}
	return picked
}

func (f *Frame) original(row int) int {
	if f.origin == nil {
		return row
	}
	return f.origin[row]
}

// Source returns the name of the frame's file, or else "the data".
func (f *Frame) Source() string {
	if f.file == nil {
		return "the data"
	}
	return f.file.Source
}

// Named reports whether the columns have names of their own. Those of a file
// without a header are called column1, column2 and so on.
func (f *Frame) Named() bool { return f.file == nil || f.file.Named }

// Missing returns the markers that [Options] gave for a missing value.
func (f *Frame) Missing() []string {
	if f.file == nil {
		return nil
	}
	return slices.Clone(f.file.Missing)
}

// Line returns the line of the file on which a row starts, counted from 1. For a
// frame that was not read, it returns the row's index.
func (f *Frame) Line(row int) int {
	if f.file == nil {
		return f.original(row)
	}
	return f.file.Line(f.original(row))
}

// Place names a row in a message: "line 5", or "row 3" if the frame was not read.
func (f *Frame) Place(row int) string {
	if f.file == nil {
		return fmt.Sprintf("row %d", f.Line(row))
	}
	return fmt.Sprintf("line %d", f.Line(row))
}

// Notes say how the file was read, such as which lines were skipped. Each column has its own too.
func (f *Frame) Notes() []gp.Warning {
	if f.file == nil {
		return nil
	}
	return slices.Clone(f.file.Notes)
}

// Warnings are the doubts about the file as a whole, such as rows that may be totals.
func (f *Frame) Warnings() []gp.Warning {
	if f.file == nil {
		return nil
	}
	return f.file.Warnings()
}
