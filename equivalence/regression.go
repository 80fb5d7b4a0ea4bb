package equivalence

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels/basis"
)

// Regression is the model y = wᵀφ(x) + noise, with a Gaussian prior on w.
type Regression struct {
	Basis basis.Basis
	Prior Prior
	// Noise is gp.NoiseVariance(1/β), or a function of x. The data's known noise
	// is added to it, and the sum must be positive in every row.
	Noise gp.Noise
}

// maxWeights keeps each M×M matrix within 200 MB.
const maxWeights = 5000

// Condition returns the posterior given d, which it copies. With no rows that is
// the prior. It takes O(NM² + M³) time and never stores Φ; a full noise
// covariance adds O(N³).
func (r Regression) Condition(ctx context.Context, d gp.Data) (*Posterior, error) {
	if err := basis.Check(r.Basis, 0); err != nil {
		return nil, err
	}
	return (&Posterior{basis: r.Basis, prior: newPrior(r.Prior), noise: r.Noise}).Update(ctx, d)
}

// Update returns the posterior given the rows of d as well, whose noise is
// independent of the earlier rows'. The result is that of one call to Condition,
// in any order and any batch sizes. It takes O(nM² + M³) time for n new rows,
// however many came before.
func (p *Posterior) Update(ctx context.Context, d gp.Data) (*Posterior, error) {
	if err := p.checkMade(); err != nil {
		return nil, err
	}
	b, err := newBatch(p.noise, d)
	if err != nil {
		return nil, err
	}
	next := *p
	next.columns, err = p.sameColumns(b.x)
	if err != nil {
		return nil, err
	}
	m, err := next.countWeights()
	if err != nil {
		return nil, err
	}
	next.summary, err = b.summarize(ctx, p.basis, m)
	if err != nil {
		return nil, err
	}
	if p.rows > 0 {
		next.summary, err = merge(ctx, p.summary, next.summary)
		if err != nil {
			return nil, err
		}
	}
	if b.x.Len > 0 {
		b.earlier, next.latest = p.latest, b
		next.rows += b.x.Len
		next.logDetNoise += b.logDet
		next.knownNoise = p.knownNoise || b.known
	}
	if err := next.solve(ctx, m); err != nil {
		return nil, err
	}
	return &next, nil
}

// checkMade refuses a nil or zero posterior.
func (p *Posterior) checkMade() error {
	if p == nil || p.basis == nil {
		return fmt.Errorf("%w: the posterior is nil or empty; make one with Regression.Condition", fault.ErrModel)
	}
	return nil
}

// sameColumns returns the number of input columns once x has been seen.
func (p *Posterior) sameColumns(x points.Set) (int, error) {
	if p.columns > 0 && x.Len > 0 && x.Dim != p.columns {
		return 0, fmt.Errorf("%w: x has %d columns, but the earlier rows have %d", fault.ErrData, x.Dim, p.columns)
	}
	return max(p.columns, x.Dim), nil
}

// countWeights returns M, if basis and prior suit each other and the inputs.
func (p *Posterior) countWeights() (int, error) {
	if err := basis.Check(p.basis, p.columns); err != nil {
		return 0, err
	}
	m := p.basis.Len(max(p.columns, 1))
	// Before any input is seen, only the prior's size says how many columns a polynomial has.
	if p.columns == 0 {
		wanted := max(len(p.prior.mean), p.prior.root.N)
		for columns := 2; columns <= wanted && m < wanted; columns++ {
			m = p.basis.Len(columns)
		}
	}
	if m > maxWeights {
		return 0, fmt.Errorf("%w: weight space takes at most %d basis functions, not %d; use gp with Regression.Model",
			fault.ErrTooLarge, maxWeights, m)
	}
	if err := p.prior.check(m); err != nil {
		return 0, fmt.Errorf("%w: %w", fault.ErrModel, err)
	}
	return m, nil
}

// solve combines the summary of the data with the prior.
func (p *Posterior) solve(ctx context.Context, m int) (err error) {
	if err := p.checkFlatWeights(ctx); err != nil {
		return err
	}
	p.priorRows, p.logDetPrior = p.prior.rows(m)
	p.joined, err = merge(ctx, p.summary, p.priorRows)
	if err != nil {
		return err
	}
	p.root = leading(p.joined, m)
	p.mean, p.meanOfOnes = mat.Col(nil, m, p.joined)[:m], mat.Col(nil, m+1, p.joined)[:m]
	p.root.solve(p.mean)
	p.root.solve(p.meanOfOnes)
	if points.FirstNotFinite(p.mean) >= 0 || !finite(p.Evidence().Log) {
		return fmt.Errorf("%w: the posterior overflows; rescale x and y, or the prior and the noise", fault.ErrData)
	}
	return nil
}

func (p *Posterior) checkFlatWeights(ctx context.Context) error {
	const independent = 1e-13 // the least part of a column that rounding cannot explain
	flat := p.prior.flat
	if len(flat) == 0 {
		return nil
	}
	if p.rows < len(flat) {
		return fmt.Errorf("%w: %d rows cannot determine %d weights with a flat prior; add rows, or give those weights a prior",
			fault.ErrData, p.rows, len(flat))
	}
	r, err := pick(p.summary, flat).triangle(ctx)
	if err != nil {
		return err
	}
	for j, length := range columnLengths(r) {
		if r.At(j, j) <= independent*length {
			return fmt.Errorf("%w: at these inputs basis function %d is zero or a combination of others with a flat prior; "+
				"drop it, give it a prior, or centre x", fault.ErrData, flat[j])
		}
	}
	return nil
}
