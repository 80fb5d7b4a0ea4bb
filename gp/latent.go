package gp

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// latent is the Gaussian posterior at some points, on the model's scale.
type latent struct {
	mean, variance  []float64
	prior, informed []float64     // the kernel's variance, and the share of it that the data removed
	covariance      linalg.Matrix // lower triangle
	loadings        linalg.Matrix // a row per point, whose dot products are the trend's share of the covariance
}

// inputs checks and copies query points.
func (p *Posterior) inputs(x mat.Matrix) (points.Set, error) {
	set, err := points.View(x)
	if err == nil {
		err = p.checkInputs(set)
	}
	return set, err
}

func (p *Posterior) checkInputs(x points.Set) error {
	if known := p.system.data.x; x.Len > 0 && known.Len > 0 && x.Dim != known.Dim {
		return fmt.Errorf("%w: the points have %d columns and the model's data %d; give one row per point", ErrData, x.Dim, known.Dim)
	}
	return kernels.Check(p.model.Kernel, x)
}

// latentAt combines the solver's prediction with the trend and the known mean.
// Neither belongs to a summand, but the trend's uncertainty spills over into it.
func (p *Posterior) latentAt(ctx context.Context, q solver.Query) (l latent, err error) {
	if q.X.Len == 0 {
		return l, nil
	}
	raw, err := p.solution.Predict(ctx, q)
	if err != nil {
		return l, err
	}
	l = latent{variance: raw.Variances, covariance: raw.Covariance}
	if l.variance != nil {
		if err := l.measureAgainstPrior(q.Kernel(p.model.Kernel), q.X); err != nil {
			return l, err
		}
	}
	if err := p.addTrend(&l, raw.Means, q.X, q.Summand == solver.Whole); err != nil {
		return l, err
	}
	if q.Detail == solver.Covariance {
		err = linalg.RankUpdate(ctx, l.covariance, 1, l.loadings, linalg.Plain)
		for i, v := range l.variance {
			l.covariance.Set(i, i, v)
		}
	}
	if i := max(points.FirstNotFinite(l.mean), points.FirstNotFinite(l.variance)); i >= 0 && err == nil {
		err = fmt.Errorf("%w: the prediction is not finite at point %d (counted from 0); check the kernel and the size of x", ErrModel, i)
	}
	return l, err
}

// measureAgainstPrior fills in prior and informed, and raises to zero the
// variances that rounding took below it.
func (l *latent) measureAgainstPrior(k kernels.Kernel, x points.Set) (err error) {
	if l.prior, err = kernels.Diag(k, x); err != nil {
		return err
	}
	l.informed = make([]float64, x.Len)
	for i, v := range l.variance {
		const beyondRounding = 1e-4
		if v < -beyondRounding*l.prior[i] && hasCustomPart(k) {
			return fmt.Errorf("%w: the kernel is not positive semi-definite: it gives the variance %.3g at point %d (counted from 0); "+
				"check it with kerneltest", ErrNotPositiveDefinite, v, i)
		}
		l.variance[i] = max(v, 0)
		if l.prior[i] > 0 {
			l.informed[i] = max(0, 1-l.variance[i]/l.prior[i])
		}
	}
	return nil
}

// addTrend sets the mean and loadings of l, and adds to its variance, given
// means = k(x, X)·A⁻¹·[y, H]. With r = h(x) − k(x, X)·A⁻¹H, the trend adds
// r·weights to the mean and rᵀG⁻¹r to the variance. Unless own, h is zero.
func (p *Posterior) addTrend(l *latent, means linalg.Matrix, x points.Set, own bool) (err error) {
	var h points.Set
	var level, fit, known []float64
	if own {
		if h, level, fit, err = p.system.frame.at(x); err != nil {
			return err
		}
		if known, err = p.model.knownMean(x); err != nil {
			return err
		}
	}
	l.mean, l.loadings = make([]float64, x.Len), linalg.New(x.Len, p.system.frame.size)
	for i := range l.mean {
		r := means.Row(i)[1:]
		vecmath.Scale(r, r, -1)
		for j := range h.Dim {
			r[j] += h.At(i, j)
		}
		l.mean[i] = means.At(i, 0) + vecmath.Dot(r, p.trend.weights)
		loading := l.loadings.Row(i)
		p.trend.whiten(loading, r)
		if l.variance != nil {
			l.variance[i] += vecmath.Dot(loading, loading)
		}
	}
	addTo(l.mean, fit, level, known)
	return nil
}
