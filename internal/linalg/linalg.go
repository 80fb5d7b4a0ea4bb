// Package linalg is the large dense algebra, on row-major matrices.
package linalg

import (
	"context"
	"fmt"
	"math"

	"example.com/covary/internal/vecmath"
)

// Op says whether an operand is transposed.
type Op bool

// The two ways to read an operand.
const (
	Plain      Op = false
	Transposed Op = true
)

// PivotError reports the row at which a matrix proved not positive definite.
type PivotError struct{ Row int }

func (e *PivotError) Error() string {
	return fmt.Sprintf("the matrix is not positive definite at row %d", e.Row)
}

// Cholesky replaces the lower triangle of a by L, where a = L·Lᵀ.
func Cholesky(ctx context.Context, a Matrix) error {
	for i := range a.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		row := a.Row(i)
		forward(a, row[:i])
		pivot := row[i] - vecmath.Dot(row[:i], row)
		if !(pivot > float64(a.Rows)*0x1p-52*row[i]) {
			return &PivotError{Row: i}
		}
		row[i] = math.Sqrt(pivot)
	}
	return nil
}

func forward(l Matrix, r []float64) {
	for j := range r {
		r[j] = (r[j] - vecmath.Dot(r[:j], l.Row(j))) / l.At(j, j)
	}
}

func backward(l Matrix, r []float64) {
	for j := len(r) - 1; j >= 0; j-- {
		r[j] /= l.At(j, j)
		vecmath.Axpy(r[:j], l.Row(j), -r[j])
	}
}

// SolveRows replaces each row r of b by L⁻¹r.
func SolveRows(ctx context.Context, l, b Matrix) error {
	for i := 0; i < b.Rows && ctx.Err() == nil; i++ {
		forward(l, b.Row(i))
	}
	return ctx.Err()
}

// SolveRowsTransposed replaces each row r of b by L⁻ᵀr.
func SolveRowsTransposed(ctx context.Context, l, b Matrix) error {
	for i := 0; i < b.Rows && ctx.Err() == nil; i++ {
		backward(l, b.Row(i))
	}
	return ctx.Err()
}

// InvertLower replaces L by L⁻¹.
func InvertLower(ctx context.Context, l Matrix) error {
	r := make([]float64, l.Rows)
	for i := l.Rows - 1; i >= 0 && ctx.Err() == nil; i-- {
		clear(r)
		r[i] = 1
		backward(l, r[:i+1])
		copy(l.Row(i), r)
	}
	return ctx.Err()
}

// Inverse replaces L by the lower triangle of (L·Lᵀ)⁻¹.
func Inverse(ctx context.Context, l Matrix) error {
	if err := InvertLower(ctx, l); err != nil {
		return err
	}
	for i := 0; i < l.Rows && ctx.Err() == nil; i++ {
		row := l.Row(i)[:i+1]
		vecmath.Scale(row, row, row[i])
		for k := i + 1; k < l.Rows; k++ {
			vecmath.Axpy(row, l.Row(k), l.At(k, i))
		}
	}
	return ctx.Err()
}

func (m Matrix) under(op Op) Matrix {
	if op == Plain {
		return m
	}
	t := New(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Set(j, i, v)
		}
	}
	return t
}

// MulAdd adds alpha·op(A)·op(B) to C.
func MulAdd(ctx context.Context, c Matrix, alpha float64, a Matrix, opA Op, b Matrix, opB Op) error {
	a, b = a.under(opA), b.under(!opB)
	for i := 0; i < c.Rows && ctx.Err() == nil; i++ {
		for j := range c.Cols {
			c.Row(i)[j] += alpha * vecmath.Dot(a.Row(i), b.Row(j))
		}
	}
	return ctx.Err()
}

// RankUpdate adds alpha·op(A)·op(A)ᵀ to the lower triangle of C.
func RankUpdate(ctx context.Context, c Matrix, alpha float64, a Matrix, opA Op) error {
	return MulAdd(ctx, c, alpha, a, opA, a, !opA)
}
