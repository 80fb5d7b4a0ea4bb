package gp

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// Sample returns joint draws of the function at the rows of x, without noise:
// a row for each point and a column for each draw. The same seed gives the same
// draws. The covariance may be singular, and nothing is added to it. Beyond
// [Posterior.Joint], it takes O(M·rank²) time; under [Neighbors] it takes O(M) in
// all. For draws from the prior, condition on no rows.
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

// draw fills in the given columns of draws.
func (p *Posterior) draw(ctx context.Context, draws linalg.Matrix, columns []int, x points.Set, rng *rand.Rand) error {
	functions, predictions, err := p.enoughToDraw(ctx, x)
	if err != nil {
		return err
	}
	samplers := make([]latent.Sampler, len(functions))
	for k, f := range functions {
		samplers[k], err = p.inner.Functions[k].Sampler(ctx, x, f)
		if err != nil {
			return err
		}
	}
	values, at := linalg.New(len(functions), x.Len), make([]float64, len(functions))
	for _, c := range columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		for k, sampler := range samplers {
			sampler(values.Row(k), rng)
		}
		for i := range x.Len {
			for k := range at {
				at[k] = values.At(k, i)
			}
			draws.Set(i, c, predictions.Function(i, at))
		}
	}
	return nil
}

// enoughToDraw predicts at x, with the covariance if the solver's samples need it.
func (p *Posterior) enoughToDraw(ctx context.Context, x points.Set) ([]latent.Gaussian, predictive.Predictions, error) {
	if p.solver.Traits().Neighbors > 0 {
		return p.inner.Predict(ctx, x, solver.Variances)
	}
	return p.jointAt(ctx, x, 2)
}
