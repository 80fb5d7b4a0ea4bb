package neighbors

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// summarize adds up the rows' terms. With d the variance of a row's regression
// and e its residuals in the columns of Y, they are ln d and e·eᵀ/d.
func (s *solution) summarize(ctx context.Context) error {
	y := s.problem.Y
	// A sum for each task, added up in order, gives the same bits on any number of cores.
	parts := make([]solver.Summary, tasksFor(y.Len))
	for task := range parts {
		parts[task].Quadratic = linalg.Wrap(y.Dim, y.Dim, make([]float64, y.Dim*y.Dim))
	}
	err := s.covariance().regress(ctx, y.Len, s.layout.earlier.choose, func(b *batch) {
		part, whitened := &parts[b.task], make([]float64, y.Dim)
		for lane := range b.regressions {
			r := &b.regressions[lane]
			for c := range whitened {
				whitened[c] = r.residual(y.Column(c)) / math.Sqrt(r.variance)
			}
			for c, e := range whitened {
				vecmath.Axpy(part.Quadratic.Row(c), whitened, e)
			}
			part.LogDet += math.Log(r.variance)
			part.Jitter = max(part.Jitter, jitters[r.attempt])
		}
		if kept, first := s.kept, b.regressions[0].index; kept.rows != nil {
			b.keep(kept.rows[first:], kept.numbers.View(first, 0, len(b.regressions), kept.numbers.Cols), s.layout.earlier)
		}
	})
	s.summary = parts[0]
	for _, part := range parts[1:] {
		vecmath.Add(s.summary.Quadratic.Data, s.summary.Quadratic.Data, part.Quadratic.Data)
		s.summary.LogDet += part.LogDet
		s.summary.Jitter = max(s.summary.Jitter, part.Jitter)
	}
	s.summary.Approximate = s.layout.earlier.width < y.Len-1
	return err
}

// residual returns what the regression leaves of its target's value.
func (r *regression) residual(values []float64) float64 { return values[r.target] - r.combine(values) }

// Precision returns A⁻¹Y for the Gaussian whose density the evidence is, with one
// row for each column of Y. That is Σ u·e/d over the rows, with u = (−coefficients, 1).
func (s *solution) Precision(ctx context.Context) (linalg.Matrix, error) {
	y := s.problem.Y
	all, err := s.covariance().collect(ctx, y.Len, s.layout.earlier.choose)
	solved := linalg.New(y.Dim, y.Len)
	for c := range y.Dim {
		for _, r := range all {
			weight := r.residual(y.Column(c)) / r.variance
			solved.Row(c)[r.target] += weight
			for j, member := range r.members {
				solved.Row(c)[member] -= weight * r.coefficients[j]
			}
		}
	}
	return solved, err
}

// collect returns the regressions of all the targets.
func (c covariance) collect(ctx context.Context, targets int, choose chooser) ([]regression, error) {
	all := make([]regression, targets)
	err := c.regress(ctx, targets, choose, func(b *batch) {
		for _, r := range b.regressions {
			r.members, r.coefficients = slices.Clone(r.members), slices.Clone(r.coefficients)
			all[r.index] = r
		}
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
