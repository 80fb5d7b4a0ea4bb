// Package xlsx gives a workbook's rows as a CSV file would have them.
//
// excelize unpacks the workbook and streams the values. Its stream leaves out what
// they mean (formats, types, formulas, merged cells) and takes damage for the end
// of a sheet, so a pass over the sheet's XML follows (cells.go).
package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"path"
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

// workbook is what matters in workbook.xml. excelize's own types for it are private, and change between its releases.
type workbook struct {
	Version struct {
		Application string `xml:"appName,attr"`
	} `xml:"fileVersion"`
	Properties struct {
		Date1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		OnLoad bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		ID    string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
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
	b := &Book{file: file}
	var index workbook
	if err := b.decoder("workbook.xml").Decode(&index); err != nil {
		return nil, err
	}
	b.stale = index.Calculation.OnLoad
	switch {
	case index.Properties.Date1904:
		b.Epoch = dates.From1904
	case index.Version.Application == "Calc":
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
	for _, s := range index.Sheets {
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
