package solver

import (
	"example.com/covary/internal/numeric/jet"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Slope is the functional OfSlope·∂f/∂x + OfValue·f, by one input column. The
// variance of such a sum gives the covariance of the slope with the value.
type Slope struct {
	Column           int
	OfSlope, OfValue float64
}

// Check reports whether the functions of k, on so many columns, have this slope.
func (l Slope) Check(k kernels.Kernel, columns int) error {
	_, err := l.jet(k, columns)
	return err
}

func (l Slope) jet(k kernels.Kernel, columns int) (jet.Kernel, error) {
	moving := make([]bool, columns)
	moving[l.Column] = true
	return kernels.Sum(k).(jet.Provider).Jet(moving)
}

// move stores point i of x in dst, with the given motion in the slope's column.
func (l Slope) move(dst []jet.Number, x points.Set, i int, motion jet.Number) {
	for d := range dst {
		dst[d] = jet.Constant(x.At(i, d))
	}
	dst[l.Column] = dst[l.Column].Plus(motion)
}

// Prior returns LLk at each point of x.
func (l Slope) Prior(k kernels.Kernel, x points.Set) ([]float64, error) {
	formula, err := l.jet(k, x.Dim)
	if err != nil {
		return nil, err
	}
	variances, left, right := make([]float64, x.Len), make([]jet.Number, x.Dim), make([]jet.Number, x.Dim)
	for i := range variances {
		l.move(left, x, i, jet.Number{ByX: l.OfSlope})
		l.move(right, x, i, jet.Number{ByY: l.OfSlope})
		v := formula(left, right)
		variances[i] = v.ByBoth + l.OfValue*(v.ByX+v.ByY+l.OfValue*v.Value)
	}
	return variances, nil
}

// Cross stores Lk(xᵢ, yⱼ) in dst, with L acting at xᵢ.
func (l Slope) Cross(dst linalg.Matrix, k kernels.Kernel, x, y points.Set) error {
	formula, err := l.jet(k, x.Dim)
	if err != nil {
		return err
	}
	left, right := make([]jet.Number, x.Dim), make([]jet.Number, x.Dim)
	for i := range x.Len {
		l.move(left, x, i, jet.Number{ByX: l.OfSlope})
		row := dst.Row(i)
		for j := range y.Len {
			l.move(right, y, j, jet.Number{})
			v := formula(left, right)
			row[j] = v.ByX + l.OfValue*v.Value
		}
	}
	return nil
}
