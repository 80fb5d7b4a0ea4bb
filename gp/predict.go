package gp

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

// Predictor is what predicts: a [*Posterior] or a [*Mixture] of them. The
// methods are documented on Posterior. Only this package implements it, so it
// may gain methods.
type Predictor interface {
	Mean(ctx context.Context, x mat.Matrix) ([]float64, error)
	Predict(ctx context.Context, x mat.Matrix) (*Marginals, error)
	Joint(ctx context.Context, x mat.Matrix) (*Joint, error)
	Sample(ctx context.Context, x mat.Matrix, count int, seed uint64) (*mat.Dense, error)
	LeaveOneOut(ctx context.Context) (*Marginals, error)
	Data() Data
	Len() int
	// Members returns the posteriors with their weights, heaviest first.
	Members() []Member

	isPredictor()
}

func (*Posterior) isPredictor() {}

// Members returns p alone, with weight 1.
func (p *Posterior) Members() []Member { return []Member{{Posterior: p, Weight: 1}} }

// Mean returns the predictive mean at each row of x. It skips the variances, so
// it takes O(NM) time, except under [LogTransform], whose mean needs them.
func (p *Posterior) Mean(ctx context.Context, x mat.Matrix) ([]float64, error) {
	if p.model.Transform == LogTransform {
		m, err := p.Predict(ctx, x)
		if err != nil {
			return nil, err
		}
		return m.Mean, nil
	}
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	l, err := p.latentAt(ctx, solver.Query{X: set, Detail: solver.Means, Summand: solver.Whole})
	return l.mean, err
}

// Predict returns the distribution at each row of x on its own, in O(N²M) time
// and O(N + M) memory. An observation there has the model's noise; for known
// error bars as well, see [Marginals.WithNoise].
func (p *Posterior) Predict(ctx context.Context, x mat.Matrix) (*Marginals, error) {
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	l, n, err := p.normalsAt(ctx, set, solver.Variances)
	if err != nil {
		return nil, err
	}
	return newMarginals([]normals{n}, l.informed), nil
}

func (p *Posterior) normalsAt(ctx context.Context, x points.Set, detail solver.Detail) (latent, normals, error) {
	l, err := p.latentAt(ctx, solver.Query{X: x, Detail: detail, Summand: solver.Whole})
	if err != nil {
		return l, normals{}, err
	}
	varying, err := p.model.varyingNoise(x)
	observed := slices.Repeat([]float64{p.model.sharedNoise()}, x.Len)
	addTo(observed, varying, l.variance)
	return l, normals{log: p.model.Transform == LogTransform, mean: l.mean, latent: l.variance, observed: observed}, err
}
