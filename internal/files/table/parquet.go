package table

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"example.com/covary/internal/files/parquet"
	"example.com/covary/internal/files/safetext"
)

// readParquet reads each column as a workbook's would be read. Its rows count as lines from 1.
func readParquet(ctx context.Context, packed []byte, o Options) (*Table, error) {
	file, err := parquet.Open(packed)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case file.Rows < 0 || file.Rows == 0 && o.Names == nil || len(file.Columns) == 0:
		return nil, badData("the Parquet file has no rows of single values")
	case len(file.Columns) > MaxColumns || file.Rows > MaxCells/int64(len(file.Columns)):
		return nil, errTooManyCells
	case file.Bytes > MaxBytes:
		return nil, overLimit(MaxBytes)
	}
	t := &Table{form: form{Options: o, typed: true}, Rows: int(file.Rows), Named: true, Missing: o.Missing, jumps: jumps{{0, 1}}}
	for _, from := range file.Columns {
		c := &Column{Name: tidyName(from.Name), table: t}
		err := from.Each(func(field string) error {
			if c.Len() == t.Rows {
				return errors.New("a column is too long")
			}
			c.addText(field)
			return ctx.Err()
		})
		if err != nil || c.Len() < t.Rows {
			return nil, cmp.Or(ctx.Err(), unreadable(cmp.Or(err, io.ErrUnexpectedEOF)))
		}
		t.Columns = append(t.Columns, c)
	}
	if file.Lists != nil {
		t.note("did not read the columns of lists: %s", safetext.QuoteAll(file.Lists))
	}
	t.settle()
	return t, nil
}

func tidyName(name string) string { return strings.Join(strings.Fields(name), " ") }
