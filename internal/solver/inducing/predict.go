package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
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
	return parallel.For(ctx, (x.Len+blockRows-1)/blockRows, func(ctx context.Context, block int) error {
		from := block * blockRows
		rows := x.Slice(from, min(from+blockRows, x.Len))
		v := linalg.Borrow(rows.Len, s.z.Len)
		defer v.Release()
		if err := s.at(ctx, v.Matrix, k, rows); err != nil {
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
		if out.Variances, err = kernels.Diag(k, q.X); err != nil {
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

// Solved returns D⁻¹·(Y − V·μ).
func (s *solution) Solved(ctx context.Context) (linalg.Matrix, error) {
	p := &s.problem
	solved := linalg.New(p.Y.Dim, p.Y.Len)
	return solved, s.eachFeatures(ctx, s.kernel, p.X, func(_ context.Context, from int, v linalg.Matrix) error {
		for i := range v.Rows {
			for c := range p.Y.Dim {
				solved.Set(c, from+i, (p.Y.At(from+i, c)-vecmath.Dot(v.Row(i), s.weights.Row(c)))/p.NoiseAt(from+i))
			}
		}
		return nil
	})
}

// InverseDiagonal returns (1 − v·B⁻¹·v/D)/D.
func (s *solution) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	p := &s.problem
	if missing, err = kernels.Diag(p.Kernel, p.X); err != nil {
		return nil, nil, err
	}
	diagonal = make([]float64, p.X.Len)
	return diagonal, missing, s.eachFeatures(ctx, s.kernel, p.X, func(ctx context.Context, from int, v linalg.Matrix) error {
		addSquares(missing[from:], -1, v)
		err := linalg.SolveRows(ctx, s.inner, v)
		addSquares(diagonal[from:], 1, v)
		for i := from; i < from+v.Rows; i++ {
			noise := p.NoiseAt(i)
			diagonal[i] = solver.CapPrecision((1-diagonal[i]/noise)/noise, noise)
			missing[i] = max(0, missing[i])
		}
		return err
	})
}

// Weights returns v·B⁻¹·Vᵀ·D⁻¹ for the features v of x.
func (s *solution) Weights(ctx context.Context, x points.Set) (linalg.Matrix, error) {
	p := &s.problem
	weights, left := linalg.New(x.Len, p.X.Len), linalg.New(x.Len, s.z.Len)
	if err := s.at(ctx, left, s.kernel, x); err != nil {
		return weights, err
	}
	if err := linalg.SolveRows(ctx, s.inner, left); err != nil {
		return weights, err
	}
	if err := linalg.SolveRowsTransposed(ctx, s.inner, left); err != nil {
		return weights, err
	}
	return weights, s.eachFeatures(ctx, s.kernel, p.X, func(ctx context.Context, from int, v linalg.Matrix) error {
		for i := range v.Rows {
			vecmath.Scale(v.Row(i), v.Row(i), 1/p.NoiseAt(from+i))
		}
		return linalg.MulAdd(ctx, weights.View(0, from, x.Len, v.Rows), 1, left, linalg.Plain, v, linalg.Transposed)
	})
}
