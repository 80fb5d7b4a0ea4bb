package linalg

import (
	"context"

	"example.com/covary/internal/numeric/vecmath"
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
	_, depth := a.dims(opA)
	p := newPlan(ctx, c.Rows, c.Cols, depth)
	p.mulAdd(c, alpha, a, opA, b, opB)
	return p.run()
}

// mulAdd adds MulAdd as a stage, cut along the longer side of C.
func (p *plan) mulAdd(c Matrix, alpha float64, a Matrix, opA Op, b Matrix, opB Op) {
	_, depth := a.dims(opA)
	if c.Rows > c.Cols {
		p.stripes(c.Rows, 8*maxWidth, func(i, rows int) {
			mulAddStripe(p.ctx, c.View(i, 0, rows, c.Cols), alpha, a.block(opA, i, 0, rows, depth), opA, b, opB)
		})
	} else {
		p.stripes(c.Cols, 2*maxWidth, func(j, cols int) {
			mulAddStripe(p.ctx, c.View(0, j, c.Rows, cols), alpha, a, opA, b.block(opB, 0, j, depth, cols), opB)
		})
	}
}

// mulAddStripe is MulAdd on one core.
func mulAddStripe(ctx context.Context, c Matrix, alpha float64, a Matrix, opA Op, b Matrix, opB Op) {
	_, depth := a.dims(opA)
	step, width := evenPart(depth, maxDepth), evenPart(c.Cols, maxWidth)
	var turned Scratch
	if opA == Transposed {
		turned = Borrow(c.Rows, min(step, depth))
		defer turned.Release()
	}
	for k := 0; k < depth; k += step {
		size := min(step, depth-k)
		slab := a.block(opA, 0, k, c.Rows, size)
		if opA == Transposed {
			transposeLarge(turned.Matrix, slab)
			slab = turned.View(0, 0, c.Rows, size)
		}
		for j := 0; j < c.Cols && ctx.Err() == nil; j += width {
			cols := min(width, c.Cols-j)
			right := pack(b.block(opB, k, j, size, cols), opB)
			right.multiply(c.View(0, j, c.Rows, cols), alpha, slab)
			right.release()
		}
	}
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
	n, depth := a.dims(opA)
	step := evenPart(depth, maxDepth)
	var turned Scratch
	if opA == Transposed {
		turned = Borrow(n, min(step, depth))
		defer turned.Release()
	}
	p := newPlan(ctx, n, n, depth/2)
	for k := 0; k < depth; k += step {
		size := min(step, depth-k)
		slab := a.block(opA, 0, k, n, size)
		if opA == Transposed {
			slab = turned.View(0, 0, n, size)
			p.stripes(n, maxWidth, func(i, rows int) {
				transposeLarge(slab.View(i, 0, rows, size), a.View(k, i, size, rows))
			})
		}
		p.stripes(n, maxWidth, lowerUpdate{c: c, a: slab, alpha: alpha, slope: n}.stripe)
	}
	return p.run()
}

// lowerUpdate is RankUpdate for at most maxDepth columns of A.
type lowerUpdate struct {
	c, a  Matrix
	alpha float64
	top   int // the rows of C above this one are left alone
	slope int // the rows of A from this one on form an upper triangle
}

// stripe updates the given columns of C.
func (u lowerUpdate) stripe(j, cols int) {
	rows, zeros := u.c.Rows-j, max(0, j-u.slope)
	below := u.a.View(j, zeros, rows, u.a.Cols-zeros)
	right := pack(below.View(0, 0, cols, below.Cols), Transposed)
	defer right.release()
	right.multiplyLower(u.c.View(j, j, rows, cols), u.alpha, below, max(0, u.top-j), max(0, u.slope-j))
}

// transposeLarge is transpose in pieces that stay in the first-level cache.
func transposeLarge(dst, src Matrix) {
	const piece = 64
	for j := 0; j < src.Cols; j += piece {
		cols := min(piece, src.Cols-j)
		transpose(dst.View(j, 0, cols, src.Rows), src.View(0, j, src.Rows, cols))
	}
}
