package equivalence

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
)

// Predict returns, at each row of x, the mean φᵀm_N, the latent variance φᵀS_Nφ,
// and the observed one, which adds the model's noise there. It takes O(M²) a row.
func (p *Posterior) Predict(ctx context.Context, x mat.Matrix) (*gp.Marginals, error) {
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	observed, err := noiseVariances(p.noise, q.x)
	if err != nil {
		return nil, err
	}
	out := &gp.Marginals{Mean: make([]float64, q.x.Len), LatentVar: make([]float64, q.x.Len), ObservedVar: observed}
	err = q.each(ctx, func(i int, phi []float64) {
		out.Mean[i] = floats.Dot(phi, q.mean)
		q.root.solveT(phi)
		out.LatentVar[i] = sumSquares(phi)
		out.ObservedVar[i] += out.LatentVar[i]
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// Joint returns the mean and the latent covariance φ(x)ᵀS_Nφ(x′) of the Q rows of
// x, in O(QM² + Q²M) time.
func (p *Posterior) Joint(ctx context.Context, x mat.Matrix) (*gp.Joint, error) {
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	if err := checkSize(q.x.Len, max(q.x.Len, len(q.mean))); err != nil {
		return nil, err
	}
	if q.x.Len == 0 {
		return &gp.Joint{LatentCov: &mat.SymDense{}}, nil
	}
	mean, spread := make([]float64, q.x.Len), mat.NewDense(q.x.Len, len(q.mean), nil)
	err = q.each(ctx, func(i int, phi []float64) {
		mean[i] = floats.Dot(phi, q.mean)
		q.root.solveT(phi)
		spread.SetRow(i, phi)
	})
	if err != nil {
		return nil, err
	}
	return &gp.Joint{Mean: mean, LatentCov: outer(spread)}, nil
}

// SampleWeights returns count draws from N(m_N, S_N), one per column, at O(M²) each.
func (p *Posterior) SampleWeights(count int, seed uint64) (*mat.Dense, error) {
	if err := p.checkMade(); err != nil {
		return nil, err
	}
	m := len(p.mean)
	if err := checkCount(m, count); err != nil {
		return nil, err
	}
	random, draws, w := newRandom(seed), mat.NewDense(m, count, nil), make([]float64, m)
	for k := range count {
		for j := range w {
			w[j] = random.NormFloat64()
		}
		p.root.solve(w)
		floats.Add(w, p.mean)
		draws.SetCol(k, w)
	}
	return draws, nil
}

// Sample returns count latent curves wᵀφ(x), one per column, with a row for each
// row of x. Their weights are those of SampleWeights, so the same seed gives
// the same curves at any other points. It takes O(M·count) a row.
func (p *Posterior) Sample(ctx context.Context, x mat.Matrix, count int, seed uint64) (*mat.Dense, error) {
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	weights, err := q.SampleWeights(count, seed)
	if err != nil {
		return nil, err
	}
	return q.times(ctx, weights)
}

// query is a posterior with points that suit it.
type query struct {
	*Posterior
	x points.Set
}

func (p *Posterior) at(ctx context.Context, x mat.Matrix) (query, error) {
	if err := p.checkMade(); err != nil {
		return query{}, err
	}
	set, err := points.FromMatrix(x)
	if err != nil {
		return query{}, err
	}
	columns, err := p.sameColumns(set)
	if err != nil || columns == p.columns {
		return query{p, set}, err
	}
	informed := *p // the prior, learning only now how many columns there are
	informed.columns = columns
	p, err = informed.Update(ctx, gp.Data{})
	return query{p, set}, err
}

// each calls visit with φ at each point, from several goroutines. Visit may overwrite phi.
func (q query) each(ctx context.Context, visit func(i int, phi []float64)) error {
	const share = 1024
	return parallel.For(ctx, (q.x.Len+share-1)/share, func(_ context.Context, task int) error {
		point, phi := make([]float64, q.x.Dim), make([]float64, len(q.mean))
		for i := task * share; i < min(q.x.Len, (task+1)*share); i++ {
			if err := evaluate(phi, q.basis, q.x.Point(point, i), i); err != nil {
				return err
			}
			visit(i, phi)
		}
		return nil
	})
}

// dot returns wᵀφ at each point.
func (q query) dot(ctx context.Context, w []float64) ([]float64, error) {
	values := make([]float64, q.x.Len)
	if err := q.each(ctx, func(i int, phi []float64) { values[i] = floats.Dot(phi, w) }); err != nil {
		return nil, err
	}
	return values, nil
}

// times returns Φ·weights, where Φ is the design matrix of the points.
func (q query) times(ctx context.Context, weights *mat.Dense) (*mat.Dense, error) {
	_, count := weights.Dims()
	if err := checkSize(q.x.Len, count); err != nil {
		return nil, err
	}
	if q.x.Len == 0 {
		return &mat.Dense{}, nil
	}
	product := mat.NewDense(q.x.Len, count, nil)
	err := q.each(ctx, func(i int, phi []float64) {
		for j, v := range phi {
			floats.AddScaled(product.RawRowView(i), v, weights.RawRowView(j))
		}
	})
	if err != nil {
		return nil, err
	}
	return product, nil
}

// checkSize refuses a result of more than 8 GB.
func checkSize(rows, cols int) error {
	if float64(rows)*float64(cols) > 1e9 {
		return fmt.Errorf("%w: a %d×%d matrix; ask for fewer points or draws at a time", fault.ErrTooLarge, rows, cols)
	}
	return nil
}

// checkCount checks a request for count random vectors of that size.
func checkCount(size, count int) error {
	if count < 1 {
		return fmt.Errorf("%w: the count is %d; it must be at least 1", fault.ErrData, count)
	}
	return checkSize(size, count)
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
