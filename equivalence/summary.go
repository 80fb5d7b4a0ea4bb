package equivalence

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels/basis"
)

const (
	// extraColumns follow the M columns of Φ in a summary: the targets y, and
	// targets that are all 1, whose fit is the sum of the equivalent kernel.
	extraColumns = 2

	// blockRows keeps a block of a few dozen columns in the fastest cache.
	blockRows = 256
	// taskBlocks makes a task long enough that merging its result costs little.
	taskBlocks = 64
)

// summarize returns the triangle of C^−½·[Φ | y | 1] for m basis functions: all
// that the rows say about the weights, under any prior. It holds only a few
// rows of Φ at a time, unless the noise is correlated.
func (b *batch) summarize(ctx context.Context, functions basis.Basis, m int) (*mat.Dense, error) {
	n, size := b.x.Len, m+extraColumns
	block := max(blockRows, size)
	if b.correlated() {
		block = n
	}
	share := block * taskBlocks
	parts := make([]*mat.Dense, max(1, (n+share-1)/share))
	err := parallel.For(ctx, len(parts), func(ctx context.Context, task int) (err error) {
		parts[task], err = b.summarizeRows(ctx, functions, m, task*share, min(n, (task+1)*share), block)
		return err
	})
	if err != nil {
		return nil, err
	}
	total := parts[0]
	for _, part := range parts[1:] {
		total, err = merge(ctx, total, part)
		if err != nil {
			return nil, err
		}
	}
	return total, nil
}

// summarizeRows stacks each block of rows on the triangle of those before it.
func (b *batch) summarizeRows(ctx context.Context, functions basis.Basis, m, from, to, block int) (*mat.Dense, error) {
	size := m + extraColumns
	r := mat.NewDense(size, size, nil)
	room, stack := newColumns(min(block, to-from)+size, size), make(columns, size)
	point, phi := make([]float64, b.x.Dim), make([]float64, m)
	for ; from < to; from += block {
		rows := min(block, to-from)
		for i := range rows {
			if err := evaluate(phi, functions, b.x.Point(point, from+i), from+i); err != nil {
				return nil, err
			}
			for j, v := range phi {
				room[j][i] = v
			}
			room[m][i], room[m+1][i] = b.y[from+i], 1
		}
		for j := range stack {
			stack[j] = room[j][:rows+size]
			b.whiten(stack[j][:rows], from)
			mat.Col(stack[j][rows:], j, r)
		}
		var err error
		r, err = stack.triangle(ctx)
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// evaluate stores φ(x) in phi, and refuses values that are not finite.
func evaluate(phi []float64, functions basis.Basis, x []float64, row int) error {
	functions.Eval(phi, x)
	if j := points.FirstNotFinite(phi); j >= 0 {
		return fault.InRows(fault.ErrData, "basis function %d is %v in %v; rescale x or choose another basis", j, phi[j], fault.Row(row))
	}
	return nil
}
