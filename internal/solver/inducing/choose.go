package inducing

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Choose returns count of the rows, or all distinct ones if those are fewer, by
// pivoted Cholesky among at most max(4096, 8·count) candidates.
//
// Greedy pivots, each the row that the earlier ones explain least, are best in few dimensions. In more
// they crowd the edges of the data, and random ones (Chen, Epperly, Tropp and Webber, 2022) can leave
// a quarter less variance unexplained. That variance is what the bound loses, so it decides.
func Choose(ctx context.Context, p solver.Problem, count int) (points.Set, error) {
	const manyDimensions = 4
	candidates := p.X.Pick(scatter(p.X.Len, min(p.X.Len, max(4096, 8*count))))
	priors, err := kernels.Diag(p.Kernel, candidates)
	if err != nil {
		return points.Set{}, err
	}
	k, tolerance := solver.Tiled(p.Kernel), determined*slices.Max(priors)
	rules := []func([]float64) int{floats.MaxIdx}
	if p.X.Dim >= manyDimensions && candidates.Len > 2*count {
		rules = append(rules, randomPivots(tolerance))
	}
	pivots, unexplained := make([][]int, len(rules)), make([]float64, len(rules))
	err = parallel.For(ctx, len(rules), func(ctx context.Context, i int) (err error) {
		column := func(dst []float64, j int) error {
			return tile.Cross(ctx, linalg.Wrap(1, len(dst), dst), k, candidates.Slice(j, j+1), candidates)
		}
		left := slices.Clone(priors)
		_, pivots[i], err = linalg.PivotedCholeskyBy(ctx, rules[i], left, column, tolerance, count)
		unexplained[i] = vecmath.Sum(left)
		return err
	})
	if err != nil {
		return points.Set{}, err
	}
	return candidates.Pick(fillGaps(candidates, pivots[floats.MinIdx(unexplained)], count)), nil
}

// randomPivots returns a rule that draws a row with a chance in proportion to
// the square of its variance, among those with more than tolerance left.
func randomPivots(tolerance float64) func(left []float64) int {
	random := rand.New(rand.NewPCG(1, 1))
	return func(left []float64) int {
		target := random.Float64() * vecmath.Dot(left, left)
		for j, variance := range left {
			target -= variance * variance
			if target <= 0 && variance > tolerance {
				return j
			}
		}
		return floats.MaxIdx(left)
	}
}

// scatter returns count different indices below n. Stepping by the golden
// section spreads every prefix evenly, so that ties, which a short length makes
// of most pivots, do not crowd the points at the start of sorted data.
func scatter(n, count int) []int {
	step := max(1, int(float64(n)/math.Phi))
	for !coprime(n, step) {
		step++
	}
	indices := make([]int, count)
	for i := 1; i < count; i++ {
		indices[i] = (indices[i-1] + step) % n
	}
	return indices
}

func coprime(a, b int) bool {
	for b > 0 {
		a, b = b, a%b
	}
	return a == 1
}

// fillGaps extends chosen to count, each time by the candidate farthest from
// all so far. The kernel has no use for these points, so they cost no work per
// row, but it has as soon as fitting shortens its lengths.
func fillGaps(candidates points.Set, chosen []int, count int) []int {
	if len(chosen) == count {
		return chosen
	}
	scales := make([]float64, candidates.Dim)
	for d := range scales {
		column := candidates.Column(d)
		scales[d] = min(1/(slices.Max(column)-slices.Min(column)), math.MaxFloat64)
	}
	nearest, distances := slices.Repeat([]float64{math.Inf(1)}, candidates.Len), make([]float64, candidates.Len)
	for i := range count {
		if i == len(chosen) {
			farthest := floats.MaxIdx(nearest)
			if !(nearest[farthest] > 0) {
				break
			}
			chosen = append(chosen, farthest)
		}
		vecmath.SquaredDistances(distances, candidates.Slice(chosen[i], chosen[i]+1), candidates, scales)
		for j, distance := range distances {
			nearest[j] = min(nearest[j], distance)
		}
	}
	return chosen
}
