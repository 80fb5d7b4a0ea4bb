package frame

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/table"
)

// Options settle what a file leaves open. The zero value, like a nil pointer, works everything out from the file.
type Options struct {
	// Source is what messages call the data. The default is the file's name.
	Source string
	// Encoding is that of a text file, by its WHATWG name, such as "windows-1251". The default is
	// UTF-8, with Windows-1252 for any line that is not.
	Encoding string
	// Sheet is that of a workbook, by name or by position from 1. The default is the first with a table.
	Sheet string
	// Skip is how many lines lie above the table.
	Skip *int
	// Header says whether the table starts with the columns' names.
	Header *bool
	// Delimiter stands between the fields. ' ' is any run of spaces and tabs.
	Delimiter rune
	// Decimal is '.' or ',', for a file in which 1,234 could mean two things.
	Decimal rune
	// DateOrder is "dmy", "mdy" or "ymd", for dates such as 01/02/03.
	DateOrder string
	// Missing are texts or numbers that mark a missing value, besides NA and the like.
	Missing []string
	// Names are those of columns that the table should have. The line that holds most of them is
	// the header, and the table may then have no rows, or only words. If no line has any, they play no part.
	Names []string
	// Weeks reads 202352 and 2023-52 as ISO weeks.
	Weeks bool
	// TimeZone is the zone whose clock the times follow. The default is that of their offsets.
	TimeZone *time.Location
	// Lean halves the memory that a long file takes, by forgetting how its numbers and dates were written.
	Lean bool
}

// Read reads a table of text, such as CSV, a workbook or a Parquet file; each may be gzipped.
// The content decides the format.
func Read(ctx context.Context, r io.Reader, o *Options) (*Frame, error) {
	o = cmp.Or(o, &Options{})
	if o.Skip != nil && *o.Skip < 0 {
		return nil, fault.Errorf(gp.ErrData, "%v cannot be negative", fault.Use("Skip", ""))
	}
	if !slices.Contains([]string{"", "dmy", "mdy", "ymd"}, o.DateOrder) || !slices.Contains([]rune{0, '.', ','}, o.Decimal) {
		return nil, fault.Errorf(gp.ErrData, "%v takes dmy, mdy or ymd, and %v a point or a comma", fault.Use("DateOrder", ""), fault.Use("Decimal", ""))
	}
	source := "the data"
	if file, ok := r.(interface{ Name() string }); ok {
		source = file.Name()
	}
	t, err := table.Read(ctx, r, cmp.Or(o.Source, source), table.Options{
		Encoding: o.Encoding, Sheet: o.Sheet, Skip: o.Skip, Header: o.Header, Delimiter: o.Delimiter, Decimal: o.Decimal, DateOrder: dates.Order(o.DateOrder),
		Missing: slices.Clone(o.Missing), Names: o.Names, Weeks: o.Weeks, Zone: o.TimeZone, KeepText: !o.Lean,
	})
	if err != nil {
		return nil, err
	}
	f := &Frame{file: t}
	for _, c := range t.Columns {
		f.columns = append(f.columns, columnOf(c, t.Rows))
	}
	return f, nil
}

// ReadFile is [Read] for the file at path.
func ReadFile(ctx context.Context, path string, o *Options) (*Frame, error) {
	file, err := table.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(ctx, file, o)
}

func columnOf(c *table.Column, rows int) *Column {
	return &Column{name: c.Name, kind: Kind(c.Kind), rows: rows, stamp: c.Stamp, text: c.Text, calendar: c.Calendar, clock: c.ClockNote, file: c}
}

// reread returns the column as it is when its cells are changed, and read under further options.
func (c *Column) reread(more table.Options, change func(cell string) string) *Column {
	if c.file == nil {
		return columnOf(table.Parse(c.name, c.rows, func(row int) string { return change(c.text(row)) }, more), c.rows)
	}
	again := c.file.Reread(more, change)
	column := columnOf(again, again.Len()).Renamed(c.name)
	if c.origin != nil {
		return column.pick(c.origin)
	}
	return column
}

// Like returns the column as it would have been read with the given markers of a
// missing value and, if the label is one of ISO weeks, with Options.Weeks.
func (c *Column) Like(label gp.Column, missing []string) *Column {
	more := table.Options{Missing: missing, Weeks: label.Weeks != "" && c.calendar.Weeks == ""}
	if c.file == nil || c.file.Knows(more) {
		return c
	}
	return c.reread(more, func(cell string) string { return cell })
}

// Censored reads a column of numbers some of which are only bounds, such as <0.5 or >100.
// It returns the numbers, and for each row −1 if the value lies below its number, +1
// if above, and otherwise 0. If the column is not like that, it returns c and nil.
func (c *Column) Censored() (numbers *Column, sides []int) {
	if c.Check() == nil {
		return c, nil
	}
	sides = make([]int, c.rows)
	for row := range sides {
		_, sides[row] = table.CutBound(c.text(row))
	}
	if !slices.ContainsFunc(sides, func(side int) bool { return side != 0 }) {
		return c, nil
	}
	numbers = c.reread(table.Options{}, func(cell string) string {
		number, _ := table.CutBound(cell)
		return number
	})
	if numbers.kind != Number || (c.kind == String && numbers.Check() != nil) { // levels such as <18 and 18-65
		return c, nil
	}
	return numbers, sides
}
