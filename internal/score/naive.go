package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// Naive is a forecast that needs no model, with its error.
type Naive struct {
	Method string
	RMSE   float64
}

// BestNaive returns the best on the unseen rows of these: the mean of the seen
// rows and, with one input, the nearest seen value and the nearest a whole number
// of cycles away, for each period in k.
func BestNaive(seen, unseen gp.Data, k kernels.Kernel) Naive {
	best := Naive{"the mean", rmse(slices.Repeat([]float64{stat.Mean(seen.Y, nil)}, len(unseen.Y)), unseen.Y)}
	if _, columns := seen.X.Dims(); columns != 1 {
		return best
	}
	x, order := mat.Col(nil, 0, seen.X), make([]int, len(seen.Y))
	floats.ArgsortStable(x, order)
	try := func(method string, shift func(at float64) float64) {
		predicted := make([]float64, len(unseen.Y))
		for i := range predicted {
			predicted[i] = seen.Y[order[nearest(x, shift(unseen.X.At(i, 0)))]]
		}
		if e := rmse(predicted, unseen.Y); e < best.RMSE {
			best = Naive{method, e}
		}
	}
	try("repeating the nearest value", func(at float64) float64 { return at })
	for _, p := range kernels.Params(k) {
		if p.Kind != kernels.Period || len(x) < 2 {
			continue
		}
		end := x[len(x)-1] + (x[len(x)-1]-x[len(x)-2])/2
		try("repeating the last cycle", func(at float64) float64 {
			return at - p.Value*max(0, math.Ceil((at-end)/p.Value))
		})
	}
	return best
}

func nearest(sorted []float64, v float64) int {
	i, _ := slices.BinarySearch(sorted, v)
	if i == len(sorted) || i > 0 && v-sorted[i-1] <= sorted[i]-v {
		return i - 1
	}
	return i
}
