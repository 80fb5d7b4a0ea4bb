package gp

import (
	"cmp"
	"fmt"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// DefaultMaxMemory is the limit that a Model.MaxMemory of 0 stands for: 8 GiB.
const DefaultMaxMemory int64 = 8 << 30

// Model says that Transform(y) = Mean(x) + trend(x) + f(x) + noise, where f is
// a Gaussian process with mean zero. Only Kernel is required.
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
}

// Params returns the kernel's parameters and then, if the noise has one, its
// variance under the name "noise".
func (m Model) Params() []kernels.Param {
	params := kernels.Params(m.Kernel)
	if noise, ok := m.Noise.(sharedNoise); ok {
		params = append(params, kernels.Param(noise))
	}
	return params
}

// WithParams returns m with new parameter values, in the order of [Model.Params].
func (m Model) WithParams(values []float64) (Model, error) {
	own := values
	if noise, ok := m.Noise.(sharedNoise); ok {
		if len(values) == 0 {
			return Model{}, fmt.Errorf("%w: no values for a model with %d parameters", ErrModel, len(m.Params()))
		}
		own, noise.Value = values[:len(values)-1], values[len(values)-1]
		m.Noise = noise
	}
	k, err := kernels.WithParams(m.Kernel, own)
	if err != nil {
		return Model{}, fmt.Errorf("%w: %d values for a model with %d parameters", ErrModel, len(values), len(m.Params()))
	}
	m.Kernel = k
	return m, nil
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
	if m.Transform != NoTransform && m.Transform != LogTransform {
		return fmt.Errorf("%w: unknown transform %d", ErrModel, m.Transform)
	}
	if m.MaxMemory < 0 {
		return fmt.Errorf("%w: MaxMemory is %d; give a number of bytes, or 0 for the default", ErrModel, m.MaxMemory)
	}
	if noise, ok := m.Noise.(sharedNoise); ok {
		return noise.check()
	}
	return nil
}
