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
func readWorkbook(ctx context.Context, packed []byte, o Options) (t *Table, err error) {
	book, err := openWorkbook(packed)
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

func openWorkbook(packed []byte) (*xlsx.Book, error) {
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
	cells, err := book.Read(ctx, s, MaxCells)
	if errors.Is(err, xlsx.ErrTooManyCells) {
		return nil, errTooManyCells
	} else if err != nil {
		return nil, badWorkbook(err)
	}
	var hidden lineSet
	line := *cmp.Or(o.Skip, new(int))
	next := func() (record, error) {
		for line++; line <= len(cells.Rows); line++ {
			r := record{line: line, fields: cells.Rows[line-1]}
			switch {
			case len(r.fields) > MaxColumns:
				return r, errTooManyCells
			case cells.HiddenRows[line-1] && !r.blank():
				hidden.add(r)
				continue
			case r.filled() == 1 && isComment(r.fields[0]):
				r.fields, r.comment = nil, r.fields[0]
			}
			return r, ctx.Err()
		}
		return record{}, io.EOF
	}
	o.Delimiter = '\t'
	t, err := build(next, form{Options: o, typed: true, epoch: book.Epoch, hidden: cells.HiddenColumns})
	if err == nil && hidden.count() > 0 {
		t.note("skipped %s (%s): unhide any that you want used", safetext.Count(hidden.count(), "hidden row"), &hidden)
	}
	if err == nil && cells.Merged {
		t.note("repeated each merged cell in the rows that it spans")
	}
	return t, err
}
