package table

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"example.com/covary/internal/files/safetext"
)

// Writer writes CSV in which no text can act as a formula or a terminal escape.
type Writer struct {
	csv *csv.Writer
	row []string
}

// NewWriter returns a Writer to w. The caller must call Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{csv: csv.NewWriter(w)} }

// Text adds cells of text to the row. One that a spreadsheet would evaluate gets
// an apostrophe in front, unless it is only a signed number.
func (w *Writer) Text(cells ...string) {
	for _, text := range cells {
		text = safetext.Block(text)
		if start := normalize(strings.TrimSpace(text)); len(start) > 1 && strings.ContainsAny(start[:1], "=+-@") &&
			new(form).parse(start).kind != Number {
			text = "'" + text
		}
		w.row = append(w.row, text)
	}
}

// Number adds numbers to the row, as [FormatNumber] gives them.
func (w *Writer) Number(values ...float64) {
	for _, v := range values {
		w.row = append(w.row, FormatNumber(v))
	}
}

// FormatNumber returns v in full precision, and NaN as an empty cell.
func FormatNumber(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case size >= 1e-4 && size < 1e15:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// EndRow writes the row.
func (w *Writer) EndRow() error {
	err := w.csv.Write(w.row)
	w.row = w.row[:0]
	return err
}

// Flush writes what is buffered.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}
