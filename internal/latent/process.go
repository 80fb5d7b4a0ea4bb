package latent

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

// Process is the posterior of the function. It is immutable, and safe for concurrent use.
type Process struct {
	Fit
	Solution solver.Solution

	system System
}

// Solve conditions on p, which is a problem of s.
func (s System) Solve(ctx context.Context, algorithm solver.Solver, p solver.Problem) (*Process, error) {
	solution, err := algorithm.Solve(ctx, p)
	if err != nil {
		return nil, err
	}
	return s.newProcess(ctx, p, solution)
}

// Extend is [System.Solve] for a system that has the rows of old, and then more.
func (s System) Extend(ctx context.Context, old *Process, p solver.Problem) (*Process, error) {
	solution, err := old.Solution.Extend(ctx, p)
	if err != nil {
		return nil, err
	}
	return s.newProcess(ctx, p, solution)
}

func (s System) newProcess(ctx context.Context, p solver.Problem, solution solver.Solution) (*Process, error) {
	fit, err := s.newFit(ctx, p, solution)
	if err != nil {
		return nil, err
	}
	return &Process{Fit: fit, Solution: solution, system: s}, nil
}

// Weights returns the matrix that takes the targets, less the known mean, to
// the posterior mean at x.
func (p *Process) Weights(ctx context.Context, x points.Set) (linalg.Matrix, error) {
	weights, err := p.Solution.Weights(ctx, x)
	q := p.system.frame.size
	if err != nil || q == 0 {
		return weights, err
	}
	g, err := p.At(ctx, solver.Query{X: x, Detail: solver.Means, Summand: solver.Whole})
	if err != nil {
		return weights, err
	}
	solve := p.Solution.Solved
	if local, ok := p.Solution.(solver.Local); ok {
		solve = local.Precision
	}
	solved, err := solve(ctx)
	if err != nil {
		return weights, err
	}
	// The trend's weights, whitened, are root·HᵀA⁻¹ times the targets.
	whitened := solver.Mixed(p.trend.mix(), solved).View(1, 0, q, p.system.x.Len)
	return weights, linalg.MulAdd(ctx, weights, 1, g.Loadings, linalg.Plain, whitened, linalg.Plain)
}
