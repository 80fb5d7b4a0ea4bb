// Package xlsx gives a workbook's rows as a CSV file would have them.
//
// excelize unpacks the workbook and streams the values. Its stream leaves out what
// they mean (formats, types, formulas, merged cells) and takes damage for the end
// of a sheet, so one pass over the sheet's XML comes first (scan.go).
package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/covary/internal/calendar/dates"
)

// Book is an open workbook. A damaged one may cause a panic, as excelize trusts its indices.
type Book struct {
	Sheets []Sheet
	Epoch  dates.Epoch

	file  *excelize.File
	stale bool // the writer left it to the reader to calculate the formulas
}

// Sheet is one of a workbook's sheets.
type Sheet struct {
	Name    string
	Visible bool
	part    string // the base name of its XML file
}

// Open unpacks a workbook in memory. The caller has checked its size.
func Open(packed []byte, limit int64) (*Book, error) {
	file, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, err
	}
	if len(file.GetSheetList()) == 0 {
		return nil, errors.New("it has no sheets")
	}
	b, index := &Book{file: file}, file.WorkBook
	b.stale = index.CalcPr != nil && index.CalcPr.FullCalcOnLoad
	switch {
	case index.WorkbookPr != nil && index.WorkbookPr.Date1904:
		b.Epoch = dates.From1904
	case index.FileVersion != nil && index.FileVersion.AppName == "Calc":
		b.Epoch = dates.From1899
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	if err := b.decoder("workbook.xml.rels").Decode(&links); err != nil {
		return nil, err
	}
	parts := map[string]string{}
	for _, link := range links.Relationship {
		parts[link.ID] = path.Base(strings.ReplaceAll(link.Target, `\`, "/"))
	}
	for _, s := range index.Sheets.Sheet {
		b.Sheets = append(b.Sheets, Sheet{s.Name, s.State == "" || s.State == "visible", parts[s.ID]})
	}
	return b, nil
}

// decoder reads the XML file with that base name. A chart may share a sheet's name.
func (b *Book) decoder(base string) *xml.Decoder {
	var content []byte
	for name, part := range b.file.Pkg.Range {
		if name, _ := name.(string); path.Base(name) == base && (content == nil || strings.Contains(name, "worksheets/")) {
			content, _ = part.([]byte)
		}
	}
	d := xml.NewDecoder(bytes.NewReader(content))
	d.CharsetReader = b.file.CharsetReader
	return d
}

// Rows is a sheet that is being read.
type Rows struct {
	Line   int // of the row last returned, from 1
	Merged int // how many cells so far took their value from a merged cell above

	*meanings
	epoch  dates.Epoch
	values *excelize.Rows
	above  map[int]merge // by column, the last merged cell that began in it
}

// Rows starts to read a sheet.
func (b *Book) Rows(ctx context.Context, s Sheet) (*Rows, error) {
	m, err := b.scan(ctx, s)
	if err != nil {
		return nil, err
	}
	// excelize refuses the long and odd names that programs other than Excel write.
	alias := rand.Text()
	if err := b.file.SetSheetName(s.Name, alias); err != nil {
		return nil, err
	}
	values, err := b.file.Rows(alias)
	return &Rows{meanings: m, epoch: b.Epoch, values: values, above: map[int]merge{}}, err
}

// Next returns the next row's cells, or io.EOF.
func (r *Rows) Next() ([]string, error) {
	if !r.values.Next() {
		return nil, cmp.Or(r.values.Error(), io.EOF)
	}
	r.Line++
	cells, err := r.values.Columns(excelize.Options{RawCellValue: true})
	for j := range cells {
		cells[j] = strings.TrimSpace(cells[j])
	}
	for _, m := range r.marks[r.Line] {
		if m.column < len(cells) {
			cells[m.column] = r.spell(m, cells)
		}
	}
	return r.fillMerged(cells), err
}

// IsHiddenRow reports whether the row last returned is hidden or filtered out.
func (r *Rows) IsHiddenRow() bool { return r.hiddenRows[r.Line] }

// IsHiddenColumn reports whether a column, counted from 0, is hidden.
func (r *Rows) IsHiddenColumn(j int) bool {
	return slices.ContainsFunc(r.hiddenColumns, func(run [2]int) bool { return run[0] <= j+1 && j+1 <= run[1] })
}

// fillMerged repeats a merged cell in the rows below its first, unless they are empty.
func (r *Rows) fillMerged(cells []string) []string {
	for j, m := range r.above {
		switch {
		case r.Line > m.lastLine:
			delete(r.above, j)
		case len(cells) > 0 && m.value != "":
			cells = append(cells, make([]string, max(0, j+1-len(cells)))...)
			cells[j] = m.value
			r.Merged++
		}
	}
	for _, m := range r.merges[r.Line] {
		if m.column < len(cells) {
			m.value = cells[m.column]
			r.above[m.column] = m
		}
	}
	return cells
}
