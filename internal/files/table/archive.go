package table

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// checkArchive refuses a workbook that unpacks to too much, or whose sheets are
// damaged: excelize would take a fault in a sheet's XML for its end.
func checkArchive(ctx context.Context, packed []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return badWorkbook(err)
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, MaxWorkbookBytes+1); size > MaxWorkbookBytes {
			return overLimit(MaxWorkbookBytes)
		}
	}
	for _, part := range archive.File {
		if strings.Contains(part.Name, "worksheets/") && strings.HasSuffix(part.Name, ".xml") {
			if err := checkXML(ctx, part); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				return badWorkbook(err)
			}
		}
	}
	return nil
}

func checkXML(ctx context.Context, part *zip.File) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	decoder := xml.NewDecoder(&guard{ctx: ctx, r: r, limit: MaxWorkbookBytes})
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
