package equivalence

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels/basis"
)

// PointFit is one choice of weights, with no account of their uncertainty.
type PointFit struct {
	unit *Posterior // under noise of variance 1
}

// MaximumLikelihood returns the least-squares fit, in O(NM²) time. The design
// matrix must have full column rank.
func MaximumLikelihood(ctx context.Context, b basis.Basis, d gp.Data) (*PointFit, error) {
	return Ridge(ctx, b, 0, d)
}

// Ridge returns the weights that minimise ‖y − Φw‖² + λ‖w‖², in O(NM²) time. They
// are the posterior mean of any Regression with α/β = λ. The data need at least
// one row, and no known noise.
func Ridge(ctx context.Context, b basis.Basis, lambda float64, d gp.Data) (*PointFit, error) {
	rows, columns := points.Dims(d.X)
	switch {
	case !(lambda >= 0 && finite(lambda)):
		return nil, fmt.Errorf("%w: lambda is %v; it must be finite and not negative", fault.ErrModel, lambda)
	case rows == 0:
		return nil, fmt.Errorf("%w: a point fit needs at least one row", fault.ErrData)
	case len(d.NoiseVar) > 0 || given(d.NoiseCov):
		return nil, fmt.Errorf("%w: a point fit estimates one noise variance for all rows; for known noise use a Regression",
			fault.ErrUnsupported)
	}
	if err := basis.Check(b, columns); err != nil {
		return nil, err
	}
	r := Regression{Basis: b, Prior: Prior{Alpha: lambda}, Noise: gp.FixedNoise(1)}
	if lambda == 0 {
		r.Prior.Flat = indices(0, b.Len(columns))
	}
	unit, err := r.Condition(ctx, d)
	if err != nil {
		return nil, err
	}
	return &PointFit{unit}, nil
}

// Coefficients returns the weights w, in the order of the basis functions.
func (f *PointFit) Coefficients() []float64 { return slices.Clone(f.unit.mean) }

// NoiseVar returns ‖y − Φw‖²/N, the most likely noise variance given the weights.
func (f *PointFit) NoiseVar() float64 {
	return f.unit.squaredResidual(f.unit.summary) / float64(f.unit.rows)
}

// Predict returns the plug-in prediction N(wᵀφ(x), NoiseVar) at each row of x, in
// O(M) time a row. Its latent variance is zero and its width is the same
// everywhere, so it is overconfident, most of all far from the data.
func (f *PointFit) Predict(ctx context.Context, x mat.Matrix) (*gp.Marginals, error) {
	if f == nil || f.unit == nil {
		return nil, fmt.Errorf("%w: the point fit is nil or empty; make one with Ridge or MaximumLikelihood", fault.ErrModel)
	}
	q, err := f.unit.at(ctx, x)
	if err != nil {
		return nil, err
	}
	mean, err := q.dot(ctx, q.mean)
	if err != nil {
		return nil, err
	}
	return &gp.Marginals{
		Mean:        mean,
		LatentVar:   make([]float64, len(mean)),
		ObservedVar: slices.Repeat([]float64{f.NoiseVar()}, len(mean)),
	}, nil
}
