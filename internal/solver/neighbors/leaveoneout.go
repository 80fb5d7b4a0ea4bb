package neighbors

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/solver"
)

// heldOut is each row's regression on its nearest other rows, in the terms of
// solver.Evaluation. The diagonal of the evidence's own precision would serve
// too, but it can give a row a variance under its noise.
type heldOut struct {
	solved   linalg.Matrix
	diagonal []float64
}

func (s *solution) Solved(ctx context.Context) (linalg.Matrix, error) {
	h, err := s.leaveOneOut(ctx)
	return h.solved, err
}

func (s *solution) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	h, err := s.leaveOneOut(ctx)
	return h.diagonal, nil, err
}

func (s *solution) leaveOneOut(ctx context.Context) (heldOut, error) {
	return s.heldOut.get(func() (heldOut, error) {
		l, p := s.layout, &s.problem
		others, err := l.others.get(func() (sets, error) { return l.pyramid.others(ctx, l.earlier.width) })
		if err != nil {
			return heldOut{}, err
		}
		h := heldOut{linalg.New(p.Y.Dim, p.Y.Len), make([]float64, p.Y.Len)}
		return h, s.covariance().regress(ctx, p.Y.Len, others.choose, func(b *batch) {
			for _, r := range b.regressions {
				row := int(r.target)
				h.diagonal[row] = 1 / r.variance
				if p.NoiseCov.Rows == 0 {
					h.diagonal[row] = solver.CapPrecision(h.diagonal[row], p.NoiseAt(row))
				}
				for c := range p.Y.Dim {
					h.solved.Set(c, row, r.residual(p.Y.Column(c))*h.diagonal[row])
				}
			}
		})
	})
}
