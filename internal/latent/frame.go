package latent

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels/basis"
)

// frame is a QR factorisation of the trend's design matrix. It makes the trend's
// functions orthonormal on the rows it was built from, and takes their least-squares
// fit out of the targets. That changes no result, and avoids cancellation.
// The zero frame is no trend.
type frame struct {
	trend  basis.Basis
	size   int
	origin []float64 // comes off the inputs of a polynomial, whose span it leaves as it is
	// If a function is constant on the rows, its multiples shift[j] come off
	// the others, and level off the targets, before any rounding can happen.
	constant int
	shift    []float64
	level    float64
	lower    linalg.Matrix // shifted functions = lower · orthonormal ones
	fit      []float64     // of the targets, on the orthonormal functions
}

func newFrame(trend basis.Basis, x points.Set, y []float64, memory solver.Memory) (frame, error) {
	if trend == nil {
		return frame{}, nil
	}
	q := trend.Len(max(x.Dim, 1))
	if x.Len < q {
		return frame{}, fmt.Errorf("%w: the trend has more unknown weights (%d) than there are rows (%d); add rows, or use a smaller trend or none",
			fault.ErrData, q, x.Len)
	}
	if err := memory.Allow(3*float64(q)*float64(x.Len), "the trend", "use a smaller trend"); err != nil {
		return frame{}, err
	}
	f := frame{trend: trend, size: q, shift: make([]float64, q), lower: linalg.New(q, q), fit: make([]float64, q)}
	if q > 1 && isPolynomial(trend, x.Dim) {
		for d := range x.Dim {
			f.origin = append(f.origin, slices.Min(x.Column(d))/2+slices.Max(x.Column(d))/2)
		}
	}
	h, err := f.functions(x)
	if err != nil {
		return f, err
	}
	sizes := make([]float64, q) // which set the size of each function's rounding errors
	for j := range sizes {
		sizes[j] = floats.Norm(h.Column(j), 2)
	}
	for c := range q {
		first := h.At(0, c)
		differs := func(v float64) bool { return v != first }
		if first != 0 && !slices.ContainsFunc(h.Column(c), differs) {
			vecmath.Scale(f.shift, h.Point(f.shift, 0), 1/first)
			f.constant, f.shift[c], f.level = c, 0, y[0]/first
			break
		}
	}
	residual := slices.Clone(y)
	vecmath.Axpy(residual, h.Column(f.constant), -f.level)
	f.applyShift(h)
	for j := range q {
		orthonormalise(h, j, f.lower.Row(j))
		if !(f.lower.At(j, j) > 1e-12*sizes[j]) {
			return f, fmt.Errorf("%w: on these rows, function %d of the trend (counted from 0) is a combination of the others; "+
				"drop a constant or repeated input column, move x nearer to 0, or use a smaller trend", fault.ErrData, j)
		}
		f.fit[j] = vecmath.Dot(h.Column(j), residual)
	}
	return f, nil
}

// isPolynomial reports whether the trend is all the monomials up to some degree.
func isPolynomial(trend basis.Basis, columns int) bool {
	degree := 0
	for basis.Polynomial(degree).Len(columns) < trend.Len(columns) {
		degree++
	}
	return trend == basis.Polynomial(degree)
}

// orthonormalise applies Gram–Schmidt, twice, to column j of h, and stores the coefficients.
func orthonormalise(h points.Set, j int, coefficients []float64) {
	column := h.Column(j)
	for range 2 {
		for i := range j {
			overlap := vecmath.Dot(h.Column(i), column)
			vecmath.Axpy(column, h.Column(i), -overlap)
			coefficients[i] += overlap
		}
	}
	coefficients[j] = floats.Norm(column, 2)
	vecmath.Scale(column, column, 1/coefficients[j])
}

func (f frame) functions(x points.Set) (points.Set, error) {
	if f.trend == basis.Polynomial(0) { // the usual trend needs no call for each row
		return points.Values(slices.Repeat([]float64{1}, x.Len)), nil
	}
	h := points.New(x.Len, f.size)
	point, row := make([]float64, x.Dim), make([]float64, f.size)
	for i := range x.Len {
		x.Point(point, i)
		for d, origin := range f.origin {
			point[d] -= origin
		}
		f.trend.Eval(row, point)
		if j := points.FirstNotFinite(row); j >= 0 {
			return h, fault.InRows(fault.ErrModel, "function %d of the trend is %v in %v", j, row[j], fault.Row(i))
		}
		for j, v := range row {
			h.Data[j*h.Stride+i] = v
		}
	}
	return h, nil
}

func (f frame) applyShift(h points.Set) {
	for j, shift := range f.shift {
		vecmath.Axpy(h.Column(j), h.Column(f.constant), -shift)
	}
}

// at returns the frame's functions at x, and what it took off the targets
// there: a large exact level, and a small fit. Without a trend all are empty.
func (f frame) at(x points.Set) (h points.Set, level, fit []float64, err error) {
	if f.size == 0 {
		return h, nil, nil, nil
	}
	h, err = f.functions(x)
	if err != nil {
		return h, nil, nil, err
	}
	level, fit = make([]float64, x.Len), make([]float64, x.Len)
	vecmath.Scale(level, h.Column(f.constant), f.level)
	f.applyShift(h)
	for j := range f.size {
		for i, overlap := range f.lower.Row(j)[:j] {
			vecmath.Axpy(h.Column(j), h.Column(i), -overlap)
		}
		vecmath.Scale(h.Column(j), h.Column(j), 1/f.lower.At(j, j))
		vecmath.Axpy(fit, h.Column(j), f.fit[j])
	}
	return h, level, fit, nil
}

// logDet is what the change of coordinates takes off ½·ln det HᵀA⁻¹H.
func (f frame) logDet() (sum float64) {
	for j := range f.size {
		sum += math.Log(f.lower.At(j, j))
	}
	return sum
}

// columns returns the right-hand sides for a solver: what the frame leaves of
// the targets, and then its functions.
func (f frame) columns(x points.Set, targets []float64) (points.Set, error) {
	if f.size == 0 {
		return points.Values(targets), nil
	}
	h, level, fit, err := f.at(x)
	if err != nil {
		return h, err
	}
	columns := points.New(x.Len, 1+f.size)
	for i, y := range targets {
		columns.Data[i] = (y - level[i]) - fit[i]
	}
	copy(columns.Data[x.Len:], h.Data)
	return columns, nil
}
