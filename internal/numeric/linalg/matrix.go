package linalg

import (
	"context"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// Matrix is a row-major view of Data. Unlike gonum's types it may be empty,
// and taking a view of it allocates nothing.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a zero matrix whose rows may be padded to suit the caches.
func New(rows, cols int) Matrix {
	stride := paddedStride(cols)
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: allocate(rows * stride)}
}

// paddedStride makes long rows an odd number of cache lines, so that a column
// spreads over all the sets of a cache even when cols is a power of two.
func paddedStride(cols int) int {
	const line = 8
	if cols < 8*line {
		return cols
	}
	return (ceilDiv(cols, line) | 1) * line
}

// Wrap views the start of data as a matrix with no gap between its rows.
func Wrap(rows, cols int, data []float64) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// Dense views m as a gonum matrix, sharing its storage.
func (m Matrix) Dense() *mat.Dense {
	var d mat.Dense
	if m.Rows > 0 && m.Cols > 0 {
		d.SetRawMatrix(blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data})
	}
	return &d
}

// Symmetric copies the lower triangle of m over its upper one, and views the
// result as a gonum matrix.
func (m Matrix) Symmetric() *mat.SymDense {
	var s mat.SymDense
	if m.Rows == 0 {
		return &s
	}
	for i := range m.Rows {
		for j, v := range m.Row(i)[:i] {
			m.Set(j, i, v)
		}
	}
	s.SetRawSymmetric(blas64.Symmetric{N: m.Rows, Stride: m.Stride, Data: m.Data, Uplo: 'U'})
	return &s
}

// At returns the entry in row i and column j.
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Set stores the entry in row i and column j.
func (m Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride+j] = v }

// Row returns row i, sharing its storage.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// View returns the block of the given size whose first entry is (i, j).
func (m Matrix) View(i, j, rows, cols int) Matrix {
	if rows == 0 || cols == 0 {
		return Matrix{Rows: rows, Cols: cols}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[i*m.Stride+j:][:(rows-1)*m.Stride+cols]}
}

// CopyFrom copies src, which has the shape of m.
func (m Matrix) CopyFrom(src Matrix) {
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

// CopyLower copies the lower triangle of src into the corner of dst. The cores
// share the work, most of which is the first touch of new pages.
func CopyLower(ctx context.Context, dst, src Matrix) error {
	p := newPlan(ctx, src.Rows, src.Rows, 4)
	p.stripes(src.Rows, maxWidth, func(from, rows int) {
		for i := from; i < from+rows; i++ {
			copy(dst.Row(i), src.Row(i)[:i+1])
		}
	})
	return p.run()
}

// Clone returns a copy with storage of its own.
func (m Matrix) Clone() Matrix {
	c := New(m.Rows, m.Cols)
	c.CopyFrom(m)
	return c
}

func (m Matrix) clear() {
	for i := range m.Rows {
		clear(m.Row(i))
	}
}
