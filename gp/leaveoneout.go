package gp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/solver"
)

// LeaveOneOut returns, for each row, the prediction of its y from all the other
// rows, with the parameters as they are. The observed variance includes the
// row's own known noise. With P = A⁻¹ − A⁻¹HG⁻¹HᵀA⁻¹, which is A⁻¹ if there is no
// trend, the mean is yᵢ − (Py)ᵢ/Pᵢᵢ and the variance 1/Pᵢᵢ. It takes O(N³) time.
//
// It measures interpolation, and so flatters a forecast.
func (p *Posterior) LeaveOneOut(ctx context.Context) (*Marginals, error) {
	n, err := p.leaveOneOut(ctx)
	if err != nil {
		return nil, err
	}
	return newMarginals([]normals{n}, nil), nil
}

func (p *Posterior) leaveOneOut(ctx context.Context) (normals, error) {
	diagonal, missing, err := p.solution.InverseDiagonal(ctx)
	if err != nil {
		return normals{}, err
	}
	mixed, err := p.mixedSolved(ctx)
	if err != nil {
		return normals{}, err
	}
	problem := p.system.problem(p.model)
	n := normals{
		log: p.model.Transform == LogTransform, mean: slices.Clone(values(p.system.data.y)),
		latent: make([]float64, len(diagonal)), observed: make([]float64, len(diagonal)),
	}
	for i, precision := range diagonal {
		for r := 1; r < mixed.Rows; r++ {
			precision -= mixed.At(r, i) * mixed.At(r, i)
		}
		if p.evidence.Freedom == 0 || !(precision > 1e-13*diagonal[i]) {
			return n, fmt.Errorf("%w: row %d (counted from 0) cannot be left out, as the others do not determine the trend", ErrData, i)
		}
		if n.log {
			n.mean[i] = math.Log(n.mean[i])
		}
		n.mean[i] -= mixed.At(0, i) / precision
		n.observed[i] = 1 / precision
		n.latent[i] = max(0, n.observed[i]-problem.NoiseAt(i))
	}
	addTo(n.latent, missing)
	addTo(n.observed, missing)
	return n, nil
}

// mixedSolved returns Py in its first row, and root·HᵀA⁻¹ in the others.
func (p *Posterior) mixedSolved(ctx context.Context) (linalg.Matrix, error) {
	solved, err := p.solution.Solved(ctx)
	if err != nil {
		return solved, err
	}
	return solver.Mixed(p.trend.mix(), solved), nil
}
