package dense

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// blockRows is how many query points are handled at once: enough to pay for a
// pass over L, and few enough that memory does not grow with the query.
const blockRows = linalg.StripeRows

func (s *solution) Predict(ctx context.Context, q solver.Query) (out solver.Prediction, err error) {
	k, n := q.Kernel(s.problem.Kernel), s.problem.X.Len
	out.Means = linalg.New(q.X.Len, s.problem.Y.Dim)
	if q.Detail >= solver.Variances {
		out.Variances, err = kernels.Diag(k, q.X)
		if err != nil {
			return out, err
		}
	}
	tiled := solver.Tiled(k)
	if q.Detail == solver.Covariance {
		whitened := linalg.New(q.X.Len, n)
		if err := s.predictBlock(ctx, out, 0, tiled, q.X, whitened); err != nil {
			return out, err
		}
		out.Covariance = linalg.New(q.X.Len, q.X.Len)
		if err := tile.Lower(ctx, out.Covariance, tiled, q.X); err != nil {
			return out, err
		}
		return out, linalg.RankUpdate(ctx, out.Covariance, -1, whitened, linalg.Plain)
	}
	return out, parallel.For(ctx, (q.X.Len+blockRows-1)/blockRows, func(ctx context.Context, block int) error {
		from := block * blockRows
		x := q.X.Slice(from, min(from+blockRows, q.X.Len))
		cross := linalg.Borrow(x.Len, n)
		defer cross.Release()
		return s.predictBlock(ctx, out, from, tiled, x, cross.Matrix)
	})
}

// predictBlock fills the rows of out that start at from and belong to x.
// If variances are wanted, it leaves k(x, X)·L⁻ᵀ in cross.
func (s *solution) predictBlock(ctx context.Context, out solver.Prediction, from int, k tile.Kernel, x points.Set, cross linalg.Matrix) error {
	if err := tile.Cross(ctx, cross, k, x, s.problem.X); err != nil {
		return err
	}
	var variances []float64
	if out.Variances != nil {
		variances = out.Variances[from:]
	}
	return s.condition(ctx, cross, out.Means.View(from, 0, x.Len, out.Means.Cols), variances)
}

func (s *solution) Weights(ctx context.Context, x points.Set) (linalg.Matrix, error) {
	weights := linalg.New(x.Len, s.problem.X.Len)
	if err := tile.Cross(ctx, weights, solver.Tiled(s.problem.Kernel), x, s.problem.X); err != nil {
		return weights, err
	}
	if err := linalg.SolveRows(ctx, s.factor, weights); err != nil {
		return weights, err
	}
	return weights, linalg.SolveRowsTransposed(ctx, s.factor, weights)
}
