package gp

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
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
	l, n, err := p.jointAt(ctx, set, 1)
	if err != nil {
		return nil, err
	}
	mean := newMarginals([]normals{n}, nil).Mean
	if n.log {
		for i := range mean {
			for j, c := range l.covariance.Row(i)[:i+1] {
				l.covariance.Set(i, j, mean[i]*mean[j]*math.Expm1(c))
			}
		}
	}
	return &Joint{Mean: mean, LatentCov: l.covariance.Symmetric()}, nil
}

// jointAt is for a caller that will hold the given number of M×M matrices.
func (p *Posterior) jointAt(ctx context.Context, x points.Set, matrices float64) (latent, normals, error) {
	m := float64(x.Len)
	numbers := matrices * m * m
	if _, ok := p.solver.(Dense); ok {
		numbers += m * float64(p.Len())
	}
	if err := p.model.memory().Allow(numbers, fmt.Sprintf("the joint covariance of %d points", x.Len), "ask for fewer points"); err != nil {
		return latent{}, normals{}, err
	}
	return p.normalsAt(ctx, x, solver.Covariance)
}
