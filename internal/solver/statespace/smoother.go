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

// residuals are what the backward pass tells of some rows.
type residuals struct {
	solved   linalg.Matrix // their entries of A⁻¹Y, in a row for each column of Y
	diagonal []float64     // their entries of the diagonal of A⁻¹
}

func (r *residuals) resize(rows, columns int) {
	r.solved, r.diagonal = reshaped(r.solved, columns, rows), sized(r.diagonal, rows)
}

// store puts the residuals of a segment in their places among those of all rows.
func (r *residuals) store(rows *series, g *segment, part residuals) {
	for i, entry := range part.diagonal {
		part.diagonal[i] = solver.CapPrecision(entry, g.noise[i])
	}
	rows.scatter(r.diagonal, g.first, part.diagonal)
	for c := range r.solved.Rows {
		rows.scatter(r.solved.Row(c), g.first, part.solved.Row(c))
	}
}

func (k *kalman) smooth(x, adjoint moments, g *segment, sums *sensitivities) residuals {
	keep := gains
	if sums != nil {
		keep = everything
	}
	k.replay(x, g, keep)
	if sums != nil {
		k.startShifts(x, adjoint)
	}
	for i := len(g.times) - 1; i >= 0; i-- {
		k.updateAdjoint(adjoint, i)
		if sums != nil {
			k.differentiate(adjoint, i, sums)
		}
		k.propagate(adjoint, &k.tape[i].step, backward)
	}
	return residuals{solved: k.errors, diagonal: k.precisions}
}

// updateAdjoint adds row i of the tape to the adjoint, as in the smoother of Bryson,
// Frazier and de Jong. It replaces the row's innovations by its residuals, and
// leaves N·gain − diagonal·h/2 in k.correction.
func (k *kalman) updateAdjoint(adjoint moments, i int) {
	n, f := k.states, &k.tape[i]
	information, scores := k.split(adjoint)
	vecmath.CombineRows(k.correction, information, n, f.gain)
	diagonal := k.precisions[i] + dot(f.gain, k.correction)
	axpy(k.correction, f.h, -diagonal/2)
	vecmath.SubtractBothOuters(information, f.h, k.correction) // nothing would damp a difference between the triangles
	for c := range k.errors.Rows {
		score := scores[c*n:][:n]
		solved := k.errors.At(c, i)*k.precisions[i] - dot(f.gain, score)
		axpy(score, f.h, solved)
		k.errors.Set(c, i, solved)
	}
	k.precisions[i] = diagonal
}

// smoothing is the result of the backward pass.
type smoothing struct {
	residuals           // in the problem's order
	adjoints  []float64 // after each segment, from the last to the first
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
	columns, last := s.y.Dim, segments(len(s.times))-1
	s.buffers.resize(len(s.times), columns)
	out := &smoothing{residuals: *s.buffers}
	var err error
	out.adjoints, err = runPass(ctx, last+1, s.newMoments(columns), s.forgets(), func() segmentStep {
		recursions, x, g := s.newRecursions(), s.newMoments(columns), new(segment)
		return func(fromEnd int, adjoint moments) error {
			g.load(&s.series, (last-fromEnd)*segmentRows, s.problem.Noise)
			copy(x, s.checkpoint(g.first))
			out.store(&s.series, g, recursions.smooth(x, adjoint, g, nil))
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
	end := len(smoothed.adjoints) - (row/segmentRows-1)*len(s.final)
	return smoothed.adjoints[end-len(s.final) : end], nil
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
		p.Y = asColumns(rows)
		filtered := newSolution(p, s.model, s.retargeted(p, false))
		if err := filtered.filterFrom(ctx, 0); err != nil {
			return err
		}
		solved, err := filtered.Solved(ctx)
		if err == nil {
			rows.CopyFrom(solved)
		}
		return err
	})
}
