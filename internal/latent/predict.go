package latent

import (
	"context"
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Gaussian is the posterior of the function at some points.
type Gaussian struct {
	Mean, Variance  []float64
	Prior, Informed []float64     // the kernel's variance, and the share of it that the data removed
	Covariance      linalg.Matrix // lower triangle
	Loadings        linalg.Matrix // a row per point, whose dot products are the trend's share of the covariance
}

// At combines the solver's prediction with the trend and the known mean.
// Neither belongs to a summand, but the trend's uncertainty spills over into it.
func (p *Process) At(ctx context.Context, q solver.Query) (g Gaussian, err error) {
	if q.X.Len == 0 {
		return g, nil
	}
	raw, err := p.Solution.Predict(ctx, q)
	if err != nil {
		return g, err
	}
	g = Gaussian{Variance: raw.Variances, Covariance: raw.Covariance}
	if g.Variance != nil {
		if err := g.measureAgainstPrior(q.Kernel(p.Problem.Kernel), q.X); err != nil {
			return g, err
		}
	}
	if err := p.addTrend(&g, raw.Means, q.X, q.Summand == solver.Whole); err != nil {
		return g, err
	}
	if q.Detail == solver.Covariance {
		err = linalg.RankUpdate(ctx, g.Covariance, 1, g.Loadings, linalg.Plain)
		for i, v := range g.Variance {
			g.Covariance.Set(i, i, v)
		}
	}
	if i := max(points.FirstNotFinite(g.Mean), points.FirstNotFinite(g.Variance)); i >= 0 && err == nil {
		err = fmt.Errorf("%w: the prediction is not finite at point %d (counted from 0); check the kernel and the size of x", fault.ErrModel, i)
	}
	return g, err
}

// measureAgainstPrior fills in prior and informed, and raises to zero the
// variances that rounding took below it.
func (g *Gaussian) measureAgainstPrior(k kernels.Kernel, x points.Set) (err error) {
	g.Prior, err = kernels.Diag(k, x)
	if err != nil {
		return err
	}
	g.Informed = make([]float64, x.Len)
	for i, v := range g.Variance {
		const beyondRounding = 1e-4
		if v < -beyondRounding*g.Prior[i] && tree.New(k, x.Dim).HasCustom() {
			return fmt.Errorf("%w: the kernel is not positive semi-definite: it gives the variance %.3g at point %d (counted from 0); "+
				"check it with kerneltest", fault.ErrNotPositiveDefinite, v, i)
		}
		g.Variance[i] = max(v, 0)
		if g.Prior[i] > 0 {
			g.Informed[i] = max(0, 1-g.Variance[i]/g.Prior[i])
		}
	}
	return nil
}

// addTrend sets the mean and loadings of g, and adds to its variance, given
// means = k(x, X)·A⁻¹·[y, H]. With r = h(x) − k(x, X)·A⁻¹H, the trend adds
// r·weights to the mean and rᵀG⁻¹r to the variance. Unless own, h is zero.
func (p *Process) addTrend(g *Gaussian, means linalg.Matrix, x points.Set, own bool) (err error) {
	var h points.Set
	var level, fit, known []float64
	if own {
		h, level, fit, err = p.system.frame.at(x)
		if err != nil {
			return err
		}
		known, err = p.system.prior.knownMean(x)
		if err != nil {
			return err
		}
	}
	g.Mean, g.Loadings = make([]float64, x.Len), linalg.New(x.Len, p.system.frame.size)
	for i := range g.Mean {
		r := means.Row(i)[1:]
		vecmath.Scale(r, r, -1)
		for j := range h.Dim {
			r[j] += h.At(i, j)
		}
		g.Mean[i] = means.At(i, 0) + vecmath.Dot(r, p.trend.weights)
		loading := g.Loadings.Row(i)
		p.trend.whiten(loading, r)
		if g.Variance != nil {
			g.Variance[i] += vecmath.Dot(loading, loading)
		}
	}
	addTo(g.Mean, fit, level, known)
	return nil
}

// TrendAt returns the posterior of the known mean and the trend together.
func (p *Process) TrendAt(x points.Set) (Gaussian, error) {
	g := Gaussian{Variance: make([]float64, x.Len)}
	if x.Len == 0 {
		return g, nil
	}
	err := p.addTrend(&g, linalg.New(x.Len, 1+p.system.frame.size), x, true)
	return g, err
}
