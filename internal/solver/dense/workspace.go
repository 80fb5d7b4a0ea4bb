package dense

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// NewWorkspace implements solver.Solver.
func (s Solver) NewWorkspace() solver.Workspace { return &workspace{solver: s} }

type workspace struct {
	solver Solver
	matrix linalg.Matrix // A, then L, then A⁻¹
	// prior is k(X, X) for kernel. It is kept once residuals have been asked for,
	// since their callers solve many times with one kernel.
	prior  linalg.Matrix
	kernel kernels.Kernel
}

func (w *workspace) Solve(ctx context.Context, p solver.Problem, need solver.Need) (_ solver.Evaluation, err error) {
	if w.matrix.Rows != p.X.Len {
		w.matrix, err = allocate(p, 1)
		if err != nil {
			return nil, err
		}
	}
	if need.Residuals && w.prior.Rows == 0 && allow(p, 2) == nil {
		w.prior = linalg.New(p.X.Len, p.X.Len)
	}
	s, err := w.solver.solveIn(ctx, p, w.matrix, w.fill)
	if err != nil {
		return nil, err
	}
	return &evaluation{solution: s, need: need}, nil
}

func (w *workspace) fill(ctx context.Context, a linalg.Matrix, p solver.Problem) error {
	if w.prior.Rows == 0 {
		return evaluateKernel(ctx, a, p)
	}
	if !solver.SameKernel(w.kernel, p.Kernel) {
		w.kernel = nil
		if err := evaluateKernel(ctx, w.prior, p); err != nil {
			return err
		}
		w.kernel = p.Kernel
	}
	return linalg.CopyLower(ctx, a, w.prior)
}

// Resumes implements solver.Resumer.
func (*workspace) Resumes() {}

// evaluation is a solution that inverts its factor in place.
type evaluation struct {
	*solution
	need              solver.Need
	halfway, inverted bool // the factor has become L⁻¹, and then A⁻¹
}

func (e *evaluation) invert(ctx context.Context) error {
	if e.inverted {
		return nil
	}
	e.solved() // while L is still there
	e.inverted = true
	if e.halfway {
		return linalg.GramOfLower(ctx, e.factor)
	}
	return linalg.Inverse(ctx, e.factor)
}

func (e *evaluation) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	invert := e.invert
	if e.need.Rough && !e.inverted && !e.halfway && e.solver.Estimates(e.problem) {
		invert = e.estimateInverse
	}
	if err := invert(ctx); err != nil {
		return nil, err
	}
	return e.gradientFrom(ctx, e.factor, mix, byRow)
}

// InverseDiagonal goes the first half of the way to A⁻¹. A gradient goes on from there.
func (e *evaluation) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	if !e.halfway {
		e.solved() // while L is still there
		e.halfway = true
		if err := linalg.InvertLower(ctx, e.factor); err != nil {
			return nil, nil, err
		}
	}
	diagonal = make([]float64, e.factor.Rows)
	for i := range diagonal {
		row := e.factor.Row(i)[:i+1]
		vecmath.MulAdd(diagonal[:i+1], row, row)
	}
	e.capPrecisions(diagonal)
	return diagonal, nil, nil
}

// SolveAnother implements solver.Resolver.
func (e *evaluation) SolveAnother(y []float64) []float64 {
	solved := make([]float64, len(y))
	for i := range y {
		row := e.factor.Row(i)[:i+1]
		vecmath.Axpy(solved[:i+1], row, vecmath.Dot(row, y[:i+1]))
	}
	return solved
}
