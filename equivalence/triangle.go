package equivalence

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const epsilon = 0x1p-52

// columns is a matrix held column by column.
type columns [][]float64

func newColumns(rows, cols int) columns {
	data, c := make([]float64, rows*cols), make(columns, cols)
	for j := range c {
		c[j] = data[j*rows:][:rows:rows]
	}
	return c
}

// pick copies the columns of a with those indices.
func pick(a *mat.Dense, indices []int) columns {
	c := make(columns, len(indices))
	for j, index := range indices {
		c[j] = mat.Col(nil, index, a)
	}
	return c
}

// triangle returns the square, upper triangular R of a QR factorisation of c,
// which it overwrites. RᵀR = cᵀc, but that product, whose condition number is
// the square of c's, is never formed.
//
// Modified Gram–Schmidt gives an R as accurate as Householder's, and does so in
// any order of rows, however much stronger the data's are than the prior's.
func (c columns) triangle(ctx context.Context) (*mat.Dense, error) {
	r := mat.NewDense(len(c), len(c), nil)
	for j, q := range c {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for len(q) > 0 && q[len(q)-1] == 0 { // stacked triangles are mostly zeros
			q = q[:len(q)-1]
		}
		length, row := floats.Norm(q, 2), r.RawRowView(j)
		if length < 1e-290 { // nothing but underflow is left of this column
			continue
		}
		floats.Scale(1/length, q)
		row[j] = length
		for k := j + 1; k < len(c); k++ {
			later := c[k][:len(q)]
			row[k] = floats.Dot(q, later)
			floats.AddScaled(later, -row[k], q)
		}
	}
	return r, nil
}

// merge returns the triangle of the rows of a and b, two squares of one size.
func merge(ctx context.Context, a, b *mat.Dense) (*mat.Dense, error) {
	size, _ := a.Dims()
	stack := newColumns(2*size, size)
	for i := range size {
		for j, column := range stack {
			column[2*i], column[2*i+1] = a.At(i, j), b.At(i, j)
		}
	}
	return stack.triangle(ctx)
}

// upper is the leading block of a triangle, sharing its storage.
type upper blas64.Triangular

func leading(r *mat.Dense, size int) upper {
	raw := r.RawMatrix()
	return upper{Uplo: blas.Upper, Diag: blas.NonUnit, N: size, Stride: raw.Stride, Data: raw.Data}
}

func vector(v []float64) blas64.Vector { return blas64.Vector{N: len(v), Inc: 1, Data: v} }

// solve replaces v by R⁻¹v.
func (r upper) solve(v []float64) { blas64.Trsv(blas.NoTrans, blas64.Triangular(r), vector(v)) }

// solveT replaces v by R⁻ᵀv.
func (r upper) solveT(v []float64) { blas64.Trsv(blas.Trans, blas64.Triangular(r), vector(v)) }

// times replaces v by Rv.
func (r upper) times(v []float64) { blas64.Trmv(blas.NoTrans, blas64.Triangular(r), vector(v)) }

func (r upper) logDet() float64 {
	var sum float64
	for i := range r.N {
		sum += math.Log(r.Data[i*r.Stride+i])
	}
	return sum
}

// cholesky returns U with UᵀU = s, and whether s is finite and positive definite.
func cholesky(s mat.Symmetric) (upper, bool) {
	var factor mat.Cholesky
	if !finite(mat.Sum(s)) || !factor.Factorize(s) {
		return upper{}, false
	}
	var u mat.TriDense
	factor.UTo(&u)
	for i := range s.SymmetricDim() {
		if square(u.At(i, i)) <= float64(i)*epsilon*s.At(i, i) { // singular but for rounding
			return upper{}, false
		}
	}
	return upper(u.RawTriangular()), true
}

// given reports whether an optional matrix is there.
func given(s mat.Symmetric) bool {
	dense, ok := s.(*mat.SymDense)
	return s != nil && (!ok || dense != nil) && s.SymmetricDim() > 0
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func square(v float64) float64 { return v * v }

func sumSquares(v []float64) float64 { return floats.Dot(v, v) }

// indices returns from, from+1, …, to−1.
func indices(from, to int) []int {
	all := make([]int, to-from)
	for i := range all {
		all[i] = from + i
	}
	return all
}
