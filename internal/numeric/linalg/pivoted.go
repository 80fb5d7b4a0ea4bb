package linalg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/vecmath"
)

// PivotedCholesky approximates a positive semi-definite matrix A by Σ fₖfₖᵀ,
// always pivoting on the largest diagonal entry that is left. It stops at
// maxRank, or when none is above tolerance, and returns the fₖ and the pivots.
//
// A is given by its diagonal and a function that stores its column j in dst,
// so it never has to exist. The cost is O(N·rank²).
func PivotedCholesky(ctx context.Context, diagonal []float64, column func(dst []float64, j int) error,
	tolerance float64, maxRank int,
) (factors [][]float64, pivots []int, err error) {
	return PivotedCholeskyBy(ctx, floats.MaxIdx, slices.Clone(diagonal), column, tolerance, maxRank)
}

// PivotedCholeskyBy is PivotedCholesky with the caller's rule for the next pivot.
// It turns left from the diagonal of A into that of what the factors leave.
func PivotedCholeskyBy(ctx context.Context, pivot func(left []float64) int, left []float64, column func(dst []float64, j int) error,
	tolerance float64, maxRank int,
) (factors [][]float64, pivots []int, err error) {
	for len(pivots) < min(maxRank, len(left)) {
		j := pivot(left)
		if !(left[j] > tolerance) {
			break
		}
		f := make([]float64, len(left))
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if err := column(f, j); err != nil {
			return nil, nil, err
		}
		for _, earlier := range factors {
			vecmath.Axpy(f, earlier, -earlier[j])
		}
		vecmath.Scale(f, f, 1/math.Sqrt(left[j]))
		for i, v := range f {
			left[i] -= v * v
		}
		left[j] = 0
		factors, pivots = append(factors, f), append(pivots, j)
	}
	return factors, pivots, nil
}
