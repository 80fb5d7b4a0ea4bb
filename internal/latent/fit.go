package latent

import (
	"context"
	"math"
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
	factor float64 // from Profile; 0 for none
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
	evidence, trend, err := s.integrate(ctx, solved.Summary())
	return Fit{Problem: p, Evidence: evidence, solved: solved, trend: trend}, err
}

// Summary returns the solver's own account.
func (f Fit) Summary() solver.Summary { return f.solved.Summary() }

// Profile makes the evidence and the gradient those of the covariance times the
// best factor c from low to high, and returns c. The log evidence changes by
// (χ² − χ²/c − ν·ln c)/2, which is largest at c = χ²/ν.
func (f *Fit) Profile(low, high float64) float64 {
	e, freedom := &f.Evidence, float64(f.Evidence.Freedom)
	if freedom == 0 {
		return 1
	}
	c := min(max(e.ChiSquare/freedom, low), high)
	e.Log += (e.ChiSquare - e.ChiSquare/c - freedom*math.Log(c)) / 2
	e.ChiSquare /= c
	f.factor = c
	return c
}

// Gradient returns the derivatives of the log evidence by the kernel's
// parameters, and by a noise variance that all rows share. Unless byRow is nil,
// it receives those by each row's own. On a fit from a workspace, it must be the last call.
func (f Fit) Gradient(ctx context.Context, byRow []float64) (byKernel []float64, byNoise float64, err error) {
	mix := f.trend.mix()
	if f.factor > 0 { // the misfit is the square of the first row's, and falls by the factor
		vecmath.Scale(mix.Row(0), mix.Row(0), 1/math.Sqrt(f.factor))
	}
	all, err := f.solved.Gradient(ctx, mix, byRow)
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
