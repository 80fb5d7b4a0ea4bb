package frame

import (
	"context"
	"io"

	"example.com/covary/internal/files/table"
)

// WriteCSV writes the frame with a header. Numbers have all their digits and a decimal
// point, and no text can act as a spreadsheet's formula or a terminal's escape.
func (f *Frame) WriteCSV(ctx context.Context, out io.Writer) error {
	w := table.NewWriter(out)
	w.Text(Names(f.columns)...)
	err := w.EndRow()
	for row := 0; row < f.Len() && err == nil; row++ {
		for _, c := range f.columns {
			if c.kind == Number && c.file == nil {
				w.Number(c.Value(row))
			} else {
				w.Text(c.text(row))
			}
		}
		if err = w.EndRow(); err == nil {
			err = ctx.Err()
		}
	}
	if err != nil {
		return err
	}
	return w.Flush()
}
