package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Row is the index of a row, as an argument of [InRows]. It prints as "row 3 (counted from 0)".
type Row int

// Pair is two rows, as an argument of [InRows].
type Pair [2]int

// Cell is a row and an input column, as an argument of [InRows].
type Cell struct{ Row, Column int }

// RowError is an error about particular rows.
type RowError struct {
	// Rows are their indices, counted from 0.
	Rows []int
	// Column is the input column at fault, counted from 0, or −1.
	Column int

	kind          error
	before, after string // the text on either side of the place
}

// InRows returns an error of the given kind. Exactly one of the arguments is a
// [Row], a [Pair] or a [Cell], which the error keeps as numbers.
func InRows(kind error, format string, args ...any) error {
	const marker = "\x00"
	e := &RowError{kind: kind, Column: -1}
	args = slices.Clone(args)
	for i, arg := range args {
		switch place := arg.(type) {
		case Row:
			e.Rows, args[i] = []int{int(place)}, marker
		case Pair:
			e.Rows, args[i] = place[:], marker
		case Cell:
			e.Rows, e.Column, args[i] = []int{place.Row}, place.Column, marker
		}
	}
	e.before, e.after, _ = strings.Cut(fmt.Sprintf(format, args...), marker)
	return e
}

func (e *RowError) Error() string {
	place := fmt.Sprintf("row %d", e.Rows[0])
	if len(e.Rows) == 2 {
		place = fmt.Sprintf("rows %d and %d", e.Rows[0], e.Rows[1])
	}
	if e.Column >= 0 {
		place += fmt.Sprintf(", column %d", e.Column)
	}
	return e.text(place + " (counted from 0)")
}

func (e *RowError) Unwrap() error { return e.kind }

func (e *RowError) text(place string) string {
	return e.kind.Error() + ": " + e.before + place + e.after
}

// Renumber returns err with each row's index mapped, as from a subsample to the
// whole. Any other error is returned as it is.
func Renumber(err error, original func(row int) int) error {
	var old *RowError
	if !errors.As(err, &old) {
		return err
	}
	mapped := *old
	mapped.Rows = nil
	for _, row := range old.Rows {
		mapped.Rows = append(mapped.Rows, original(row))
	}
	return reworded{strings.Replace(err.Error(), old.Error(), mapped.Error(), 1), &mapped}
}

// Rename returns err with its place in other words, such as the lines of a file.
// Any other error is returned as it is.
func Rename(err error, place func(*RowError) string) error {
	var e *RowError
	if !errors.As(err, &e) {
		return err
	}
	return reworded{strings.Replace(err.Error(), e.Error(), e.text(place(e)), 1), e.kind}
}

// reworded keeps whatever was said around an inner error, which it replaces.
type reworded struct {
	text  string
	inner error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.inner }
