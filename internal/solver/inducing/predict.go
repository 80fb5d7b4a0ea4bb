package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// eachFeatures calls visit, in parallel, with the features of each block of x.
func (s *solution) eachFeatures(ctx context.Context, k tile.Kernel, x points.Set,
	visit func(ctx context.Context, from int, v linalg.Matrix) error,
) error {
	return eachBlockInParallel(ctx, x.Len, func(ctx context.Context, from, to int) error {
		v := linalg.Borrow(to-from, s.z.Len)
		defer v.Release()
		if err := s.at(ctx, v.Matrix, k, x.Slice(from, to)); err != nil {
			return err
		}
		return visit(ctx, from, v.Matrix)
	})
}

// Predict gives the mean v·μ, and the covariance k(x, x′) − v·v′ + v·B⁻¹·v′.
func (s *solution) Predict(ctx context.Context, q solver.Query) (out solver.Prediction, err error) {
	k := q.Kernel(s.problem.Kernel)
	out.Means = linalg.New(q.X.Len, s.weights.Rows)
	if q.Detail >= solver.Variances {
		out.Variances, err = kernels.Diag(k, q.X)
		if err != nil {
			return out, err
		}
	}
	var all linalg.Matrix
	if q.Detail == solver.Covariance {
		numbers := float64(q.X.Len) * float64(q.X.Len+s.z.Len)
		if err := s.problem.Memory.Allow(numbers, "the joint covariance", "ask for fewer points"); err != nil {
			return out, err
		}
		all = linalg.New(q.X.Len, s.z.Len)
	}
	err = s.eachFeatures(ctx, solver.Tiled(k), q.X, func(ctx context.Context, from int, v linalg.Matrix) error {
		for i := range v.Rows {
			for c := range s.weights.Rows {
				out.Means.Set(from+i, c, vecmath.Dot(v.Row(i), s.weights.Row(c)))
			}
		}
		if q.Detail == solver.Means {
			return nil
		}
		if q.Detail == solver.Covariance {
			all.View(from, 0, v.Rows, v.Cols).CopyFrom(v)
		}
		addSquares(out.Variances[from:], -1, v)
		err := linalg.SolveRows(ctx, s.inner, v)
		addSquares(out.Variances[from:], 1, v)
		return err
	})
	if err == nil && q.Detail == solver.Covariance {
		out.Covariance, err = s.covariance(ctx, solver.Tiled(k), q.X, all)
	}
	return out, err
}

// covariance is given the features of x, and overwrites them.
func (s *solution) covariance(ctx context.Context, k tile.Kernel, x points.Set, v linalg.Matrix) (linalg.Matrix, error) {
	covariance := linalg.New(x.Len, x.Len)
	if err := tile.Lower(ctx, covariance, k, x); err != nil {
		return covariance, err
	}
	if err := linalg.RankUpdate(ctx, covariance, -1, v, linalg.Plain); err != nil {
		return covariance, err
	}
	if err := linalg.SolveRows(ctx, s.inner, v); err != nil {
		return covariance, err
	}
	return covariance, linalg.RankUpdate(ctx, covariance, 1, v, linalg.Plain)
}

// addSquares adds sign times the squared norm of each row of v to dst.
func addSquares(dst []float64, sign float64, v linalg.Matrix) {
	for i := range v.Rows {
		dst[i] += sign * vecmath.Dot(v.Row(i), v.Row(i))
	}
}
