// Package dense solves any problem exactly by Cholesky factorisation, in O(N³)
// time and O(N²) memory (Rasmussen and Williams, algorithm 2.1).
package dense

import (
	"context"
	"fmt"
	"math"
	"sync"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Solver is the dense algorithm.
type Solver struct{ NoJitter bool }

// Solve implements solver.Solver.
func (s Solver) Solve(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	factor, err := allocate(p, 1)
	if err != nil {
		return nil, err
	}
	return s.solveIn(ctx, p, factor, evaluateKernel)
}

// allocate returns an N×N matrix, if the given number of them fit in memory.
func allocate(p solver.Problem, matrices float64) (linalg.Matrix, error) {
	if err := allow(p, matrices); err != nil {
		return linalg.Matrix{}, err
	}
	return linalg.New(p.X.Len, p.X.Len), nil
}

func allow(p solver.Problem, matrices float64) error {
	n := float64(p.X.Len)
	if numbers := matrices * n * n; 8*numbers > float64(p.Memory) {
		return p.Memory.Allow(numbers, fmt.Sprintf("the dense solver on %d rows", p.X.Len), "use the inducing or state-space solver")
	}
	return nil
}

// Cost estimates the core-seconds of one evidence with its gradient, or says
// that the matrix would not fit.
func Cost(p solver.Problem) (float64, error) {
	n := float64(p.X.Len)
	return solver.SetupCost + 3e-7*n + n*n*n*solver.FlopCost + n*n/2*solver.PairCost(p.Kernel, p.X.Dim), allow(p, 1)
}

func (s Solver) solveIn(ctx context.Context, p solver.Problem, factor linalg.Matrix, fill filler) (*solution, error) {
	jitter, err := s.factorise(ctx, p, factor, fill)
	if err != nil {
		return nil, err
	}
	return s.newSolution(ctx, p, factor, jitter)
}

type solution struct {
	solver  Solver
	problem solver.Problem
	factor  linalg.Matrix // L, with LLᵀ = A
	summary solver.Summary
	solved  func() linalg.Matrix // A⁻¹Y, which the evidence alone does not need
}

func (s Solver) newSolution(ctx context.Context, p solver.Problem, factor linalg.Matrix, jitter float64) (*solution, error) {
	whitened := linalg.New(p.Y.Dim, p.Y.Len) // L⁻¹Y
	for c := range p.Y.Dim {
		copy(whitened.Row(c), p.Y.Column(c))
	}
	if err := linalg.SolveRows(ctx, factor, whitened); err != nil {
		return nil, err
	}
	summary := solver.Summary{Quadratic: linalg.New(p.Y.Dim, p.Y.Dim), Jitter: jitter}
	for a := range p.Y.Dim {
		for b := range p.Y.Dim {
			summary.Quadratic.Set(a, b, vecmath.Dot(whitened.Row(a), whitened.Row(b)))
		}
	}
	for i := range factor.Rows {
		summary.LogDet += 2 * math.Log(factor.At(i, i))
	}
	lasting := context.WithoutCancel(ctx)
	solved := sync.OnceValue(func() linalg.Matrix {
		_ = linalg.SolveRowsTransposed(lasting, factor, whitened) // fails only by cancellation
		return whitened
	})
	return &solution{s, p, factor, summary, solved}, nil
}

func (s *solution) Summary() solver.Summary { return s.summary }

func (s *solution) Solved(context.Context) (linalg.Matrix, error) { return s.solved(), nil }

// copyFactor returns a copy of L in the corner of a matrix for the problem p.
func (s *solution) copyFactor(ctx context.Context, p solver.Problem) (linalg.Matrix, error) {
	copied, err := allocate(p, 2)
	if err != nil {
		return copied, err
	}
	return copied, linalg.CopyLower(ctx, copied, s.factor)
}

func (s *solution) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	diagonal, err = linalg.InverseDiagonal(ctx, s.factor)
	if err != nil {
		return nil, nil, err
	}
	s.capPrecisions(diagonal)
	return diagonal, nil, nil
}

func (s *solution) capPrecisions(diagonal []float64) {
	if s.problem.NoiseCov.Rows > 0 {
		return // other rows can then explain a part of the noise
	}
	for i, entry := range diagonal {
		diagonal[i] = solver.CapPrecision(entry, s.problem.NoiseAt(i))
	}
}
