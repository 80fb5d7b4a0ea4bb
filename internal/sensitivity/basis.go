package sensitivity

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

const (
	// A number gets a broken line of this many pieces. A category, or a number with few
	// values, gets indicators of its commonest levels.
	mostPieces, mostLevels, fewValues = 10, 30, 13
	// Fewer are taken if there are few rows for each, or so many inputs that
	// their products would take over a second.
	rowsPerFeature, mostFeatures = 15, 2000
	// Beyond so many pieces in all, each number gets only half of the most, as the orders take the cube of their count.
	piecesInAll = 120
	// rounding is the share of a feature's variance below which others are taken to determine it.
	rounding = 1e-9
)

// basis holds functions of each input at the rows, for additive regression. Those of one
// input are orthonormal, and have a mean of 0. A number's first is the number itself.
type basis struct {
	features linalg.Matrix // a row for each
	gram     linalg.Matrix // their dot products
	of       [][]int       // the features of each input
}

func newBasis(ctx context.Context, x points.Set, inputs []Input) (basis, error) {
	b := basis{of: make([][]int, len(inputs))}
	most := max(1, min(x.Len/rowsPerFeature, 4*mostFeatures/len(inputs)))
	var all []float64
	for j, input := range inputs {
		first := len(all)
		for _, function := range input.functions(most, max(1, min(most, mostPieces, max(piecesInAll/len(inputs), mostPieces/2), mostFeatures/len(inputs)))) {
			values := make([]float64, x.Len)
			for i, v := range x.Column(j) {
				values[i] = function(v)
			}
			if orthonormalise(values, all[first:]) {
				b.of[j], all = append(b.of[j], len(all)/x.Len), append(all, values...)
			}
		}
	}
	count := len(all) / x.Len
	b.features, b.gram = linalg.Wrap(count, x.Len, all), linalg.New(count, count)
	return b, linalg.MulAdd(ctx, b.gram, 1, b.features, linalg.Plain, b.features, linalg.Transposed)
}

// orthonormalise reports whether anything is left of the values, without their mean and their part along the others.
func orthonormalise(values, others []float64) bool {
	floats.AddConst(-values[0], values) // so that a constant leaves exactly nothing
	floats.AddConst(-stat.Mean(values, nil), values)
	before := floats.Norm(values, 2)
	for other := range slices.Chunk(others, len(values)) {
		vecmath.Axpy(values, other, -vecmath.Dot(values, other))
	}
	after := floats.Norm(values, 2)
	floats.Scale(1/after, values)
	return after > math.Sqrt(rounding)*before
}

// functions returns those that an input's features are made from.
func (in Input) functions(levels, pieces int) (functions []func(float64) float64) {
	distinct := in.Distinct()
	if !in.Category {
		functions = append(functions, func(v float64) float64 { return v })
	}
	if !in.Category && len(distinct) > min(fewValues, levels+1) {
		for piece := 1; piece < pieces; piece++ {
			knot := in.Quantile(float64(piece) / float64(pieces))
			functions = append(functions, func(v float64) float64 { return max(v-knot, 0) })
		}
		return functions
	}
	slices.SortStableFunc(distinct, func(a, b float64) int { return in.count(b) - in.count(a) })
	for _, level := range distinct[:min(len(distinct), levels, mostLevels)] {
		functions = append(functions, func(v float64) float64 {
			if v == level {
				return 1
			}
			return 0
		})
	}
	return functions
}

// association returns the sum of the squared canonical correlations of two inputs.
func (b basis) association(first, second int) (sum float64) {
	for _, i := range b.of[first] {
		for _, j := range b.of[second] {
			sum += b.gram.At(i, j) * b.gram.At(i, j)
		}
	}
	return sum
}

// target is something to regress, with a mean of 0.
type target struct {
	cross   []float64 // its dot product with each feature
	squares float64
}

func (b basis) target(values []float64) target {
	values = slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), values)
	t := target{make([]float64, b.features.Rows), vecmath.Dot(values, values)}
	for i := range t.cross {
		t.cross[i] = vecmath.Dot(b.features.Row(i), values)
	}
	return t
}

// regress takes in the inputs one at a time, by Cholesky's method. It returns the share of
// the targets' variance that is left at first, which is 1, and after each input, as 1 less the
// adjusted R². It stops early once the features have used half of the rows.
func (b basis) regress(order []int, targets []target) (left []float64) {
	var whole, explained float64
	for _, t := range targets {
		whole += t.squares
	}
	var taken []int
	var factor [][]float64
	weights := make([][]float64, len(targets))
	left = []float64{1}
	for _, input := range order {
		if 2*len(taken) >= b.features.Cols {
			break
		}
		for _, feature := range b.of[input] {
			row := make([]float64, len(taken)+1)
			for k, earlier := range taken {
				row[k] = (b.gram.At(feature, earlier) - vecmath.Dot(row[:k], factor[k][:k])) / factor[k][k]
			}
			k := len(taken)
			pivot := 1 - vecmath.Dot(row[:k], row[:k])
			if pivot < rounding {
				continue
			}
			row[k] = math.Sqrt(pivot)
			taken, factor = append(taken, feature), append(factor, row)
			for at, t := range targets {
				weight := (t.cross[feature] - vecmath.Dot(row[:k], weights[at])) / row[k]
				weights[at], explained = append(weights[at], weight), explained+weight*weight
			}
		}
		freedom := float64(b.features.Cols - 1)
		left = append(left, max(0, 1-explained/whole)*freedom/(freedom-float64(len(taken))))
	}
	return left
}
