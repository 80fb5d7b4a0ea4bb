package inducing

import (
	"context"
	"sync"

	"example.com/covary/internal/linalg"
	"example.com/covary/internal/parallel"
)

const (
	// blockRows is how many rows are held at once: the depth of one matrix product.
	blockRows = 240
	// chunkRows is how many rows one task takes.
	chunkRows = 10 * blockRows
)

// eachBlock calls visit for the blocks of the rows [from, to), in order.
func eachBlock(from, to int, visit func(from, to int) error) error {
	for ; from < to; from += blockRows {
		if err := visit(from, min(from+blockRows, to)); err != nil {
			return err
		}
	}
	return nil
}

// eachChunk calls visit for the chunks of the rows [from, to), in parallel.
func eachChunk(ctx context.Context, from, to int, visit func(ctx context.Context, chunk, from, to int) error) error {
	return parallel.For(ctx, chunks(to-from), func(ctx context.Context, chunk int) error {
		first := from + chunk*chunkRows
		return visit(ctx, chunk, first, min(first+chunkRows, to))
	})
}

func chunks(rows int) int { return (rows + chunkRows - 1) / chunkRows }

var spaces = sync.Pool{New: func() any { return new([]float64) }}

// borrow returns a matrix with arbitrary contents, and the function that gives it back.
func borrow(rows, cols int) (linalg.Matrix, func()) {
	const cacheLine = 8
	stride := (cols+cacheLine-1)&^(cacheLine-1) | cacheLine // odd in lines, so that rows fall in different cache sets
	space := spaces.Get().(*[]float64)
	if len(*space) < rows*stride {
		*space = make([]float64, rows*stride)
	}
	return linalg.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: *space}, func() { spaces.Put(space) }
}

// transpose stores the transpose of src in dst.
func transpose(dst, src linalg.Matrix) {
	for i := range src.Rows {
		for j, v := range src.Row(i) {
			dst.Set(j, i, v)
		}
	}
}

// mirror copies the lower triangle of m over its upper one.
func mirror(m linalg.Matrix) {
	for i := range m.Rows {
		for j, v := range m.Row(i)[:i] {
			m.Set(j, i, v)
		}
	}
}

// bothSides applies to the symmetric m a map of its rows, and the same to its columns.
func bothSides(m linalg.Matrix, apply func(rows linalg.Matrix) error) error {
	turned := linalg.New(m.Rows, m.Rows)
	if err := apply(m); err != nil {
		return err
	}
	transpose(turned, m)
	m.CopyFrom(turned)
	return apply(m)
}
