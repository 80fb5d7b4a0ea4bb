package linalg

import (
	"context"
	"fmt"
	"math"
)

// PivotError reports the row at which a matrix proved not positive definite.
type PivotError struct{ Row int }

func (e *PivotError) Error() string {
	return fmt.Sprintf("the matrix is not positive definite at row %d", e.Row)
}

// PivotFloor returns what a pivot must exceed in a matrix of order n: N·ε of its
// diagonal entry, since rounding alone could have made a smaller one.
func PivotFloor(n int, diagonal float64) float64 {
	const epsilon = 0x1p-52
	return float64(n) * epsilon * math.Abs(diagonal)
}

// Cholesky replaces the lower triangle of A by L, where A = L·Lᵀ, in N³/3
// operations. It returns a *PivotError for the first pivot that is NaN or not
// above its PivotFloor.
func Cholesky(ctx context.Context, a Matrix) error {
	n := a.Rows
	floors := borrow(1, n, n)
	defer floors.Release()
	for i := range n {
		floors.Data[i] = PivotFloor(n, a.At(i, i))
	}
	p := newPlan(ctx, n, n, n/6)
	for k, step := 0, blockSize(n); k < n; k += step {
		size, depth := min(step, n-k), min(step, k)
		rest := n - k - size
		diagonal, below := a.View(k, k, size, size), a.View(k+size, k, rest, size)
		previous := a.View(k, k-depth, n-k, depth) // the columns that the last step finished

		// One core updates the diagonal block and factors it, while the others
		// update the rows below it (look-ahead).
		p.single(func() error {
			if k > 0 {
				lowerUpdate{c: diagonal, a: previous, alpha: -1, slope: size}.stripe(0, size)
			}
			if good := factorBlock(diagonal, floors.Data[k:]); good < size {
				return &PivotError{Row: k + good}
			}
			return nil
		})
		if k > 0 && rest > 0 {
			update := lowerUpdate{c: a.View(k, k, n-k, n-k), a: previous, alpha: -1, top: size, slope: n - k}
			p.stripesAlongside(n-k, maxWidth, update.stripe)
		}
		p.stripes(rest, maxWidth, func(i, rows int) { solveByBlock(diagonal, below.View(i, 0, rows, size)) })
	}
	return p.run()
}

// factorBlock factors a diagonal block, a strip of rows at a time, and returns
// the number of rows before the first pivot that is not above its floor.
func factorBlock(a Matrix, floors []float64) int {
	for i := 0; i < a.Rows; i += tileCols {
		rows := min(tileCols, a.Rows-i)
		left, corner := a.View(i, 0, rows, i), a.View(i, i, rows, rows)
		if i > 0 {
			p := pack(left, Transposed)
			p.solve(a.View(0, 0, i, i))
			p.unpack(left, Transposed)
			p.multiply(corner, -1, left)
			p.release()
		}
		if good := factorCorner(corner, floors[i:]); good < rows {
			return i + good
		}
	}
	return a.Rows
}

// factorCorner is factorBlock for a few rows, entry by entry.
func factorCorner(a Matrix, floors []float64) int {
	for j := range a.Rows {
		known := a.Row(j)[:j]
		pivot := a.At(j, j)
		for _, v := range known {
			pivot -= v * v
		}
		if !(pivot > floors[j]) {
			return j
		}
		root := math.Sqrt(pivot)
		a.Set(j, j, root)
		for i := j + 1; i < a.Rows; i++ {
			row := a.Data[i*a.Stride:][:j+1]
			entry := row[j]
			for k, v := range known {
				entry -= v * row[k]
			}
			row[j] = entry / root
		}
	}
	return a.Rows
}
