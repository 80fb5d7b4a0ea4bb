package gp

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Weights returns the equivalent kernel: the M×N matrix that takes the targets
// to the predictive mean at the rows of x. Without a trend it is k(x, X)·A⁻¹.
// It does not depend on y, and if the trend holds a constant, each of its rows
// sums to one. It applies on the model's scale, to the targets less any known
// mean. Under a [Likelihood], it applies to the Gaussian targets that stand in for
// y, and does depend on y. It takes O(N²M) time.
func (p *Posterior) Weights(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	if set.Len == 0 {
		return &mat.Dense{}, nil
	}
	task := fmt.Sprintf("the weights of %d rows at %d points", p.Len(), set.Len)
	if err := p.model.memory().Allow(float64(set.Len)*float64(p.Len()), task, "ask for fewer points"); err != nil {
		return nil, err
	}
	f, err := p.onlyFunction("weights")
	if err != nil {
		return nil, err
	}
	weights, err := f.Weights(ctx, set)
	if err != nil {
		return nil, err
	}
	return weights.Dense(), nil
}

// Component is the Gaussian posterior of one additive part of the function, on
// the model's scale.
type Component struct {
	// Kernel is a summand of the model's kernel, or nil for the mean and trend.
	Kernel          kernels.Kernel
	Mean, LatentVar []float64
}

// Components returns the posterior, at the rows of x, of each summand of the
// kernel and then, if the model has either, of its mean and trend together.
// The means add up to the whole function's. The variances do not, as the parts
// are correlated. Each summand costs as much as [Posterior.Predict].
func (p *Posterior) Components(ctx context.Context, x mat.Matrix) ([]Component, error) {
	return p.components(ctx, x, solver.Variances)
}

func (p *Posterior) components(ctx context.Context, x mat.Matrix, detail solver.Detail) ([]Component, error) {
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	f, err := p.onlyFunction("components")
	if err != nil {
		return nil, err
	}
	var components []Component
	for i, summand := range kernels.Summands(p.model.Kernel) {
		part, err := f.At(ctx, solver.Query{X: set, Detail: detail, Summand: i})
		if err != nil {
			return nil, err
		}
		components = append(components, Component{summand, part.Mean, part.Variance})
	}
	if p.model.Trend == nil && p.model.Mean == nil {
		return components, nil
	}
	trend, err := f.TrendAt(set)
	if err != nil {
		return nil, err
	}
	return append(components, Component{nil, trend.Mean, trend.Variance}), nil
}

// onlyFunction returns the latent function, or says that the thing asked for needs there to be only one.
func (p *Posterior) onlyFunction(asked string) (*latent.Process, error) {
	if p.inner.Direction() {
		return nil, fmt.Errorf("%w: a direction has a function for its cosine and one for its sine, and so no one set of %s", ErrUnsupported, asked)
	}
	if len(p.inner.Functions) > 1 {
		return nil, fmt.Errorf("%w: each class has a function of its own, so the model has no one set of %s; "+
			"fit one class against the rest, with the bernoulli likelihood", ErrUnsupported, asked)
	}
	return p.inner.Functions[0], nil
}
