package neighbors

import (
	"context"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

// around returns the sets for predictions at x. A point's set is its nearest
// rows, and a few of the nearest from ever coarser covers of the data. In a gap
// the first all lie on one shore, while the others surround the point. The set
// does not depend on which other points are asked for.
func (s *solution) around(ctx context.Context, x points.Set) (chooser, error) {
	p, err := s.layout.maximin(ctx)
	if err != nil {
		return nil, err
	}
	placed, n := s.layout.metric.place(x), s.problem.X.Len
	m := min(s.solver.Count, n)
	fine, coarse := 2*m, (m+2)/3
	const quarter = 2 // levels between two covers
	return func(i int, s *searcher) (int32, []int32) {
		s.point, s.members = placed.Point(resized(s.point, placed.Dim), i), s.members[:0]
		for level, count := 0, fine; level < len(p.levels); level, count = level+quarter, coarse {
			finer := s.members
			for _, found := range s.Nearest(p.levels[level], s.point, count, n) {
				if row := int32(p.rows[found.Index]); !slices.Contains(finer, row) {
					s.members = append(s.members, row)
				}
			}
		}
		return int32(n + i), s.members
	}, nil
}

func (s *solution) Predict(ctx context.Context, q solver.Query) (out solver.Prediction, err error) {
	y := s.problem.Y
	out.Means, out.Variances = linalg.New(q.X.Len, y.Dim), make([]float64, q.X.Len)
	err = s.regressQueries(ctx, q, func(r *regression) {
		for c := range y.Dim {
			out.Means.Set(r.index, c, r.combine(y.Column(c)))
		}
		out.Variances[r.index] = r.variance
	})
	switch {
	case q.Detail == solver.Means:
		out.Variances = nil
	case q.Detail == solver.Covariance && err == nil:
		out.Covariance, err = s.jointCovariance(ctx, q, out.Variances)
	}
	return out, err
}

func (s *solution) Weights(ctx context.Context, x points.Set) (linalg.Matrix, error) {
	weights := linalg.New(x.Len, s.problem.X.Len)
	return weights, s.regressQueries(ctx, solver.Query{X: x, Summand: solver.Whole}, func(r *regression) {
		for j, row := range r.members {
			weights.Set(r.index, int(row), r.coefficients[j])
		}
	})
}

func (s *solution) regressQueries(ctx context.Context, q solver.Query, visit func(*regression)) error {
	choose, err := s.around(ctx, q.X)
	if err != nil {
		return err
	}
	return s.covarianceWith(q).regress(ctx, q.X.Len, choose, func(b *batch) {
		for lane := range b.regressions {
			visit(&b.regressions[lane])
		}
	})
}
