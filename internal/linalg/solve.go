package linalg

import (
	"context"
	"slices"

	"example.com/covary/internal/vecmath"
)

// SolveRows replaces each row r of B by L⁻¹r, that is B by B·L⁻ᵀ, in N²
// operations a row.
func SolveRows(ctx context.Context, l, b Matrix) error {
	n := l.Rows
	switch {
	case b.Rows < fewRows || n == 0:
		for j := range n {
			known, diagonal := l.Row(j)[:j], l.At(j, j)
			for i := range b.Rows {
				r := b.Data[i*b.Stride:][:j+1]
				r[j] = (r[j] - vecmath.Dot(known, r)) / diagonal
			}
		}
		return ctx.Err()
	case n <= maxDepth:
		return solveByBlock(ctx, l, b)
	}
	return stripes(ctx, b.Rows, maxWidth, b.Rows*n*n/2, func(ctx context.Context, i, rows int) error {
		return solveStripe(ctx, l, b.View(i, 0, rows, n))
	})
}

// solveByBlock is SolveRows for an L of at most maxDepth rows.
func solveByBlock(ctx context.Context, l, b Matrix) error {
	return stripes(ctx, b.Rows, maxWidth, b.Rows*l.Rows*l.Rows, func(_ context.Context, from, size int) error {
		for i := from; i < from+size; i += tileCols {
			rows := b.View(i, 0, min(tileCols, from+size-i), b.Cols)
			p := pack(rows, Transposed)
			p.solve(l)
			p.unpack(rows, Transposed)
			p.release()
		}
		return nil
	})
}

// solveStripe is SolveRows for at most maxWidth rows. It works on Bᵀ, which
// makes L the left operand of every product, so that L is never packed.
func solveStripe(ctx context.Context, l, b Matrix) error {
	n, width := l.Rows, ceilDiv(b.Rows, tileCols)*tileCols
	work := borrow(n, width, width)
	defer work.release()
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
	return ctx.Err()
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
	for end, step := n, evenPart(n, maxDepth); end > 0; {
		k := (end - 1) / step * step
		solved := b.View(0, k, b.Rows, end-k)
		if err := solveByTransposedBlock(ctx, l.View(k, k, end-k, end-k), solved); err != nil {
			return err
		}
		if err := MulAdd(ctx, b.View(0, 0, b.Rows, k), -1, solved, Plain, l.View(k, 0, end-k, k), Plain); err != nil {
			return err
		}
		end = k
	}
	return ctx.Err()
}

// solveByTransposedBlock numbers the unknowns backwards, which makes Lᵀ a lower
// triangle.
func solveByTransposedBlock(ctx context.Context, l, b Matrix) error {
	n := l.Rows
	flipped := borrowPadded(n, n)
	defer flipped.release()
	for i := range n {
		for j, v := range l.Row(i)[:i+1] {
			flipped.Set(n-1-j, n-1-i, v)
		}
	}
	return stripes(ctx, b.Rows, maxWidth, b.Rows*n*n, func(ctx context.Context, from, size int) error {
		rows := b.View(from, 0, size, n)
		rows.reverseColumns()
		defer rows.reverseColumns()
		return solveByBlock(ctx, flipped.Matrix, rows)
	})
}

func (m Matrix) reverseColumns() {
	for i := range m.Rows {
		slices.Reverse(m.Row(i))
	}
}
