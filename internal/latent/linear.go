package latent

import (
	"context"
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels/basis"
)

// Slopes returns the mean and variance of l at each point of x, which is not
// empty. The known mean is left out, as only the caller can differentiate it.
func (p *Process) Slopes(ctx context.Context, x points.Set, l solver.Slope) (Gaussian, error) {
	if err := l.Check(p.Problem.Kernel, x.Dim); err != nil {
		return Gaussian{}, err
	}
	// The trend adds to a slope as it does to a value, with l applied to its functions.
	applied := *p
	applied.system.prior.Mean = nil
	if trend := p.system.frame.trend; trend != nil {
		slopes, err := basis.Slope(trend, l.Column)
		if err != nil {
			return Gaussian{}, fmt.Errorf("in the trend: %w", err)
		}
		applied.system.frame.trend = appliedTrend{trend, slopes, l}
	}
	raw, err := p.Solution.Linear().Slopes(ctx, x, l)
	if err != nil {
		return Gaussian{}, err
	}
	g := Gaussian{Variance: raw.Variances}
	for i, v := range g.Variance {
		g.Variance[i] = max(v, 0)
	}
	if err := applied.addTrend(&g, raw.Means, x, true); err != nil {
		return g, err
	}
	if i := max(points.FirstNotFinite(g.Mean), points.FirstNotFinite(g.Variance)); i >= 0 {
		return g, fmt.Errorf("%w: the slope is not finite at point %d (counted from 0); check the kernel and the size of x", fault.ErrModel, i)
	}
	return g, nil
}

// appliedTrend is a functional applied to each function of a basis.
type appliedTrend struct {
	basis.Basis
	slopes basis.Basis
	solver.Slope
}

func (t appliedTrend) Eval(dst, x []float64) {
	t.slopes.Eval(dst, x)
	vecmath.Scale(dst, dst, t.OfSlope)
	if t.OfValue != 0 {
		values := make([]float64, len(dst))
		t.Basis.Eval(values, x)
		vecmath.Axpy(dst, values, t.OfValue)
	}
}

// Total returns the mean and variance of Σᵢ weightsᵢ·f(xᵢ), for an x that is not empty.
func (p *Process) Total(ctx context.Context, x points.Set, weights []float64) (mean, variance float64, err error) {
	raw, err := p.Solution.Linear().Total(ctx, x, weights)
	if err != nil {
		return 0, 0, err
	}
	// The trend's share is linear in h(x) − k(x, X)·A⁻¹H, so the two terms can be taken apart.
	var fromKernel Gaussian
	if err := p.addTrend(&fromKernel, raw.Means, x.Slice(0, 1), false); err != nil {
		return 0, 0, err
	}
	fromTrend, err := p.TrendAt(x)
	if err != nil {
		return 0, 0, err
	}
	loading := fromKernel.Loadings.Row(0)
	for i, weight := range weights {
		vecmath.Axpy(loading, fromTrend.Loadings.Row(i), weight)
	}
	mean = fromKernel.Mean[0] + vecmath.Dot(weights, fromTrend.Mean)
	variance = max(raw.Variances[0], 0) + vecmath.Dot(loading, loading)
	if points.FirstNotFinite([]float64{mean, variance}) >= 0 {
		return 0, 0, fmt.Errorf("%w: the total is not finite; check the kernel and the size of x", fault.ErrModel)
	}
	return mean, variance, nil
}
