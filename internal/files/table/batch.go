package table

import (
	"context"
	"errors"
	"io"
	"slices"

	"example.com/covary/internal/numeric/parallel"
)

// batch is a run of records with storage of their own.
type batch struct {
	records []record
	fields  []string
	cells   []cell
	end     error // what stopped the reading after these records, if anything
}

func (b *batch) read(next records) {
	const mostBytes, perField = 1 << 20, 32
	b.records, b.fields = b.records[:0], b.fields[:0]
	for size := 0; size < mostBytes; {
		var r record
		if r, b.end = next(); b.end != nil {
			return
		}
		size += perField + len(r.comment)
		for _, field := range r.fields {
			size += perField + len(field)
		}
		from := len(b.fields)
		b.fields = append(b.fields, r.fields...)
		r.fields = slices.Clip(b.fields[from:])
		b.records = append(b.records, r)
	}
}

func (b *batch) parse(f form) {
	b.cells = slices.Grow(b.cells[:0], len(b.fields))
	for i := range b.records {
		r, from := &b.records[i], len(b.cells)
		for _, field := range r.fields {
			b.cells = append(b.cells, f.parse(field))
		}
		r.cells = b.cells[from:]
	}
}

// takeAll takes the sample and then the remaining records. Parsing their numbers is
// half the work, so one batch is parsed while the one before is taken and the one after is read.
func (b *builder) takeAll(sample []record, next records) error {
	ready, raw, fresh, f := &batch{records: sample}, &batch{}, &batch{}, b.form
	stages := []func() error{
		func() error { raw.parse(f); return nil },
		func() error {
			for _, r := range ready.records {
				if err := b.take(r); err != nil {
					return err
				}
			}
			if ready.end != nil {
				return ready.end
			}
			if raw.end == nil {
				fresh.read(next)
			} else {
				*fresh = batch{end: raw.end}
			}
			return nil
		},
	}
	for {
		// The source itself watches for cancellation.
		err := parallel.For(context.Background(), len(stages), func(_ context.Context, i int) error { return stages[i]() })
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		ready, raw, fresh = raw, fresh, ready
	}
}
