package linalg

import "context"

// Inverse replaces a Cholesky factor L by the lower triangle of (L·Lᵀ)⁻¹, in
// 2N³/3 operations.
func Inverse(ctx context.Context, l Matrix) error {
	if err := InvertLower(ctx, l); err != nil {
		return err
	}
	return gramOfLower(ctx, l)
}

// InvertLower replaces L by L⁻¹, in N³/3 operations.
//
// It solves L·X = I by forward substitution. Each step moves a block of columns
// of L aside, and puts the same columns of I in their place.
func InvertLower(ctx context.Context, l Matrix) error {
	n, step := l.Rows, blockSize(l.Rows)
	aside := borrowPadded(n, min(step, n))
	defer aside.release()
	for k := 0; k < n; k += step {
		size := min(step, n-k)
		columns := aside.View(0, 0, n-k, size)
		if err := swapForIdentity(ctx, columns, l.View(k, k, n-k, size)); err != nil {
			return err
		}
		work := (k*(n-k) + size*(n-k-size)) * size
		err := stripes(ctx, k+size, maxWidth, work, func(_ context.Context, j, cols int) error {
			zeros := max(0, j-k)
			rows := n - k - zeros
			eliminate(columns.View(zeros, zeros, rows, size-zeros), l.View(k+zeros, j, rows, cols), max(0, k-j))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// swapForIdentity moves the lower part of src to dst, and leaves I in src.
func swapForIdentity(ctx context.Context, dst, src Matrix) error {
	return stripes(ctx, src.Rows, maxWidth, copyWork(src), func(_ context.Context, from, size int) error {
		for i := from; i < from+size; i++ {
			row := src.Row(i)
			copy(dst.Row(i), row[:min(i+1, len(row))])
			clear(row)
			if i < len(row) {
				row[i] = 1
			}
		}
		return nil
	})
}

// eliminate is one step of forward substitution on X, with the given columns of
// a triangle: it solves for the first l.Cols rows and updates the others. From
// column slope on, X is itself a lower triangle, whose zeros need no solving.
func eliminate(l, x Matrix, slope int) {
	size, rest := l.Cols, l.Rows-l.Cols
	top := x.View(0, 0, size, x.Cols)
	p := pack(top, Plain)
	defer p.release()
	for j := 0; j < x.Cols; j += tileCols {
		zeros := max(0, j-slope)
		substitute(l.View(zeros, zeros, size-zeros, size-zeros), p.strip(j).Data[zeros*tileCols:])
	}
	p.unpack(top, Plain)
	p.multiply(x.View(size, 0, rest, x.Cols), -1, l.View(size, 0, rest, size))
}

// gramOfLower replaces the X that InvertLower left by the lower triangle of XᵀX.
// Each step moves a block of rows R aside and adds RᵀR, which reaches no later
// row. It relies on the zeros that InvertLower put above the diagonal of each block.
func gramOfLower(ctx context.Context, x Matrix) error {
	n, step := x.Rows, blockSize(x.Rows)
	aside := borrowPadded(n, min(step, n))
	defer aside.release()
	for k := 0; k < n; k += step {
		size := min(step, n-k)
		end := k + size
		turned := aside.View(0, 0, end, size)
		err := stripes(ctx, end, maxWidth, copyWork(turned), func(_ context.Context, j, cols int) error {
			rows := x.View(k, j, size, cols)
			transposeLarge(turned.View(j, 0, cols, size), rows)
			rows.clear()
			return nil
		})
		if err != nil {
			return err
		}
		if err := updateLower(ctx, x.View(0, 0, end, end), 1, turned, k); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// copyWork is the number of multiply-adds that take as long as moving m.
func copyWork(m Matrix) int { return 16 * m.Rows * m.Cols }
