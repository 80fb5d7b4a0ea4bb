// Package toeplitz solves systems whose matrix T has Tᵢⱼ = r[|i − j|] and is positive
// definite, as the covariance of a stationary process at even steps is. It takes
// O(N²) time and O(N) memory.
package toeplitz

import (
	"math"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
)

// Inverse stands for T⁻¹, which the best linear prediction of the last value determines.
type Inverse struct {
	// LogDet is ln det T.
	LogDet float64
	// filter has the weight of each earlier value in that prediction's error, the
	// nearest first, and variance is that of the error.
	filter   []float64
	variance float64
}

// Solve stores T⁻¹·b in x for each row of b, by the recursion of Levinson and Durbin.
// That loses about as many digits as r[0] has over the error of a prediction, so it
// gives up, and returns nil, once their ratio passes mostRatio.
func Solve(r []float64, b, x linalg.Matrix, mostRatio float64) *Inverse {
	n := len(r)
	// At step k the filter has k + 1 weights. They are kept in both orders.
	forward, backward, previous := make([]float64, n), make([]float64, n), make([]float64, n)
	forward[0], backward[n-1] = 1, 1
	inverse := &Inverse{filter: forward, variance: r[0]}
	for c := range x.Rows {
		clear(x.Row(c))
	}
	for k := range n {
		weights := backward[n-1-k:] // in order of time
		if k > 0 {
			reflection := -vecmath.Dot(weights[1:], r[1:]) / inverse.variance
			// Lengthened by a zero, each order is the other's mirror image.
			copy(previous, forward[:k+1])
			mirrored := backward[n-k:]
			vecmath.Axpy(forward[1:k+1], mirrored, reflection)
			vecmath.Axpy(weights, previous[:k+1], reflection)
			inverse.variance *= (1 - reflection) * (1 + reflection)
		}
		if !(inverse.variance*mostRatio > r[0]) {
			return nil
		}
		inverse.LogDet += math.Log(inverse.variance)
		for c := range b.Rows {
			innovation := vecmath.Dot(weights, b.Row(c))
			vecmath.Axpy(x.Row(c)[:k+1], weights, innovation/inverse.variance)
		}
	}
	return inverse
}

// Diagonal returns that of T⁻¹, by the formula of Gohberg and Semencul.
func (t *Inverse) Diagonal() []float64 {
	n, a := len(t.filter), t.filter
	diagonal := make([]float64, n)
	diagonal[0] = 1 / t.variance
	for i := 1; i < n; i++ {
		diagonal[i] = diagonal[i-1] + (a[i]-a[n-i])*(a[i]+a[n-i])/t.variance
	}
	return diagonal
}

// AddDiagonalSums adds to sums[lag] the sum of that diagonal of factor·T⁻¹.
func (t *Inverse) AddDiagonalSums(sums []float64, factor float64) {
	n, a := len(t.filter), t.filter
	ramp := make([]float64, n)
	for j, weight := range a {
		ramp[j] = float64(j) * weight
	}
	for lag := range n {
		later := a[lag:]
		sums[lag] += factor / t.variance * (float64(n-lag)*vecmath.Dot(later, a) - 2*vecmath.Dot(later, ramp))
	}
}

// AddOuterSums adds to sums[lag] the sum of that diagonal of factor·u·uᵀ.
func AddOuterSums(sums, u []float64, factor float64) {
	for lag := range u {
		sums[lag] += factor * vecmath.Dot(u[lag:], u)
	}
}
