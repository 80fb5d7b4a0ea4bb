// Package parquet gives the columns of a Parquet file as a CSV file would have them.
package parquet

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

// File is an open Parquet file. A damaged one may cause a panic.
type File struct {
	Rows    int64
	Bytes   int64 // after decompression, as the file states it
	Columns []Column
	Lists   []string // the names of the columns that hold lists or maps, which are not read
}

// Column has one value in each row. A field of a struct is named parent.field.
type Column struct {
	Name string
	leaf *parquet.Column
	zone *time.Location
}

// pandas is what that library adds to a file: which columns are its index, and their time zones.
type pandas struct {
	Index   []any `json:"index_columns"`
	Columns []struct {
		Name     string `json:"field_name"`
		Metadata struct{ Timezone string }
	}
}

// Open reads a file's schema.
func Open(packed []byte) (*File, error) {
	file, err := parquet.OpenFile(bytes.NewReader(packed), int64(len(packed)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	f := &File{Rows: file.NumRows()}
	for _, group := range file.Metadata().RowGroups {
		f.Bytes += group.TotalByteSize
	}
	var frame pandas
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &frame) // other writers leave none
	zones := map[string]string{}
	for _, c := range frame.Columns {
		zones[c.Name] = c.Metadata.Timezone
	}
	var index []Column
	for _, leaf := range leaves(file.Root()) {
		c := Column{Name: strings.Join(leaf.Path(), "."), leaf: leaf, zone: time.UTC}
		if zone, err := time.LoadLocation(zones[c.Name]); err == nil {
			c.zone = zone
		}
		switch {
		case leaf.MaxRepetitionLevel() > 0:
			f.Lists = slices.Compact(append(f.Lists, leaf.Path()[0]))
		case strings.HasPrefix(c.Name, "__index_level_"):
			c.Name = ""
			fallthrough
		case slices.Contains(frame.Index, any(c.Name)):
			index = append(index, c)
		default:
			f.Columns = append(f.Columns, c)
		}
	}
	f.Columns = append(index, f.Columns...) // pandas stores its index last, where it would be taken for the target
	return f, nil
}

func leaves(c *parquet.Column) (all []*parquet.Column) {
	if c.Leaf() {
		return []*parquet.Column{c}
	}
	for _, child := range c.Columns() {
		all = append(all, leaves(child)...)
	}
	return all
}

// Each calls use with each cell in turn, until that fails. A null is "".
func (c Column) Each(use func(cell string) error) error {
	pages := c.leaf.Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		values, reader := make([]parquet.Value, 1024), page.Values()
		for n := 0; err == nil; {
			n, err = reader.ReadValues(values)
			for _, v := range values[:n] {
				if err := use(c.spell(v)); err != nil {
					return err
				}
			}
		}
		parquet.Release(page)
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
}
