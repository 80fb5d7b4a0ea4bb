package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// NewWorkspace implements solver.Solver.
func (s Solver) NewWorkspace() solver.Workspace { return &workspace{solver: s} }

// workspace keeps the features for as long as the kernel stays the same, as it
// does from one round of expectation propagation to the next.
type workspace struct {
	solver   Solver
	kernel   kernels.Kernel // that of features
	features *features
	storage  []float64 // for the features of all rows
}

func (w *workspace) Solve(ctx context.Context, p solver.Problem, need solver.Need) (solver.Evaluation, error) {
	if err := admit(p, w.solver.Points.Len, 0); err != nil {
		return nil, err
	}
	if !solver.SameKernel(w.kernel, p.Kernel) {
		f, err := newFeatures(ctx, p.Kernel, w.solver.Points)
		if err != nil {
			return nil, err
		}
		w.kernel, w.features = p.Kernel, f
	}
	if need.Residuals && w.features.ofRows.Rows == 0 {
		if err := w.keepRows(ctx, p); err != nil {
			return nil, err
		}
	}
	return w.features.solve(ctx, p)
}

// keepRows stores the features of all rows, if they take little of the memory:
// a fit has several workspaces at once.
func (w *workspace) keepRows(ctx context.Context, p solver.Problem) error {
	const shareOfMemory = 1. / 8
	f, numbers := w.features, p.X.Len*w.solver.Points.Len
	if 8*float64(numbers) > shareOfMemory*float64(p.Memory) || f.z.Len == 0 {
		return nil
	}
	if w.storage == nil {
		w.storage = make([]float64, numbers)
	}
	v := linalg.Wrap(p.X.Len, f.z.Len, w.storage)
	err := eachBlockInParallel(ctx, p.X.Len, func(ctx context.Context, from, to int) error {
		return f.at(ctx, v.View(from, 0, to-from, v.Cols), f.kernel, p.X.Slice(from, to))
	})
	if err == nil {
		f.ofRows = v
	}
	return err
}
