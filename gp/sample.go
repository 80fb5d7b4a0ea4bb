package gp

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// Sample returns joint draws of the function at the rows of x, without noise:
// a row for each point and a column for each draw. The same seed gives the same
// draws. The covariance may be singular, and nothing is added to it. Beyond
// [Posterior.Joint], it takes O(M·rank²) time. For draws from the prior,
// condition on no rows.
func (p *Posterior) Sample(ctx context.Context, x mat.Matrix, count int, seed uint64) (*mat.Dense, error) {
	return sample(ctx, p.Members(), x, count, seed)
}

func sample(ctx context.Context, members []Member, x mat.Matrix, count int, seed uint64) (*mat.Dense, error) {
	first := members[0].Posterior
	set, err := sharedInputs(members, x)
	if err != nil {
		return nil, err
	}
	if count < 0 {
		return nil, fmt.Errorf("%w: cannot make %d draws", ErrData, count)
	}
	if err := first.model.memory().Allow(float64(count)*float64(set.Len+1), "the table of draws", "ask for fewer"); err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	columns := make([][]int, len(members)) // the draws that fall to each member
	for c := range count {
		at, u := 0, rng.Float64()
		for ; at < len(members)-1 && u >= members[at].Weight; at++ {
			u -= members[at].Weight
		}
		columns[at] = append(columns[at], c)
	}
	draws := linalg.Wrap(set.Len, count, make([]float64, set.Len*count))
	for at, member := range members {
		if len(columns[at]) > 0 && set.Len > 0 {
			if err := member.Posterior.draw(ctx, draws, columns[at], set, rng); err != nil {
				return nil, err
			}
		}
	}
	return draws.Dense(), nil
}

func (p *Posterior) draw(ctx context.Context, draws linalg.Matrix, columns []int, x points.Set, rng *rand.Rand) error {
	l, n, err := p.jointAt(ctx, x, 2)
	if err != nil {
		return err
	}
	roots, err := l.roots(ctx)
	if err != nil {
		return err
	}
	one := make([]float64, x.Len)
	for _, c := range columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		clear(one)
		for _, root := range roots {
			vecmath.Axpy(one, root, rng.NormFloat64())
		}
		for i, v := range one {
			if v += n.mean[i]; n.log {
				v = math.Exp(v + (n.observed[i]-n.latent[i])/2)
			}
			draws.Set(i, c, v)
		}
	}
	return nil
}

// roots returns vectors whose outer products add up to the covariance. It scales
// each point by the size of its rounding errors, which is the prior's, so that
// one tolerance serves points whose variances differ by any factor.
func (l latent) roots(ctx context.Context) ([][]float64, error) {
	m := len(l.mean)
	scale, diagonal := slices.Clone(l.prior), slices.Clone(l.variance)
	for i, v := range l.variance {
		scale[i] = math.Sqrt(max(scale[i], v, math.SmallestNonzeroFloat64))
		diagonal[i] = v / scale[i] / scale[i]
	}
	const rounding = 32 * 0x1p-52
	roots, _, err := linalg.PivotedCholesky(ctx, diagonal, func(dst []float64, j int) error {
		for i := range dst {
			dst[i] = l.covariance.At(max(i, j), min(i, j)) / scale[i] / scale[j]
		}
		return nil
	}, rounding*math.Sqrt(float64(m)), m)
	for _, root := range roots {
		vecmath.Mul(root, root, scale)
	}
	return roots, err
}
