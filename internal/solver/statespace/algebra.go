package statespace

import (
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// vectorFrom is the length from which a call to vecmath beats a loop in place.
const vectorFrom = 10

func inFours(n int) int { return (n + 3) &^ 3 }

func dot(a, b []float64) (sum float64) {
	if len(a) >= vectorFrom {
		return vecmath.Dot(a, b)
	}
	b = b[:len(a)]
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func axpy(dst, x []float64, c float64) {
	if len(dst) >= vectorFrom {
		vecmath.Axpy(dst, x, c)
		return
	}
	x = x[:len(dst)]
	for i := range dst {
		dst[i] += c * x[i]
	}
}

// mulAdd adds a·b to dst, entry by entry.
func mulAdd(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if len(dst) >= vectorFrom {
		vecmath.MulAdd(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// reshaped returns a matrix with arbitrary contents, in the storage of m if it has room.
// The rows are padded, or those of a whole segment would all fall in a few sets of the cache.
func reshaped(m linalg.Matrix, rows, cols int) linalg.Matrix {
	const cacheLine = 8
	stride := cols + cacheLine
	return linalg.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: sized(m.Data, rows*stride)}
}

// asColumns views the rows of m as the columns of a table, and asRows does the reverse.
func asColumns(m linalg.Matrix) points.Set {
	return points.Set{Len: m.Cols, Dim: m.Rows, Stride: m.Stride, Data: m.Data}
}

func asRows(table points.Set) linalg.Matrix {
	return linalg.Matrix{Rows: table.Dim, Cols: table.Len, Stride: table.Stride, Data: table.Data}
}

// sized returns a slice of length n with arbitrary contents, in s if it has room.
func sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
