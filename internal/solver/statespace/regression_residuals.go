package statespace

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// widen returns the combinations of [Y, Φ] that stand for mix: each of its rows
// less the fitted functions, and then the rows of R.
func (r *regression) widen(mix linalg.Matrix) linalg.Matrix {
	size, fitted := r.static.states, solver.Mixed(mix, r.means)
	wide := linalg.New(mix.Rows+size, mix.Cols+size)
	wide.View(0, 0, mix.Rows, mix.Cols).CopyFrom(mix)
	for i := range mix.Rows {
		vecmath.Scale(wide.Row(i)[mix.Cols:], fitted.Row(i), -1)
	}
	wide.View(mix.Rows, mix.Cols, size, size).CopyFrom(r.root)
	return wide
}

// smooth fills the residuals, by A⁻¹ = A₀⁻¹ − A₀⁻¹·Φ·Rᵀ·R·Φᵀ·A₀⁻¹.
func (r *regression) smooth(ctx context.Context) error {
	if r.smoothed {
		return nil
	}
	s := r.filtered
	columns, last := s.y.Dim, segments(len(s.times))-1
	identity := linalg.New(columns, columns)
	for c := range columns {
		identity.Set(c, c, 1)
	}
	wide := r.widen(identity)
	s.buffers.resize(len(s.times), columns)
	_, err := runPass(ctx, last+1, s.newMoments(wide.Rows), s.forgets(), func() segmentStep {
		pass := s.newMixedPass(ctx, wide)
		return func(fromEnd int, adjoint moments) error {
			if err := pass.smooth(last-fromEnd, adjoint, nil); err != nil {
				return err
			}
			// Over the rows of R, Σ solved² − diagonal is minus the diagonal of A⁻¹.
			ofRoot := residuals{pass.solved.View(columns, 0, r.static.states, len(pass.times)), pass.diagonal}
			vecmath.Scale(pass.diagonal, ofRoot.byNoise(), -2)
			s.buffers.store(&s.series, &pass.segment, pass.residuals)
			return nil
		}
	})
	r.smoothed = err == nil
	return err
}

func (r *regression) Solved(ctx context.Context) (linalg.Matrix, error) {
	err := r.smooth(ctx)
	return r.filtered.buffers.solved, err
}

func (r *regression) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	err = r.smooth(ctx)
	return r.filtered.buffers.diagonal, nil, err
}
