package equivalence

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels/basis"
)

// Slope returns the slope by one input column at each row of x: its mean is
// φ′(x)ᵀm_N and its variance φ′(x)ᵀS_Nφ′(x). The basis must have a [basis.Slope].
// It takes O(M²) a row.
func (p *Posterior) Slope(ctx context.Context, x mat.Matrix, input int) (*gp.Slopes, error) {
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	// The slope is the function with the same weights on the basis φ′.
	differentiated := *q.Posterior
	differentiated.noise = nil
	differentiated.basis, err = basis.Slope(p.basis, input)
	if err != nil {
		return nil, err
	}
	if err := basis.Check(differentiated.basis, q.x.Dim); err != nil {
		return nil, err
	}
	m, err := differentiated.Predict(ctx, x)
	if err != nil {
		return nil, err
	}
	return &gp.Slopes{Mean: m.Mean, Var: m.LatentVar, LinkMean: slices.Clone(m.Mean), LinkVar: m.ObservedVar}, nil
}

// Slope is what basis.Slope asks of a basis. The map is linear, so it applies to the slopes alike.
func (b mapped) Slope(column int) (basis.Basis, error) {
	slopes, err := basis.Slope(b.Basis, column)
	b.Basis = slopes
	return b, err
}

// Slope is what basis.Slope asks of a basis.
func (s subset) Slope(column int) (basis.Basis, error) {
	slopes, err := basis.Slope(s.whole.Basis, column)
	s.whole.Basis = slopes
	return s, err
}
