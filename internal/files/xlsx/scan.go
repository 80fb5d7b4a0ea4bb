package xlsx

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// meanings is what a sheet says about its values. The maps are by line.
type meanings struct {
	marks         map[int][]mark
	merges        map[int][]merge
	calculated    map[int]bool // by column: some formula has a result other than 0
	hiddenRows    map[int]bool
	hiddenColumns [][2]int // the first and last of each run, from 1
}

// mark is a cell that is more than its raw value. Columns count from 0.
type mark struct {
	column int
	format format
	result result
}

// result says whether a cell is a formula whose value cannot be trusted.
type result uint8

const (
	absent result = iota + 1
	filler        // 0, in a workbook that asks to be calculated on opening
)

// merge is a cell that spans several rows.
type merge struct {
	column, lastLine int
	value            string
}

// scan reads a sheet's XML (ECMA-376 part 1, 18.3.1).
func (b *Book) scan(ctx context.Context, s Sheet) (*meanings, error) {
	m := &meanings{marks: map[int][]mark{}, merges: map[int][]merge{}, calculated: map[int]bool{}, hiddenRows: map[int]bool{}}
	d, formats := b.decoder(s.part), b.formats()
	for line, column := 0, 0; ctx.Err() == nil; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return m, nil
		}
		switch e, _ := token.(xml.StartElement); e.Name.Local {
		case "row":
			stated, _ := strconv.Atoi(attribute(e, "r"))
			line, column = cmp.Or(stated, line+1), 0
			m.hiddenRows[line] = isHidden(e)
		case "col":
			first, _ := strconv.Atoi(attribute(e, "min"))
			if last, _ := strconv.Atoi(attribute(e, "max")); isHidden(e) {
				m.hiddenColumns = append(m.hiddenColumns, [2]int{first, last})
			}
		case "c":
			stated, _, _ := excelize.CellNameToCoordinates(attribute(e, "r"))
			if column++; stated > 0 {
				column = stated
			}
			var c cell
			err = d.DecodeElement(&c, &e)
			m.add(line, column-1, c, formats[c.Style], b.stale)
		case "mergeCell":
			from, to, _ := strings.Cut(attribute(e, "ref"), ":")
			left, top, _ := excelize.CellNameToCoordinates(from)
			if _, bottom, _ := excelize.CellNameToCoordinates(to); bottom > top && left > 0 {
				m.merges[top] = append(m.merges[top], merge{column: left - 1, lastLine: bottom})
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

type cell struct {
	Style   int       `xml:"s,attr"`
	Type    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
}

func (m *meanings) add(line, column int, c cell, f format, stale bool) {
	found := mark{column: column}
	if c.Type == "b" {
		found.format = truth
	} else if (c.Type == "" || c.Type == "n") && c.Value != nil {
		found.format = f
	}
	switch {
	case c.Formula == nil:
	case c.Value == nil, *c.Value == "" && c.Type != "str":
		found.result = absent
	case *c.Value == "0" && stale:
		found.result = filler
	default:
		m.calculated[column] = true
	}
	if found.format != plain || found.result != 0 {
		m.marks[line] = append(m.marks[line], found)
	}
}

// isHidden reports whether a row or a column is hidden or filtered out.
func isHidden(e xml.StartElement) bool {
	hidden, _ := strconv.ParseBool(attribute(e, "hidden"))
	return hidden
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
