package linalg

import (
	"context"

	"example.com/covary/internal/numeric/vecmath"
)

// InverseDiagonal returns the diagonal of (L·Lᵀ)⁻¹, in N³/3 operations. Its entries
// are the sums of squares of the columns of L⁻¹, which are found a stripe at a time
// and not kept, so L stays as it is.
func InverseDiagonal(ctx context.Context, l Matrix) ([]float64, error) {
	n := l.Rows
	diagonal := make([]float64, n)
	p := newPlan(ctx, n, n, n/6)
	width := maxWidth
	if p.workers > 1 { // the first stripe is 3·width/N of the work, and must not outlast the others
		width = min(width, roundUp(ceilDiv(n, 6*p.workers), pairCols))
	}
	p.stripes(n, width, func(j, cols int) { addInverseSquares(ctx, diagonal[j:j+cols], l, j) })
	return diagonal, p.run()
}

// addInverseSquares adds to sums the squares in the columns of L⁻¹ from j on.
func addInverseSquares(ctx context.Context, sums []float64, l Matrix, j int) {
	n, width, step := l.Rows, roundUp(len(sums), tileCols), blockSize(l.Rows)
	x := borrow(n-j, width, width) // the rows above j are zero
	defer x.Release()
	x.clear()
	for c := range sums {
		x.Set(c, c, 1)
	}
	// The blocks end in the same places for every stripe, which fixes the order of the sums.
	for k := j; k < n && ctx.Err() == nil; k = roundUp(k+1, step) {
		end := min(n, roundUp(k+1, step))
		for c, cols := 0, 0; c < width && j+c < end; c += cols {
			// Where X is a triangle, narrow pieces skip most of its zeros.
			cols = min(width-c, max(k-j-c, pairCols))
			top := max(k, j+c)
			eliminate(l.View(top, top, n-top, end-top), x.View(top-j, c, n-top, cols))
		}
		for i := k; i < end; i++ {
			row := x.Row(i - j)
			vecmath.MulAdd(sums, row, row)
		}
	}
}
