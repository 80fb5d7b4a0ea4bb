package latent

import (
	"context"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Fit is a solved system, as far as its own rows are concerned.
type Fit struct {
	Problem  solver.Problem
	Evidence Evidence

	solved solver.Evaluation
	trend  trendFit
}

// Evaluate solves p, which is a problem of s, in a workspace. The fit is valid
// until the workspace is used again.
func (s System) Evaluate(ctx context.Context, w solver.Workspace, p solver.Problem, need solver.Need) (Fit, error) {
	solved, err := w.Solve(ctx, p, need)
	if err != nil {
		return Fit{}, err
	}
	return s.newFit(ctx, p, solved)
}

func (s System) newFit(ctx context.Context, p solver.Problem, solved solver.Evaluation) (Fit, error) {
	evidence, trend, err := s.evidence(ctx, solved.Summary())
	return Fit{Problem: p, Evidence: evidence, solved: solved, trend: trend}, err
}

// Summary returns the solver's own account.
func (f Fit) Summary() solver.Summary { return f.solved.Summary() }

// Gradient returns the derivatives of the log evidence by the kernel's
// parameters, and by a noise variance that all rows share. Unless byRow is nil,
// it receives those by each row's own. On a fit from a workspace, it must be the last call.
func (f Fit) Gradient(ctx context.Context, byRow []float64) (byKernel []float64, byNoise float64, err error) {
	all, err := f.solved.Gradient(ctx, f.trend.mix(), byRow)
	if err != nil {
		return nil, 0, err
	}
	return all[:len(all)-1], all[len(all)-1], nil
}

// HeldOut is how the other rows predict each row's target.
type HeldOut struct {
	// Residual is the target less its prediction, and Precision the reciprocal of
	// the prediction's variance, with the row's noise.
	Residual, Precision []float64
	// Missing is nil, or the prior variance of each row that an approximate
	// solver leaves out. It is not part of Precision.
	Missing []float64
}

// LeaveOneOut fills in h, and reuses its storage. With P = A⁻¹ − A⁻¹HG⁻¹HᵀA⁻¹, the
// precision is Pᵢᵢ and the residual (Py)ᵢ/Pᵢᵢ (Rasmussen and Williams, §5.4.2).
func (f Fit) LeaveOneOut(ctx context.Context, h *HeldOut) error {
	diagonal, missing, err := f.solved.InverseDiagonal(ctx)
	if err != nil {
		return err
	}
	solved, err := f.solved.Solved(ctx)
	if err != nil {
		return err
	}
	h.Precision, h.Missing = append(h.Precision[:0], diagonal...), missing
	h.Residual = slices.Grow(h.Residual[:0], len(diagonal))[:len(diagonal)]
	// Each row of mix·solved passes through Residual. The first, Py, comes last and stays.
	mix := f.trend.mix()
	mixRow := func(r int) {
		clear(h.Residual)
		for c, weight := range mix.Row(r) {
			vecmath.Axpy(h.Residual, solved.Row(c), weight)
		}
	}
	for r := 1; r < mix.Rows; r++ {
		mixRow(r)
		for i, v := range h.Residual {
			h.Precision[i] -= v * v
		}
	}
	mixRow(0)
	for i, precision := range h.Precision {
		if f.Evidence.Freedom == 0 || !(precision > 1e-13*diagonal[i]) {
			return fault.InRows(fault.ErrData, "%v cannot be left out, as the others do not determine the trend", fault.Row(i))
		}
		h.Residual[i] /= precision
	}
	return nil
}

// Fitted returns the posterior mean of the targets, without a trend and under even noise.
func (f Fit) Fitted(ctx context.Context) ([]float64, error) {
	solved, err := f.solved.Solved(ctx)
	if err != nil {
		return nil, err
	}
	fitted := slices.Clone(f.Problem.Y.Column(0))
	vecmath.Axpy(fitted, solved.Row(0), -f.Problem.Noise)
	return fitted, nil
}

// MovesTargets reports whether the solver can do what MoveTargets needs.
func (f Fit) MovesTargets() bool {
	_, ok := f.solved.(solver.Resolver)
	return ok
}

// MoveTargets corrects what LeaveOneOut stored in h for a change in the targets. The fit stays as it is.
func (f Fit) MoveTargets(ctx context.Context, h *HeldOut, change []float64) error {
	solved, err := f.solved.Solved(ctx)
	if err != nil {
		return err
	}
	moved, mixed := f.solved.(solver.Resolver).SolveAnother(change), solver.Mixed(f.trend.mix(), solved)
	for r := 1; r < mixed.Rows; r++ {
		vecmath.Axpy(moved, mixed.Row(r), -vecmath.Dot(mixed.Row(r), change))
	}
	for i, precision := range h.Precision {
		h.Residual[i] += moved[i] / precision
	}
	return nil
}
