package xlsx

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// ErrTooManyCells says that a sheet has more than the caller allows.
var ErrTooManyCells = errors.New("too many cells")

// Cells is the content of a sheet. Rows and columns count from 0.
type Cells struct {
	Rows                      [][]string // each ends at its last value
	HiddenRows, HiddenColumns map[int]bool
	Merged                    bool // some cells took their value from a merged cell above

	room int // for further cells
}

// cell is the XML of one (ECMA-376 part 1, 18.3.1.4).
type cell struct {
	Style   int       `xml:"s,attr"`
	Type    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
}

// Read reads a sheet of at most that many cells.
func (b *Book) Read(ctx context.Context, s Sheet, limit int) (*Cells, error) {
	alias := rand.Text() // excelize refuses the long and odd names that programs other than Excel write
	if err := b.file.SetSheetName(s.Name, alias); err != nil {
		return nil, err
	}
	c := &Cells{HiddenRows: map[int]bool{}, HiddenColumns: map[int]bool{}, room: limit}
	values, err := b.file.Rows(alias)
	for err == nil && values.Next() {
		var row []string
		row, err = values.Columns(excelize.Options{RawCellValue: true})
		for j := range row {
			row[j] = strings.TrimSpace(row[j])
		}
		c.Rows = append(c.Rows, row)
		err = cmp.Or(err, c.take(len(row)+1), ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	return c, b.interpret(ctx, s, c)
}

func (c *Cells) take(cells int) error {
	if c.room -= cells; c.room < 0 {
		return ErrTooManyCells
	}
	return nil
}

// interpret goes through the sheet's XML, and rewrites the raw values by what it says of them.
func (b *Book) interpret(ctx context.Context, s Sheet, c *Cells) error {
	d, formats := b.decoder(s.part), b.formats()
	// By column, the formulas whose result is 0 in a workbook that asks to be calculated, and whether any has another.
	zeros, calculated := map[int][]*string{}, map[int]bool{}
	var err error
	for line, column := 0, 0; err == nil; err = cmp.Or(err, ctx.Err()) {
		var token xml.Token
		token, err = d.Token()
		e, _ := token.(xml.StartElement)
		hidden, _ := strconv.ParseBool(attribute(e, "hidden"))
		switch e.Name.Local {
		case "col":
			for j := max(1, number(e, "min")); hidden && j <= min(number(e, "max"), excelize.MaxColumns); j++ {
				c.HiddenColumns[j-1] = true
			}
		case "row":
			line, column = cmp.Or(number(e, "r"), line+1), 0
			c.HiddenRows[line-1] = hidden
		case "mergeCell":
			err = c.fillMerged(attribute(e, "ref"))
		case "c":
			stated, _, _ := excelize.CellNameToCoordinates(attribute(e, "r"))
			column = cmp.Or(max(0, stated), column+1)
			var x cell
			if err = d.DecodeElement(&x, &e); line > len(c.Rows) || column > len(c.Rows[line-1]) {
				continue
			}
			row := c.Rows[line-1][:column]
			if x.Formula != nil && x.Value != nil && *x.Value == "0" && b.stale {
				zeros[column] = append(zeros[column], &row[column-1])
			} else if x.Formula != nil && !x.isUncalculated() {
				calculated[column] = true
			}
			row[column-1] = b.spell(x, formats[x.Style], row)
		}
	}
	for column, cells := range zeros {
		for i := 0; i < len(cells) && !calculated[column]; i++ {
			*cells[i] = Uncalculated
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (x cell) isUncalculated() bool {
	return x.Formula != nil && (x.Value == nil || *x.Value == "" && x.Type != "str")
}

// fillMerged repeats the first cell of a range such as A2:A5 in the rows below it, unless they are empty.
func (c *Cells) fillMerged(span string) error {
	from, to, _ := strings.Cut(span, ":")
	left, top, err := excelize.CellNameToCoordinates(from)
	_, bottom, _ := excelize.CellNameToCoordinates(to)
	if err != nil || top > len(c.Rows) || left > len(c.Rows[top-1]) || c.Rows[top-1][left-1] == "" {
		return nil
	}
	for i := top; i < min(bottom, len(c.Rows)) && err == nil; i++ {
		lacking := max(0, left-len(c.Rows[i]))
		if err = c.take(lacking + 1); len(c.Rows[i]) > 0 {
			c.Rows[i] = append(c.Rows[i], make([]string, lacking)...)
			c.Rows[i][left-1], c.Merged = c.Rows[top-1][left-1], true
		}
	}
	return err
}

func number(e xml.StartElement, name string) int {
	n, _ := strconv.Atoi(attribute(e, name))
	return n
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
