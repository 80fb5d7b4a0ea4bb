package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/covary/internal/files/safetext"
)

// readWorkbook reads the sheet asked for, or the first visible one with a table.
func readWorkbook(ctx context.Context, r io.Reader, o Options) (t *Table, err error) {
	packed, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if err := checkArchive(ctx, packed); err != nil {
		return nil, err
	}
	defer func() {
		if value := recover(); value != nil { // excelize trusts the indices in a file
			t, err = nil, badWorkbook(value)
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{
		UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: MaxWorkbookBytes, // so no temporary files
	})
	if err != nil {
		return nil, badWorkbook(err)
	}
	defer book.Close()
	names, err := sheetsToTry(book, o.Sheet)
	if err != nil {
		return nil, err
	}
	marked, err := markStyles(book)
	if err != nil {
		return nil, badWorkbook(err)
	}
	for _, name := range names {
		t, err = readSheet(ctx, book, name, marked, o)
		if errors.Is(err, errNoRows) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("sheet %s: %w", safetext.Quote(name), err)
		}
		if len(names) > 1 {
			t.Notes = append(t.Notes, fmt.Sprintf("read the sheet %s of %s (--sheet picks another)", safetext.Quote(name), quoteAll(names)))
		}
		return t, nil
	}
	return nil, badData("there are no rows of numbers or dates in the sheets tried: %s", quoteAll(names))
}

func badWorkbook(cause any) error {
	return badData("this is not a readable xlsx workbook (%v): save it again as .xlsx or CSV, or unpack it if it is a zip archive", cause)
}

func sheetsToTry(book *excelize.File, wanted string) ([]string, error) {
	all := book.GetSheetList()
	var names []string
	for _, name := range all {
		if visible, _ := book.GetSheetVisible(name); wanted == "" && visible || wanted != "" && SameName(name, wanted) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		return names, nil
	}
	if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(all) {
		return all[n-1 : n], nil
	}
	if len(all) == 0 {
		return nil, badWorkbook("it has no sheets")
	}
	return nil, badData("there is no sheet %s: give --sheet one of %s", safetext.Quote(wanted), quoteAll(all))
}

// sheet yields a sheet's rows as records, with dates, times and percentages spelled out.
type sheet struct {
	ctx            context.Context
	raw, formatted *excelize.Rows // formatted is nil if no style is marked
	from1904       bool
	line, skip     int
}

func readSheet(ctx context.Context, book *excelize.File, name string, marked bool, o Options) (t *Table, err error) {
	s := sheet{ctx: ctx}
	if o.Skip != nil {
		s.skip = *o.Skip
	}
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		s.from1904 = *props.Date1904
	}
	if s.raw, err = book.Rows(name); err == nil && marked {
		s.formatted, err = book.Rows(name)
	}
	if err != nil {
		return nil, badWorkbook(err)
	}
	o.Delimiter = '\t'
	return build(s.next, form{Options: o, sheet: true})
}

func (s *sheet) next() (record, error) {
	if err := s.ctx.Err(); err != nil {
		return record{}, err
	}
	if !s.raw.Next() {
		if err := s.raw.Error(); err != nil {
			return record{}, badWorkbook(err)
		}
		return record{}, io.EOF
	}
	s.line++
	fields, err := s.raw.Columns(excelize.Options{RawCellValue: true})
	var shown []string
	if err == nil && s.formatted != nil && s.formatted.Next() {
		shown, err = s.formatted.Columns()
	}
	switch {
	case err != nil:
		return record{}, badWorkbook(err)
	case s.line > excelize.TotalRows:
		return record{}, badWorkbook("it has more rows than a sheet can")
	case len(fields) > MaxColumns:
		return record{}, tooManyColumns(s.line)
	case s.line <= s.skip:
		return record{line: s.line}, nil
	}
	for j, field := range fields {
		fields[j] = strings.TrimSpace(field)
		if j < len(shown) {
			fields[j] = s.spell(fields[j], shown[j], fields[:j])
		}
	}
	r := record{line: s.line, fields: fields}
	if r.filled() == 1 && isComment(fields[0]) {
		return record{line: s.line, comment: fields[0]}, nil
	}
	return r, nil
}
