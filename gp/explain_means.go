package gp

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/solver"
)

// ComponentMeans is [Posterior.Components] without the variances. Each summand
// costs as much as [Posterior.Mean].
func (p *Posterior) ComponentMeans(ctx context.Context, x mat.Matrix) ([][]float64, error) {
	components, err := p.components(ctx, x, solver.Means)
	if err != nil {
		return nil, err
	}
	means := make([][]float64, len(components))
	for i, c := range components {
		means[i] = c.Mean
	}
	return means, nil
}
