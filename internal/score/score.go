// Package score measures predictions against observations.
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

// Level is the probability of the intervals whose coverage is measured.
const Level = 0.95

// Score sums up how well some rows were predicted.
type Score struct {
	Rows       int
	RMSE       float64
	Coverage   float64 // the share of rows inside their interval
	LogDensity float64 // the mean over the rows
}

// Of scores the predictions m of the observations y.
func Of(m *gp.Marginals, y []float64) Score {
	center, _ := Center(m)
	s := Score{Rows: len(y), RMSE: rmse(center, y)}
	limit := math.Sqrt2 * math.Erfinv(Level) // far cheaper than a mixture's quantiles
	for i, v := range y {
		if math.Abs(m.Z(i, v)) <= limit {
			s.Coverage++
		}
		s.LogDensity += m.LogDensity(i, v)
	}
	s.Coverage /= float64(len(y))
	s.LogDensity /= float64(len(y))
	return s
}

func rmse(predicted, y []float64) float64 {
	return floats.Distance(predicted, y, 2) / math.Sqrt(float64(len(y)))
}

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
