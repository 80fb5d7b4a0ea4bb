package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
)

const (
	// blockRows is how many rows are held at once: enough to pay for packing an M×M operand.
	blockRows = 480
	// chunkRows is how many rows one task takes.
	chunkRows = 5 * blockRows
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

// eachBlockInParallel calls visit for the blocks of that many rows.
func eachBlockInParallel(ctx context.Context, rows int, visit func(ctx context.Context, from, to int) error) error {
	return parallel.For(ctx, (rows+blockRows-1)/blockRows, func(ctx context.Context, block int) error {
		from := block * blockRows
		return visit(ctx, from, min(from+blockRows, rows))
	})
}

// eachChunk calls visit for the chunks of the rows [from, to), in parallel.
func eachChunk(ctx context.Context, from, to int, visit func(ctx context.Context, chunk, from, to int) error) error {
	return parallel.For(ctx, chunks(to-from), func(ctx context.Context, chunk int) error {
		first := from + chunk*chunkRows
		return visit(ctx, chunk, first, min(first+chunkRows, to))
	})
}

func chunks(rows int) int { return (rows + chunkRows - 1) / chunkRows }

func transposeInPlace(m linalg.Matrix) {
	for i := range m.Rows {
		row := m.Row(i)
		for j, v := range row[:i] {
			row[j] = m.At(j, i)
			m.Set(j, i, v)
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
	if err := apply(m); err != nil {
		return err
	}
	transposeInPlace(m)
	return apply(m)
}
