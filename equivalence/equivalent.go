package equivalence

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// Weights returns the equivalent kernel φ(x)ᵀS_NΦᵀC⁻¹, with a row for each of the Q
// rows of x and a column for each of the N rows of data. Under a prior mean of
// zero, the predictive mean is this matrix times y. It does not depend on y, and
// takes O(QM² + QNM) time; a full noise covariance adds O(QN²).
func (p *Posterior) Weights(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	if err := checkSize(q.x.Len, max(p.rows, len(q.mean))); err != nil {
		return nil, err
	}
	if q.x.Len == 0 || p.rows == 0 {
		return &mat.Dense{}, nil
	}
	spread := mat.NewDense(q.x.Len, len(p.mean), nil)
	err = q.each(ctx, func(i int, phi []float64) {
		p.root.solveT(phi)
		spread.SetRow(i, phi)
	})
	if err != nil {
		return nil, err
	}
	weights := mat.NewDense(q.x.Len, p.rows, nil)
	for b, end := p.latest, p.rows; b != nil; b, end = b.earlier, end-b.x.Len {
		start := end - b.x.Len
		err := query{p, b.x}.each(ctx, func(n int, phi []float64) {
			p.root.solveT(phi)
			for i := range q.x.Len {
				weights.Set(i, start+n, floats.Dot(spread.RawRowView(i), phi))
			}
		})
		if err != nil {
			return nil, err
		}
		for i := range q.x.Len {
			b.solve(weights.RawRowView(i)[start:end])
		}
	}
	return weights, nil
}

// WeightSums returns the sum of each row of Weights, in O(M) time a row and
// without forming them: it is the mean that targets of all ones would give.
//
// If cᵀφ(x) = 1 everywhere, as when c picks a bias, the sum is 1 − φ(x)ᵀS_N·S₀⁻¹c. So
// it is exactly one when the bias has a flat prior, and otherwise only tends to
// one as the data outweigh the prior. Nothing is normalised.
func (p *Posterior) WeightSums(ctx context.Context, x mat.Matrix) ([]float64, error) {
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	return q.dot(ctx, q.meanOfOnes)
}

// EquivalentKernel returns e(x, x′) = β·φ(x)ᵀS_Nφ(x′) as an ordinary kernel. At the
// data's inputs it gives Weights, and everywhere β times the latent covariance.
// It needs one noise variance 1/β for all rows.
func (p *Posterior) EquivalentKernel() (kernels.Kernel, error) {
	features, err := p.EquivalentBasis()
	if err != nil {
		return nil, err
	}
	return kernels.Basis(features), nil
}

// EquivalentBasis returns M features ψ(x) = √β·S_N^½·φ(x) whose inner product is the
// EquivalentKernel. The square root is the triangular one; each point takes O(M²).
func (p *Posterior) EquivalentBasis() (basis.Basis, error) {
	if err := p.checkMade(); err != nil {
		return nil, err
	}
	noise, shared := sharedNoise(p.noise)
	if !shared || p.knownNoise || noise.Value == 0 {
		return nil, fmt.Errorf("%w: the equivalent kernel is symmetric only if all rows share one noise variance; use Weights",
			fault.ErrUnsupported)
	}
	root, scale := p.root, 1/math.Sqrt(noise.Value)
	return mapped{
		Basis: p.basis,
		check: func(m int) error {
			if m != root.N {
				return fmt.Errorf("these inputs give %d basis functions, but the posterior has %d; use the data's columns", m, root.N)
			}
			return nil
		},
		apply: func(phi []float64) {
			root.solveT(phi)
			floats.Scale(scale, phi)
		},
	}, nil
}
