package basis

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/numeric/points"
)

// Radial returns 1 and then a Gaussian bump exp(−‖x − c‖²/(2·width²)) at each
// row c of centers, which it copies. The width is in the units of x.
func Radial(centers mat.Matrix, width float64) Basis {
	rows, _ := points.Dims(centers)
	b := bumps{centers: make([][]float64, rows), width: width}
	for i := range rows {
		b.centers[i] = mat.Row(nil, i, centers)
	}
	return named{b, true}
}

type bumps struct {
	centers [][]float64
	width   float64
}

func (b bumps) Len(int) int { return len(b.centers) }

func (b bumps) Eval(dst, x []float64) {
	for j, center := range b.centers {
		var square float64
		for d, c := range center {
			z := (x[d] - c) / b.width
			square += z * z
		}
		dst[j] = math.Exp(-square / 2)
	}
}

func (b bumps) Check(columns int) error {
	if len(b.centers) == 0 || len(b.centers[0]) == 0 {
		return errors.New("the radial basis has no centers; give one row for each, like centers=[[0, 0], [1, 2]]")
	}
	if columns == 0 {
		columns = len(b.centers[0])
	}
	for i, center := range b.centers {
		if len(center) != columns {
			return fmt.Errorf("radial basis: center %d has %d coordinates, not %d; give one for each input column",
				i, len(center), columns)
		}
		if points.FirstNotFinite(center) >= 0 {
			return fmt.Errorf("radial basis: center %d is %v; it must be finite", i, center)
		}
	}
	return checkPositive("radial", "width", b.width)
}

func (b bumps) call() expr.Node {
	list := expr.Node{Kind: expr.List}
	for _, center := range b.centers {
		list.Items = append(list.Items, expr.NewNumbers(center...))
	}
	return expr.NewCall("radial", list.Named("centers"), setting("width", b.width))
}
