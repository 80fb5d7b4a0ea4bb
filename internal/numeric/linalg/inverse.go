package linalg

import "context"

// Inverse replaces a Cholesky factor L by the lower triangle of (L·Lᵀ)⁻¹, in
// 2N³/3 operations.
func Inverse(ctx context.Context, l Matrix) error {
	n := l.Rows
	if n > 0 && n <= maxDepth {
		invertBlock(l)
		return ctx.Err()
	}
	aside := Borrow(n, blockSize(n))
	defer aside.Release()
	p := newPlan(ctx, n, n, n/3)
	p.invertLower(l, aside.Matrix)
	p.gramOfLower(l, aside.Matrix)
	return p.run()
}

// InvertLower replaces L by L⁻¹, in N³/3 operations.
func InvertLower(ctx context.Context, l Matrix) error {
	n := l.Rows
	aside := Borrow(n, blockSize(n))
	defer aside.Release()
	p := newPlan(ctx, n, n, n/6)
	p.invertLower(l, aside.Matrix)
	return p.run()
}

// invertBlock is Inverse for a single block, where moving the entries about costs
// a good part of the arithmetic: X = L⁻¹ is born packed, and stays so for XᵀX.
func invertBlock(l Matrix) {
	n := l.Rows
	x, turned := newPanel(n, n), Borrow(n, n)
	defer x.release()
	defer turned.Release()
	for j := 0; j < n; j += tileCols {
		strip, entries := x.strip(j), x.strips.Row(j/tileCols)
		top := j / bandRows * bandRows // the product reads no zeros before those of row j's band
		clear(entries[top*tileCols:])
		for i := range strip.Cols {
			strip.Set(j+i, i, 1)
		}
		substitute(l.View(j, j, n-j, n-j), entries[j*tileCols:])
		transpose(turned.View(j, top, strip.Cols, n-top), strip.View(top, 0, n-top, strip.Cols))
	}
	for i := range n {
		clear(l.Row(i)[:i+1])
	}
	x.multiplyLower(l, 1, turned.Matrix, 0, 0)
}

// invertLower adds the stages that solve L·X = I by forward substitution. Each
// step moves a block of columns of L aside, and puts those of I in their place.
func (p *plan) invertLower(l, aside Matrix) {
	for n, k := l.Rows, 0; k < n; k += aside.Cols {
		size := min(aside.Cols, n-k)
		p.stripes(n-k, maxWidth, func(from, rows int) {
			for i := from; i < from+rows; i++ {
				row := l.Row(k + i)[k : k+size]
				copy(aside.Row(i), row[:min(i+1, size)])
				clear(row)
				if i < size {
					row[i] = 1
				}
			}
		})
		p.stripes(k+size, maxWidth, func(j, cols int) {
			for end := j + cols; j < end; j += cols {
				// From column k on X is a triangle: narrow pieces skip most of its zeros.
				cols = min(end-j, max(k-j, 2*tileCols))
				zeros := max(0, j-k)
				rows := n - k - zeros
				eliminate(aside.View(zeros, zeros, rows, size-zeros), l.View(k+zeros, j, rows, cols))
			}
		})
	}
}

// eliminate is one step of forward substitution on X, with the given columns of
// a triangle: it solves for the first l.Cols rows and updates the others.
func eliminate(l, x Matrix) {
	size, rest := l.Cols, l.Rows-l.Cols
	top := x.View(0, 0, size, x.Cols)
	p := pack(top, Plain)
	defer p.release()
	p.solve(l.View(0, 0, size, size))
	p.unpack(top, Plain)
	p.multiply(x.View(size, 0, rest, x.Cols), -1, l.View(size, 0, rest, size))
}

// gramOfLower adds the stages that replace X by the lower triangle of XᵀX. Each
// step moves a block of rows R aside and adds RᵀR, which reaches no later row.
// It relies on the zeros that invertLower put above the diagonal of each block.
func (p *plan) gramOfLower(x, aside Matrix) {
	for k := 0; k < x.Rows; k += aside.Cols {
		size := min(aside.Cols, x.Rows-k)
		end := k + size
		p.stripes(end, maxWidth, func(j, cols int) {
			rows := x.View(k, j, size, cols)
			transposeLarge(aside.View(j, 0, cols, size), rows)
			rows.clear()
		})
		update := lowerUpdate{c: x.View(0, 0, end, end), a: aside.View(0, 0, end, size), alpha: 1, slope: k}
		p.stripes(end, maxWidth, update.stripe)
	}
}

// GramOfLower finishes [Inverse] from what [InvertLower] left, in N³/3 operations.
func GramOfLower(ctx context.Context, x Matrix) error {
	n := x.Rows
	aside := Borrow(n, blockSize(n))
	defer aside.Release()
	p := newPlan(ctx, n, n, n/6)
	p.gramOfLower(x, aside.Matrix)
	return p.run()
}
