package gp

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// Joint is the mean and covariance of the function at some points, in the units
// of y. For a posterior on the plain scale, the distribution is that Gaussian.
type Joint struct {
	Mean      []float64
	LatentCov *mat.SymDense
}

// Joint returns the M×M predictive distribution at the rows of x, in
// O(N²M + NM²) time and O(NM + M²) memory.
func (p *Posterior) Joint(ctx context.Context, x mat.Matrix) (*Joint, error) {
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	if len(p.inner.Functions) > 1 {
		return nil, fmt.Errorf("%w: classes and directions have no covariance, as they are not amounts; draw samples instead", ErrUnsupported)
	}
	functions, predictions, err := p.jointAt(ctx, set, 1)
	if err != nil {
		return nil, err
	}
	covariance := functions[0].Covariance
	for i := 0; i < set.Len && !p.inner.Linear(); i++ {
		for j, c := range covariance.Row(i)[:i+1] {
			covariance.Set(i, j, predictions.Covariance(i, j, c))
		}
	}
	return &Joint{Mean: newMarginals([]weighted{{Predictions: predictions}}, nil).Mean, LatentCov: covariance.Symmetric()}, nil
}

// jointAt is for a caller that will hold the given number of M×M matrices for each latent function.
func (p *Posterior) jointAt(ctx context.Context, x points.Set, matrices float64) ([]latent.Gaussian, predictive.Predictions, error) {
	m := float64(x.Len)
	numbers := matrices * m * m * float64(len(p.inner.Functions))
	if p.solver.Traits().HoldsRows {
		numbers += m * float64(p.Len())
	}
	if err := p.model.memory().Allow(numbers, fmt.Sprintf("the joint covariance of %d points", x.Len), "ask for fewer points"); err != nil {
		return nil, nil, err
	}
	return p.inner.Predict(ctx, x, solver.Covariance)
}
