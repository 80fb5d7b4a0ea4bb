package statespace

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/toeplitz"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Gradient is Σ Wᵢⱼ·∂Aᵢⱼ, for W = (Σ u·uᵀ − A⁻¹)/2 over the mixed and solved columns u.
// A stationary summand needs only the sum of each diagonal of W.
func (e *even) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	targets := e.rows.y.Dim
	mixed := solver.Mixed(mix, e.solved.View(0, 0, targets, e.lags.Len))
	byLag := linalg.New(1, e.lags.Len) // each diagonal together with its mirror image
	sums := byLag.Row(0)
	e.inverse.AddDiagonalSums(sums, -1)
	for _, vectors := range []linalg.Matrix{mixed, e.corrections} {
		for r := range vectors.Rows {
			toeplitz.AddOuterSums(sums, vectors.Row(r), 1)
		}
	}
	sums[0] /= 2 // the main diagonal has no mirror image

	grad, own := make([]float64, e.static.params+1), make([]float64, e.static.params)
	count := 0
	for _, node := range e.stationary {
		count += node.To - node.From
	}
	if err := tile.AddCrossGradient(ctx, own[:count], e.kernel, e.lags.Slice(0, 1), e.lags, tile.From(byLag)); err != nil {
		return nil, err
	}
	for _, node := range e.stationary {
		own = own[copy(grad[node.From:node.To], own):]
	}
	grad[e.static.params] = sums[0]
	e.addByStatic(grad, mix, mixed)
	if byRow != nil {
		onGrid := residuals{solved: mixed, diagonal: e.diagonal()}
		e.gather(byRow, onGrid.byNoise())
	}
	return grad, nil
}

// addByStatic adds what acts through each static term's variance, φᵀ·W·φ, and through its function.
func (e *even) addByStatic(grad []float64, mix, mixed linalg.Matrix) {
	targets := e.rows.y.Dim
	byVariance, twiceWeighted := make([]float64, e.static.states), make([]float64, e.lags.Len)
	scores := make([]float64, targets)
	for j := range e.static.terms {
		t, function, solved := &e.static.terms[j], e.columns.Row(targets+j), e.solved.Row(targets+j)
		for c := range scores {
			scores[c] = vecmath.Dot(solved, e.columns.Row(c))
		}
		byVariance[j] = -vecmath.Dot(solved, function) / 2
		vecmath.Scale(twiceWeighted, solved, -1)
		for r := range mix.Rows {
			score := dot(mix.Row(r), scores)
			byVariance[j] += score * score / 2
			vecmath.Axpy(twiceWeighted, mixed.Row(r), score)
		}
		for i := 0; t.hasTunableEnvelope() && i < len(e.places); i++ {
			e.functions[j].addByEnvelopes(grad, t, i, t.variances[0]*twiceWeighted[e.places[i]]*function[e.places[i]])
		}
	}
	e.static.addByVariances(grad, byVariance)
}

// diagonal returns that of A⁻¹, on the grid.
func (e *even) diagonal() []float64 {
	diagonal := e.inverse.Diagonal()
	for r := range e.corrections.Rows {
		for i, v := range e.corrections.Row(r) {
			diagonal[i] -= v * v
		}
	}
	return diagonal
}

// gather stores the values at the rows' places in dst, which is in the problem's order.
func (e *even) gather(dst, onGrid []float64) {
	for i, place := range e.places {
		dst[e.rows.original(i)] = onGrid[place]
	}
}

func (e *even) Solved(context.Context) (linalg.Matrix, error) {
	solved := linalg.New(e.rows.y.Dim, len(e.places))
	for c := range solved.Rows {
		e.gather(solved.Row(c), e.solved.Row(c))
	}
	return solved, nil
}

func (e *even) InverseDiagonal(context.Context) (diagonal, missing []float64, err error) {
	diagonal = make([]float64, len(e.places))
	e.gather(diagonal, e.diagonal())
	return diagonal, nil, nil
}
