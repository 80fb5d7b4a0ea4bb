package statespace

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// updateAdjoint adds row i of the tape to the adjoint, as in the smoother of Bryson,
// Frazier and de Jong. It returns the row's diagonal entry of A⁻¹.
// It leaves the row's entries of A⁻¹Y in k.solved,
// and N·gain − diagonal·h/2 in k.correction.
func (k *kalman) updateAdjoint(adjoint moments, i int) (diagonal float64) {
	n, f := k.states, &k.tape[i]
	information, scores := k.split(adjoint)
	vecmath.CombineRows(k.correction, information, n, f.gain)
	diagonal = k.precisions[i] + dot(f.gain, k.correction)
	axpy(k.correction, f.h, -diagonal/2)
	vecmath.SubtractBothOuters(information, f.h, k.correction) // nothing would damp a difference between the triangles
	k.solved = sized(k.solved, k.errors.Rows)
	for c := range k.solved {
		score := scores[c*n:][:n]
		k.solved[c] = k.errors.At(c, i)*k.precisions[i] - dot(f.gain, score)
		axpy(score, f.h, k.solved[c])
	}
	return diagonal
}

// smoothing is the result of the backward pass.
type smoothing struct {
	adjoint  []float64     // N and r after each segment, from the last to the first
	solved   linalg.Matrix // A⁻¹Y, in the problem's order
	diagonal []float64     // of A⁻¹, likewise
}

// smoothed runs the backward pass, unless an earlier call has finished it.
func (s *solution) smoothed(ctx context.Context) (*smoothing, error) {
	if done := s.smoothing.Load(); done != nil {
		return done, nil
	}
	s.smoothingMu.Lock()
	defer s.smoothingMu.Unlock()
	if done := s.smoothing.Load(); done != nil {
		return done, nil
	}
	rows, columns, last := len(s.times), s.y.Dim, segments(len(s.times))-1
	out := &smoothing{solved: linalg.New(columns, rows), diagonal: make([]float64, rows)}
	var err error
	out.adjoint, err = runPass(ctx, last+1, s.newMoments(columns), s.forgets(), func() segmentStep {
		k, x, g := s.newKalman(), s.newMoments(columns), new(segment)
		return func(fromEnd int, adjoint moments) error {
			g.load(&s.series, (last-fromEnd)*segmentRows, s.problem.Noise)
			copy(x, s.checkpoint(g.first))
			k.replay(x, g, gains)
			for i := len(g.times) - 1; i >= 0; i-- {
				row := s.original(g.first + i)
				out.diagonal[row] = solver.CapPrecision(k.updateAdjoint(adjoint, i), g.noise[i])
				for c, v := range k.solved {
					out.solved.Set(c, row, v)
				}
				k.propagate(adjoint, &k.tape[i].step, backward)
			}
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	s.smoothing.Store(out)
	return out, nil
}

// adjointAt returns N and r of the rows from a checkpoint on. They are not to be changed.
func (s *solution) adjointAt(ctx context.Context, row int) (moments, error) {
	smoothed, err := s.smoothed(ctx)
	if err != nil {
		return nil, err
	}
	end := len(smoothed.adjoint) - (row/segmentRows-1)*len(s.final)
	return smoothed.adjoint[end-len(s.final) : end], nil
}

func (s *solution) Solved(ctx context.Context) (linalg.Matrix, error) {
	smoothed, err := s.smoothed(ctx)
	if err != nil {
		return linalg.Matrix{}, err
	}
	return smoothed.solved, nil
}

func (s *solution) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	smoothed, err := s.smoothed(ctx)
	if err != nil {
		return nil, nil, err
	}
	return smoothed.diagonal, nil, nil
}

// Weights solves for the rows of k(x, X), a few at a time, as it does for Y.
func (s *solution) Weights(ctx context.Context, x points.Set) (linalg.Matrix, error) {
	const batch = 16
	weights := linalg.New(x.Len, len(s.times))
	if err := tile.Cross(ctx, weights, solver.Tiled(s.problem.Kernel), x, s.problem.X); err != nil {
		return weights, err
	}
	return weights, parallel.For(ctx, (x.Len+batch-1)/batch, func(ctx context.Context, task int) error {
		rows := weights.View(task*batch, 0, min(batch, x.Len-task*batch), weights.Cols)
		p := s.problem
		p.Y = points.Set{Len: rows.Cols, Dim: rows.Rows, Stride: rows.Stride, Data: rows.Data}
		filtered, err := solve(ctx, p, s.model, s.reordered(p))
		if err != nil {
			return err
		}
		solved, err := filtered.Solved(ctx)
		if err == nil {
			rows.CopyFrom(solved)
		}
		return err
	})
}
