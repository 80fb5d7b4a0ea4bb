package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/xlsx"
)

// readWorkbook reads the sheet asked for, or the first visible one with a table.
func readWorkbook(ctx context.Context, r io.Reader, o Options) (t *Table, err error) {
	defer func() {
		if value := recover(); value != nil {
			t, err = nil, badWorkbook(value)
		}
	}()
	book, err := openWorkbook(r)
	if err != nil {
		return nil, err
	}
	sheets, err := sheetsToTry(book.Sheets, o.Sheet)
	if err != nil {
		return nil, err
	}
	for _, s := range sheets {
		t, err = readSheet(ctx, book, s, o)
		if errors.Is(err, errNoRows) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("sheet %s: %w", safetext.Quote(s.Name), cmp.Or(ctx.Err(), err))
		}
		if len(sheets) > 1 {
			t.note("read the sheet %s of %s (%v picks another)", safetext.Quote(s.Name), sheetNames(sheets), fault.Use("Sheet", ""))
		}
		return t, nil
	}
	return nil, badData("there are no visible rows of numbers or dates in the sheets tried: %s", sheetNames(sheets))
}

func openWorkbook(r io.Reader) (*xlsx.Book, error) {
	packed, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, badWorkbook(err)
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, MaxWorkbookBytes+1); size > MaxWorkbookBytes {
			return nil, overLimit(MaxWorkbookBytes)
		}
	}
	book, err := xlsx.Open(packed, MaxWorkbookBytes)
	if err != nil {
		return nil, badWorkbook(err)
	}
	return book, nil
}

func badWorkbook(cause any) error {
	return badData("this is not a readable xlsx workbook (%v): save it again as .xlsx or CSV, or unpack it if it is a zip archive", cause)
}

func sheetsToTry(all []xlsx.Sheet, wanted string) ([]xlsx.Sheet, error) {
	unwanted := func(s xlsx.Sheet) bool {
		return wanted == "" && !s.Visible || wanted != "" && !safetext.SameName(s.Name, wanted)
	}
	if sheets := slices.DeleteFunc(slices.Clone(all), unwanted); len(sheets) > 0 {
		return sheets, nil
	}
	if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(all) {
		return all[n-1 : n], nil
	}
	return nil, badData("there is no sheet %s: give %v one of %s", safetext.Quote(wanted), fault.Use("Sheet", ""), sheetNames(all))
}

func sheetNames(sheets []xlsx.Sheet) string {
	var names []string
	for _, s := range sheets {
		names = append(names, s.Name)
	}
	return safetext.QuoteAll(names)
}

func readSheet(ctx context.Context, book *xlsx.Book, s xlsx.Sheet, o Options) (*Table, error) {
	rows, err := book.Rows(ctx, s)
	if err != nil {
		return nil, badWorkbook(err)
	}
	var hidden lineSet
	next := func() (record, error) {
		fields, err := rows.Next()
		for err == nil && rows.IsHiddenRow() {
			if r := (record{line: rows.Line, fields: fields}); !r.blank() {
				hidden.add(r)
			}
			fields, err = rows.Next()
		}
		r := record{line: rows.Line, fields: fields}
		switch {
		case errors.Is(err, io.EOF) || ctx.Err() != nil:
			return r, cmp.Or(ctx.Err(), err)
		case err != nil:
			return r, badWorkbook(err)
		case len(fields) > MaxColumns:
			return r, errTooManyCells
		case o.Skip != nil && r.line <= *o.Skip:
			r.fields = nil
		case r.filled() == 1 && isComment(fields[0]):
			r.fields, r.comment = nil, fields[0]
		}
		return r, nil
	}
	o.Delimiter = '\t'
	t, err := build(next, form{Options: o, typed: true, epoch: book.Epoch, isHidden: rows.IsHiddenColumn})
	if err == nil && hidden.count > 0 {
		t.note("skipped %s (%s): unhide any that you want used", safetext.Count(hidden.count, "hidden row"), &hidden)
	}
	if err == nil && rows.Merged > 0 {
		t.note("repeated each merged cell in the rows that it spans")
	}
	return t, err
}
