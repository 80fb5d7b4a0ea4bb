package statespace

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/vecmath"
)

// sensitivities are a segment's share of the gradient. The backward pass is
// reverse-mode differentiation of the filter: once a row is in the adjoint, the
// derivative by its predicted means is r, and that by its predicted covariance
// is B/2, where B = Σ r·rᵀ − N over the columns.
type sensitivities struct {
	grad []float64
	// byVariance is by each channel's variance, at the index of its first state.
	byVariance []float64
}

// addByVariances applies the chain rule from the channels' variances to the parameters.
func (m *model) addByVariances(grad, byVariance []float64) {
	for i := range m.terms {
		t := &m.terms[i]
		for _, w := range t.waves {
			by := byVariance[t.first+w.channel]
			if !w.steady() {
				by += byVariance[t.first+w.channel+1]
			}
			for _, s := range w.slopes {
				grad[s.param] += by * s.value
			}
		}
	}
}

// Gradient runs the backward pass on the mixed columns.
func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	if s.regression != nil {
		return s.regression.Gradient(ctx, mix, byRow)
	}
	return s.gradient(ctx, mix, byRow, nil)
}

// gradient is Gradient. Unless addMore is nil, it adds to each segment's share.
func (s *solution) gradient(ctx context.Context, mix linalg.Matrix, byRow []float64, addMore func(share []float64, pass *mixedPass) error) ([]float64, error) {
	last := segments(len(s.times)) - 1
	shares := linalg.New(last+1, s.params+1)
	_, err := runPass(ctx, shares.Rows, s.newMoments(mix.Rows), s.forgets(), func() segmentStep {
		pass, byVariance := s.newMixedPass(ctx, mix), make([]float64, s.states)
		return func(fromEnd int, adjoint moments) error {
			share := shares.Row(fromEnd)
			clear(share)
			clear(byVariance)
			if err := pass.smooth(last-fromEnd, adjoint, &sensitivities{share, byVariance}); err != nil {
				return err
			}
			s.addByVariances(share, byVariance)
			byNoise := pass.byNoise()
			share[s.params] = vecmath.Sum(byNoise)
			if byRow != nil {
				s.scatter(byRow, pass.first, byNoise)
			}
			if addMore == nil {
				return nil
			}
			return addMore(share, pass)
		}
	})
	grad := make([]float64, shares.Cols)
	for i := range shares.Rows {
		axpy(grad, shares.Row(i), 1)
	}
	return grad, err
}

// mixedPass is one goroutine's backward pass over linear combinations of the
// columns. The filter is linear in them, so their checkpoints combine alike.
type mixedPass struct {
	loader
	residuals  // of the segment last smoothed
	recursions recursions
	multiply   func(dst, columns linalg.Matrix) error // stores mix·columns
	state      moments
	mixed      linalg.Matrix
	scratch    linalg.Matrix
}

func (s *solution) newMixedPass(ctx context.Context, mix linalg.Matrix) *mixedPass {
	ctx = parallel.Serial(ctx) // a segment is too little work to share
	return &mixedPass{
		loader: s.newLoader(), recursions: s.newRecursions(), state: s.newMoments(mix.Rows), mixed: reshaped(linalg.Matrix{}, mix.Rows, 0),
		multiply: func(dst, columns linalg.Matrix) error {
			clear(dst.Data)
			return linalg.MulAdd(ctx, dst, 1, mix, linalg.Plain, columns, linalg.Plain)
		},
	}
}

// smooth moves the adjoint back across the segment with the given index.
func (p *mixedPass) smooth(index int, adjoint moments, sums *sensitivities) error {
	s := p.solution
	p.load(index * segmentRows)
	covariance, means := s.split(s.checkpoint(p.first))
	mixedMeans := p.state[copy(p.state, covariance):]
	if err := p.multiply(linalg.Wrap(p.mixed.Rows, s.states, mixedMeans), linalg.Wrap(p.y.Dim, s.states, means)); err != nil {
		return err
	}
	p.mixed = reshaped(p.mixed, p.mixed.Rows, p.y.Len)
	if err := p.multiply(p.mixed, asRows(p.y)); err != nil {
		return err
	}
	p.y = asColumns(p.mixed)
	p.residuals = p.recursions.smooth(p.state, adjoint, &p.segment, sums)
	return nil
}

// byNoise returns the derivative by each row's noise, (Σ solved² − diagonal)/2.
// It overwrites the diagonal.
func (r residuals) byNoise() []float64 {
	by := r.diagonal
	vecmath.Scale(by, by, -1)
	for c := range r.solved.Rows {
		vecmath.MulAdd(by, r.solved.Row(c), r.solved.Row(c))
	}
	vecmath.Scale(by, by, 0.5)
	return by
}
