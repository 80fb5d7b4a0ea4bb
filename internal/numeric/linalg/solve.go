package linalg

import (
	"context"
	"slices"

	"example.com/covary/internal/numeric/vecmath"
)

// StripeRows is how many rows SolveRows takes through L in one pass.
const StripeRows = maxWidth

// SolveRows replaces each row r of B by L⁻¹r, that is B by B·L⁻ᵀ, in N²
// operations a row.
func SolveRows(ctx context.Context, l, b Matrix) error {
	n := l.Rows
	if b.Rows < fewRows || n == 0 {
		for j := range n {
			known, diagonal := l.Row(j)[:j], l.At(j, j)
			for i := range b.Rows {
				r := b.Data[i*b.Stride:][:j+1]
				r[j] = (r[j] - vecmath.Dot(known, r)) / diagonal
			}
		}
		return ctx.Err()
	}
	p := newPlan(ctx, b.Rows, n, n/2)
	p.stripes(b.Rows, maxWidth, func(i, rows int) {
		if n <= maxDepth {
			solveByBlock(l, b.View(i, 0, rows, n))
		} else {
			solveStripe(ctx, l, b.View(i, 0, rows, n))
		}
	})
	return p.run()
}

// solveByBlock is SolveRows for an L of at most maxDepth rows.
func solveByBlock(l, b Matrix) {
	for i := 0; i < b.Rows; i += tileCols {
		rows := b.View(i, 0, min(tileCols, b.Rows-i), b.Cols)
		p := pack(rows, Transposed)
		p.solve(l)
		p.unpack(rows, Transposed)
		p.release()
	}
}

// solveStripe is SolveRows for at most maxWidth rows. It works on Bᵀ, which
// makes L the left operand of every product, so that L is never packed.
func solveStripe(ctx context.Context, l, b Matrix) {
	n, width := l.Rows, roundUp(b.Rows, tileCols)
	work := borrow(n, width, width)
	defer work.Release()
	if width > b.Rows {
		work.View(0, b.Rows, n, width-b.Rows).clear()
	}
	transposeLarge(work.Matrix, b)
	for k, step := 0, evenPart(n, maxDepth); k < n && ctx.Err() == nil; k += step {
		size := min(step, n-k)
		rest := n - k - size
		p := pack(work.View(k, 0, size, b.Rows), Plain)
		p.solve(l.View(k, k, size, size))
		p.unpack(b.View(0, k, b.Rows, size), Transposed)
		p.multiply(work.View(k+size, 0, rest, width), -1, l.View(k+size, k, rest, size))
		p.release()
	}
}

// SolveRowsTransposed replaces each row r of B by L⁻ᵀr, that is B by B·L⁻¹, in
// N² operations a row.
func SolveRowsTransposed(ctx context.Context, l, b Matrix) error {
	n := l.Rows
	if b.Rows < fewRows {
		for j := n - 1; j >= 0; j-- {
			for i := range b.Rows {
				r := b.Row(i)
				r[j] /= l.At(j, j)
				vecmath.Axpy(r[:j], l.Row(j), -r[j])
			}
		}
		return ctx.Err()
	}
	step := evenPart(n, maxDepth)
	flipped := Borrow(min(step, n), min(step, n))
	defer flipped.Release()
	p := newPlan(ctx, b.Rows, n, n/2)
	for k := (ceilDiv(n, step) - 1) * step; k >= 0; k -= step {
		size := min(step, n-k)
		p.stripes(size, maxWidth, func(from, rows int) {
			// Numbering the unknowns backwards makes the block of Lᵀ a lower triangle.
			for i := from; i < from+rows; i++ {
				for j, v := range l.Row(k + i)[k : k+i+1] {
					flipped.Set(size-1-j, size-1-i, v)
				}
			}
		})
		p.stripes(b.Rows, 4*maxWidth, func(i, rows int) {
			solved := b.View(i, k, rows, size)
			solved.reverseColumns()
			solveByBlock(flipped.View(0, 0, size, size), solved)
			solved.reverseColumns()
		})
		p.mulAdd(b.View(0, 0, b.Rows, k), -1, b.View(0, k, b.Rows, size), Plain, l.View(k, 0, size, k), Plain)
	}
	return p.run()
}

func (m Matrix) reverseColumns() {
	for i := range m.Rows {
		slices.Reverse(m.Row(i))
	}
}
