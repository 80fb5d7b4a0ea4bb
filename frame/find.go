package frame

import (
	"slices"
	"strconv"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Lookup returns the column of that name, or nil. Letter case and spacing count
// only if several columns differ in nothing else; two of one name are an error.
func (f *Frame) Lookup(name string) (*Column, error) {
	found := safetext.Matches(Names(f.columns), name)
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return f.columns[found[0]], nil
	}
	return nil, fault.Errorf(gp.ErrData, "%s: columns %d and %d are both named %s: rename one",
		f.Source(), found[0]+1, found[1]+1, safetext.Quote(name))
}

// Column returns the column with that name or, failing that, that position counted from 1.
func (f *Frame) Column(nameOrPosition string) (*Column, error) {
	if c, err := f.Lookup(nameOrPosition); c != nil || err != nil {
		return c, err
	}
	if n, err := strconv.Atoi(strings.TrimSpace(nameOrPosition)); err == nil && n >= 1 && n <= len(f.columns) {
		return f.columns[n-1], nil
	}
	return nil, f.NoColumn(nameOrPosition)
}

// Find returns the columns of some names or positions. Each may be a list with commas between.
func (f *Frame) Find(lists ...string) (columns []*Column, err error) {
	for _, list := range lists {
		names := strings.Split(list, ",")
		if whole, _ := f.Lookup(list); whole != nil { // the name has a comma in it
			names = []string{list}
		}
		for _, name := range names {
			column, err := f.Column(name)
			if err != nil {
				return nil, err
			}
			columns = append(columns, column)
		}
	}
	return columns, nil
}

// NoColumn returns the error for a name that the frame lacks, which lists those that it has.
func (f *Frame) NoColumn(name string) error {
	if f.file != nil && f.file.BadCellUnder(name) != nil {
		return f.file.BadCellUnder(name)
	}
	err := fault.Errorf(gp.ErrData, "%s has no column %s: its columns are %s", f.Source(), safetext.Quote(name), safetext.QuoteAll(Names(f.columns)))
	if notes := f.Notes(); len(notes) > 0 {
		return fault.Errorf(gp.ErrData, "%w (%v; %v says where the table starts)", err, notes[0], fault.Use("Skip", ""))
	}
	return err
}

// Others returns the frame's columns that are in none of the lists.
func (f *Frame) Others(lists ...[]*Column) []*Column {
	taken := map[*Column]bool{}
	for _, c := range slices.Concat(lists...) {
		taken[c] = true
	}
	return slices.DeleteFunc(f.Columns(), func(c *Column) bool { return taken[c] })
}

// Names returns those of some columns.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.name
	}
	return names
}
