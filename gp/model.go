package gp

import (
	"cmp"
	"context"
	"fmt"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// DefaultMaxMemory is the limit that a Model.MaxMemory of 0 stands for: 8 GiB.
const DefaultMaxMemory int64 = 8 << 30

// Model says that Transform(y) = Mean(x) + trend(x) + f(x) + noise, where f is
// a Gaussian process with mean zero. Under a Likelihood, y is drawn from that
// instead, given Mean(x) + trend(x) + f(x). Only Kernel is required.
type Model struct {
	// Kernel is the covariance of f.
	Kernel kernels.Kernel
	// Noise is that of each observation. nil: none.
	Noise Noise
	// Mean is a known function of x. nil: zero.
	Mean Mean
	// Trend is a weighted sum of basis functions whose weights have a flat
	// prior and are integrated out. nil: none.
	Trend Trend
	// Transform is the scale on which y is modelled.
	Transform Transform
	// Solver is the algorithm. nil: the fastest exact one.
	Solver Solver
	// MaxMemory limits, in bytes, the large arrays of any one call. 0: [DefaultMaxMemory].
	MaxMemory int64
	// Likelihood is for labels, counts, outliers and censored values. nil: Gaussian noise.
	Likelihood Likelihood
	// Bounds are limits that predictions keep to. The zero value is none.
	Bounds Bounds
	// Scales give each of several outputs its own transform and bounds. nil: they share the two above.
	Scales *Scales
}

// Params returns the kernel's parameters, then the noise's, and then the
// likelihood's. A noise with one variance has it under the name "noise".
func (m Model) Params() []kernels.Param {
	return append(kernels.Params(m.Kernel), m.observation().Params()...)
}

// WithParams returns m with new parameter values, in the order of [Model.Params].
func (m Model) WithParams(values []float64) (Model, error) {
	observed := m.observation()
	params := observed.Params()
	ofKernel := max(0, len(values)-len(params))
	k, err := kernels.WithParams(m.Kernel, values[:ofKernel])
	if m.Kernel == nil {
		return Model{}, err
	}
	if err != nil || len(values) < len(params) {
		return Model{}, fmt.Errorf("%w: %d values for a model with %d parameters", ErrModel, len(values), len(m.Params()))
	}
	for i, v := range values[ofKernel:] {
		params[i].Value = v
	}
	observed = observed.With(params)
	m.Kernel, m.Noise, m.Likelihood = k, wrapNoise(observed.Noise), wrapLikelihood(observed.Likelihood)
	return m, nil
}

// observation returns the part of m that says how y relates to f.
func (m Model) observation() observation.Model {
	n, _ := m.Noise.(anyNoise)
	l, _ := m.Likelihood.(anyLikelihood)
	observed := observation.Model{Noise: n.inner, Likelihood: l.inner, Scale: m.Transform.scale(), Bounds: predictive.Bounds(m.Bounds)}
	if m.Scales != nil {
		observed.Outputs = &m.Scales.inner
	}
	return observed
}

// problem checks m against the data, and sets them up for a solver.
func (m Model) problem(ctx context.Context, data dataset) (observation.Problem, error) {
	if err := m.check(data.x.Set); err != nil {
		return observation.Problem{}, err
	}
	prior := latent.Prior{Trend: m.Trend, Memory: m.memory()}
	if m.Mean != nil {
		prior.Mean = m.Mean.at
	}
	return observation.NewProblem(ctx, m.Kernel, m.observation(), prior, data.rows())
}

func (m Model) memory() solver.Memory { return solver.Memory(cmp.Or(m.MaxMemory, DefaultMaxMemory)) }

// check validates m against inputs, which may be empty.
func (m Model) check(x points.Set) error {
	if err := kernels.Check(m.Kernel, x); err != nil {
		return err
	}
	if m.Trend != nil {
		if err := basis.Check(m.Trend, x.Dim); err != nil {
			return fmt.Errorf("in the trend: %w", err)
		}
	}
	if m.MaxMemory < 0 {
		return fmt.Errorf("%w: MaxMemory is %d; give a number of bytes, or 0 for the default", ErrModel, m.MaxMemory)
	}
	observed := m.observation()
	if _, several := likelihood.ClassCount(observed.Likelihood); several && m.Mean != nil {
		return fmt.Errorf("%w: a mean would raise every class alike, and so change nothing; leave it out", ErrModel)
	}
	return observed.Check(x.Dim)
}
