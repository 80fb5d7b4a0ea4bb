package importance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Thin returns new weights, at most keep of them positive, under which the
// features have the same weighted means. If there are too many features for
// that, their leading principal components do. A point of weight 0 needs none.
//
// This is Carathéodory's theorem at work: among any d + 2 points in d
// dimensions, weight can be moved around without changing the mean until one
// has none. Applying it to groups of points halves their number each time.
func Thin(features [][]float64, weights []float64, keep int) []float64 {
	weights = slices.Clone(weights)
	alive := positive(weights)
	if len(alive) <= keep {
		return weights
	}
	scores := principal(features, weights, alive, keep)
	_, dims := scores.Dims()
	for ; len(alive) > dims; alive = positive(weights) {
		groups := min(len(alive), 2*dims)
		masses, means := make([]float64, groups), mat.NewDense(groups, dims, nil)
		for at, i := range alive {
			masses[at%groups] += weights[i]
		}
		for at, i := range alive {
			floats.AddScaled(means.RawRowView(at%groups), weights[i]/masses[at%groups], scores.RawRowView(i))
		}
		moved := eliminate(means, masses)
		for at, i := range alive {
			weights[i] *= moved[at%groups] / masses[at%groups]
		}
	}
	return weights
}

func positive(weights []float64) (indices []int) {
	for i, w := range weights {
		if w > 0 {
			indices = append(indices, i)
		}
	}
	return indices
}

// principal returns a row for each point: 1, which keeps the total weight, and
// then its leading principal components, up to count columns in all.
func principal(features [][]float64, weights []float64, alive []int, count int) *mat.Dense {
	width := len(features[alive[0]])
	centred := mat.NewDense(len(weights), width, nil)
	for j := range width {
		var mean, variance float64
		for _, i := range alive {
			mean += weights[i] * features[i][j]
		}
		for _, i := range alive {
			variance += weights[i] * (features[i][j] - mean) * (features[i][j] - mean)
		}
		for _, i := range alive {
			if variance > 0 && !math.IsInf(variance, 0) {
				centred.Set(i, j, (features[i][j]-mean)/math.Sqrt(variance))
			}
		}
	}
	var weighted mat.Dense
	weighted.Apply(func(i, _ int, v float64) float64 { return math.Sqrt(weights[i]) * v }, centred)
	var cov mat.SymDense
	cov.SymOuterK(1, weighted.T())
	axes := fromEigen(make([]float64, width), &cov, math.Abs).axes // narrowest first
	scores := mat.NewDense(len(weights), min(count, width+1), nil)
	scores.Apply(func(i, j int, _ float64) float64 {
		if j == 0 {
			return 1
		}
		return floats.Dot(centred.RawRowView(i), axes[width-j])
	}, scores)
	return scores
}

// eliminate returns weights for the rows of points with the same weighted sum,
// of which no more are positive than there are columns.
func eliminate(points *mat.Dense, weights []float64) []float64 {
	rows, dims := points.Dims()
	var qr mat.QR
	var q mat.Dense
	qr.Factorize(points)
	qr.QTo(&q)
	var moves [][]float64 // each leaves the weighted sum as it is
	for j := dims; j < rows; j++ {
		moves = append(moves, mat.Col(nil, j, &q))
	}
	weights = slices.Clone(weights)
	for at, move := range moves {
		first, size := -1, floats.Norm(move, math.Inf(1))
		for i, m := range move { // the first weight to run out, in either direction
			if math.Abs(m) > 1e-9*size && (first < 0 || weights[i]/math.Abs(m) < weights[first]/math.Abs(move[first])) {
				first = i
			}
		}
		if first < 0 {
			continue
		}
		floats.AddScaled(weights, -weights[first]/move[first], move)
		for i := range weights {
			weights[i] = max(weights[i], 0)
		}
		weights[first] = 0
		for _, later := range moves[at+1:] {
			floats.AddScaled(later, -later[first]/move[first], move)
			later[first] = 0
		}
	}
	return weights
}
