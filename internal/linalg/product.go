package linalg

import (
	"context"

	"example.com/covary/internal/vecmath"
)

// Op says whether an operand is transposed.
type Op bool

// The two ways to read an operand.
const (
	Plain      Op = false
	Transposed Op = true
)

// dims returns the size of op(m).
func (m Matrix) dims(op Op) (rows, cols int) {
	if op == Transposed {
		return m.Cols, m.Rows
	}
	return m.Rows, m.Cols
}

// block returns the part of m that op turns into the given block of op(m).
func (m Matrix) block(op Op, i, j, rows, cols int) Matrix {
	if op == Transposed {
		return m.View(j, i, cols, rows)
	}
	return m.View(i, j, rows, cols)
}

// MulAdd adds alpha·op(A)·op(B) to C, which overlaps neither.
func MulAdd(ctx context.Context, c Matrix, alpha float64, a Matrix, opA Op, b Matrix, opB Op) error {
	if c.Rows < fewRows && opA == Plain {
		return mulAddFewRows(ctx, c, alpha, a, b, opB)
	}
	return eachSlab(ctx, a, opA, func(k int, a Matrix) error {
		work := c.Rows * c.Cols * a.Cols
		if c.Cols <= maxWidth && c.Rows > c.Cols {
			p := pack(b.block(opB, k, 0, a.Cols, c.Cols), opB)
			defer p.release()
			return stripes(ctx, c.Rows, 4*maxWidth, work, func(_ context.Context, i, rows int) error {
				p.multiply(c.View(i, 0, rows, c.Cols), alpha, a.View(i, 0, rows, a.Cols))
				return nil
			})
		}
		return stripes(ctx, c.Cols, maxWidth, work, func(_ context.Context, j, cols int) error {
			p := pack(b.block(opB, k, j, a.Cols, cols), opB)
			defer p.release()
			p.multiply(c.View(0, j, c.Rows, cols), alpha, a)
			return nil
		})
	})
}

func mulAddFewRows(ctx context.Context, c Matrix, alpha float64, a, b Matrix, opB Op) error {
	for k := range b.Rows {
		for i := range c.Rows {
			if opB == Transposed {
				c.Row(i)[k] += alpha * vecmath.Dot(a.Row(i), b.Row(k))
			} else {
				vecmath.Axpy(c.Row(i), b.Row(k), alpha*a.At(i, k))
			}
		}
	}
	return ctx.Err()
}

// RankUpdate adds alpha·op(A)·op(A)ᵀ to the lower triangle of C.
func RankUpdate(ctx context.Context, c Matrix, alpha float64, a Matrix, opA Op) error {
	return eachSlab(ctx, a, opA, func(_ int, a Matrix) error {
		return updateLower(ctx, c, alpha, a, a.Rows)
	})
}

// updateLower is RankUpdate for at most maxDepth columns of A, whose rows from
// slope on form an upper triangle.
func updateLower(ctx context.Context, c Matrix, alpha float64, a Matrix, slope int) error {
	n := c.Rows
	work := n*n*a.Cols/2 - (n-slope)*(n-slope)*(n-slope)/3
	if n <= maxDepth && slope == 0 {
		work = 0
	}
	return stripes(ctx, n, maxWidth, work, func(_ context.Context, j, cols int) error {
		zeros := max(0, j-slope)
		below := a.View(j, zeros, n-j, a.Cols-zeros)
		p := pack(below.View(0, 0, cols, below.Cols), Transposed)
		defer p.release()
		p.multiplyLower(c.View(j, j, n-j, cols), alpha, below, max(0, slope-j))
		return nil
	})
}

// eachSlab calls do with op(A) in slabs of at most maxDepth columns, each with
// the index of its first.
func eachSlab(ctx context.Context, a Matrix, op Op, do func(k int, slab Matrix) error) error {
	rows, cols := a.dims(op)
	if rows == 0 {
		return ctx.Err()
	}
	step := evenPart(cols, maxDepth)
	var turned scratch
	if op == Transposed {
		turned = borrowPadded(rows, min(step, cols))
		defer turned.release()
	}
	for k := 0; k < cols; k += step {
		slab := a.block(op, 0, k, rows, min(step, cols-k))
		if op == Transposed {
			slab = turned.View(0, 0, rows, slab.Rows)
			transposeLarge(slab, a.View(k, 0, slab.Cols, rows))
		}
		if err := do(k, slab); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// transposeLarge is transpose in pieces that stay in the first-level cache.
func transposeLarge(dst, src Matrix) {
	const piece = 64
	for j := 0; j < src.Cols; j += piece {
		cols := min(piece, src.Cols-j)
		transpose(dst.View(j, 0, cols, src.Rows), src.View(0, j, src.Rows, cols))
	}
}
