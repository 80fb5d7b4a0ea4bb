package latent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Sampler stores one joint draw of the function in dst.
type Sampler func(dst []float64, random *rand.Rand)

// Sampler returns a sampler for g, which is the posterior at x. Unless g has its
// covariance, the solution must be a [solver.Sampler].
func (p *Process) Sampler(ctx context.Context, x points.Set, g Gaussian) (Sampler, error) {
	if g.Covariance.Rows > 0 {
		return g.Sampler(ctx)
	}
	deviation, err := p.Solution.(solver.Sampler).Sampler(ctx, x)
	return func(dst []float64, random *rand.Rand) {
		deviation(dst, random)
		for j := range g.Loadings.Cols { // the trend's share
			z := random.NormFloat64()
			for i := range dst {
				dst[i] += z * g.Loadings.At(i, j)
			}
		}
		vecmath.Add(dst, dst, g.Mean)
	}, err
}

// Sampler returns a sampler for g, which must have its covariance.
func (g Gaussian) Sampler(ctx context.Context) (Sampler, error) {
	roots, err := g.roots(ctx)
	return func(dst []float64, random *rand.Rand) {
		clear(dst)
		for _, root := range roots {
			vecmath.Axpy(dst, root, random.NormFloat64())
		}
		vecmath.Add(dst, dst, g.Mean)
	}, err
}

// roots returns vectors whose outer products add up to the covariance. It scales
// each point by the size of its rounding errors, which is the prior's, so that
// one tolerance serves points whose variances differ by any factor.
func (g Gaussian) roots(ctx context.Context) ([][]float64, error) {
	m := len(g.Mean)
	scale, diagonal := slices.Clone(g.Prior), slices.Clone(g.Variance)
	for i, v := range g.Variance {
		scale[i] = math.Sqrt(max(scale[i], v, math.SmallestNonzeroFloat64))
		diagonal[i] = v / scale[i] / scale[i]
	}
	const rounding = 32 * 0x1p-52
	roots, _, err := linalg.PivotedCholesky(ctx, diagonal, func(dst []float64, j int) error {
		for i := range dst {
			dst[i] = g.Covariance.At(max(i, j), min(i, j)) / scale[i] / scale[j]
		}
		return nil
	}, rounding*math.Sqrt(float64(m)), m)
	for _, root := range roots {
		vecmath.Mul(root, root, scale)
	}
	return roots, err
}
