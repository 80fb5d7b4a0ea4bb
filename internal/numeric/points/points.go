// Package points stores input rows column by column, the layout that vector
// code reads, and checks them on the way in.
package points

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
)

// Set is Len points of Dim coordinates. Column d starts at Data[d*Stride].
type Set struct {
	Len, Dim, Stride int
	Data             []float64
}

// New returns n points at the origin.
func New(n, dim int) Set {
	return Set{Len: n, Dim: dim, Stride: n, Data: make([]float64, n*dim)}
}

// Dims returns the size of m, which may be nil or hold a nil pointer.
func Dims(m mat.Matrix) (rows, cols int) {
	switch m := m.(type) {
	case nil:
		return 0, 0
	case *mat.Dense:
		if m == nil {
			return 0, 0
		}
	case *mat.VecDense:
		if m == nil {
			return 0, 0
		}
	}
	return m.Dims()
}

// FromMatrix copies the rows of m, and refuses values that are not finite.
func FromMatrix(m mat.Matrix) (Set, error) {
	s := New(Dims(m))
	if s.Len == 0 {
		return Set{}, nil
	}
	if s.Dim == 0 {
		return Set{}, fmt.Errorf("%w: x has no columns", fault.ErrData)
	}
	for d := range s.Dim {
		column := s.Column(d)
		if dense, ok := m.(mat.RawMatrixer); ok {
			raw := dense.RawMatrix()
			for i := range column {
				column[i] = raw.Data[i*raw.Stride+d]
			}
		} else {
			mat.Col(column, d, m)
		}
		if i := FirstNotFinite(column); i >= 0 {
			return Set{}, fault.InRows(fault.ErrData, "x is %v in %v; drop the row or fill the value in", column[i], fault.Cell{Row: i, Column: d})
		}
	}
	return s, nil
}

// FirstNotFinite returns the index of the first NaN or infinity, or -1.
func FirstNotFinite(values []float64) int {
	for i, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return i
		}
	}
	return -1
}

// Column returns coordinate d of every point, sharing its storage.
func (s Set) Column(d int) []float64 { return s.Data[d*s.Stride:][:s.Len:s.Len] }

// Point copies point i into dst, which has room for it, and returns it.
func (s Set) Point(dst []float64, i int) []float64 {
	dst = dst[:s.Dim]
	for d := range dst {
		dst[d] = s.Data[d*s.Stride+i]
	}
	return dst
}

// Slice returns the points from index from up to to, sharing their storage.
func (s Set) Slice(from, to int) Set {
	return Set{Len: to - from, Dim: s.Dim, Stride: s.Stride, Data: s.Data[from:]}
}

// Compare orders points i and j by their first column that differs.
func (s Set) Compare(i, j int) int {
	for d := range s.Dim {
		if order := cmp.Compare(s.At(i, d), s.At(j, d)); order != 0 {
			return order
		}
	}
	return 0
}

// Pick copies the points with the given indices.
func (s Set) Pick(indices []int) Set {
	picked := New(len(indices), s.Dim)
	for d := range s.Dim {
		from, to := s.Column(d), picked.Column(d)
		for i, index := range indices {
			to[i] = from[index]
		}
	}
	return picked
}

// Matrix copies the points into the rows of a matrix.
func (s Set) Matrix() *mat.Dense {
	if s.Len == 0 {
		return &mat.Dense{}
	}
	m := mat.NewDense(s.Len, s.Dim, nil)
	for d := range s.Dim {
		m.SetCol(d, s.Column(d))
	}
	return m
}

// Dims returns the size. With At and T it makes a Set a mat.Matrix with one row
// per point, so that it passes through public functions without a copy: see View.
func (s Set) Dims() (rows, cols int) { return s.Len, s.Dim }

// At returns coordinate d of point i.
func (s Set) At(i, d int) float64 { return s.Data[d*s.Stride+i] }

// T returns the transpose.
func (s Set) T() mat.Matrix { return mat.Transpose{Matrix: s} }

// View is FromMatrix, except that a Set is returned as it is.
func View(m mat.Matrix) (Set, error) {
	if s, ok := m.(Set); ok {
		return s, nil
	}
	return FromMatrix(m)
}
