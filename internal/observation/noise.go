package observation

import (
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Noise is independent Gaussian noise on each observation.
type Noise interface {
	// At returns the variance at a point, before any data are seen.
	At(x []float64) float64
	Params() []kernels.Param

	with(params []kernels.Param) Noise
	check(columns int) error
	// known returns the part of each row's variance that depends on no parameter, or nil.
	known(x points.Set) ([]float64, error)
	// fitted returns the rest: a part that all rows share, and nil or one for each.
	fitted(x points.Set) (shared float64, byRow []float64)
	// gradient turns the derivatives by what fitted returned into those by the parameters.
	gradient(x points.Set, byShared float64, byRow []float64) []float64
}

// IsVariance reports whether v is finite and not negative.
func IsVariance(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }

func checkVariance(p kernels.Param) error {
	if !IsVariance(p.Value) {
		return fmt.Errorf("%w: the noise variance is %v; it must be finite and not negative", fault.ErrModel, p.Value)
	}
	if !withinBounds(p) {
		return fmt.Errorf("%w: the noise variance %v is outside its bounds %v and %v", fault.ErrModel, p.Value, p.Min, p.Max)
	}
	return nil
}

func withinBounds(p kernels.Param) bool {
	return p.Min >= 0 && p.Max >= 0 && p.Value >= p.Min && (p.Max == 0 || p.Value <= p.Max)
}

// Even is noise with one variance for all rows.
type Even kernels.Param

// At implements Noise.
func (n Even) At([]float64) float64 { return n.Value }

// Params implements Noise.
func (n Even) Params() []kernels.Param { return []kernels.Param{kernels.Param(n)} }

func (Even) with(params []kernels.Param) Noise        { return Even(params[0]) }
func (n Even) check(int) error                        { return checkVariance(kernels.Param(n)) }
func (Even) known(points.Set) ([]float64, error)      { return nil, nil }
func (n Even) fitted(points.Set) (float64, []float64) { return n.Value, nil }

func (Even) gradient(_ points.Set, byShared float64, _ []float64) []float64 {
	return []float64{byShared}
}

// Known is noise whose variance is a given function of the inputs.
type Known func(x []float64) float64

// At implements Noise.
func (f Known) At(x []float64) float64 { return f(x) }

// Params implements Noise.
func (Known) Params() []kernels.Param { return nil }

func (f Known) with([]kernels.Param) Noise                      { return f }
func (Known) check(int) error                                   { return nil }
func (Known) fitted(points.Set) (float64, []float64)            { return 0, nil }
func (Known) gradient(points.Set, float64, []float64) []float64 { return nil }

func (f Known) known(x points.Set) ([]float64, error) {
	variances := x.Apply(f)
	for i, v := range variances {
		if !IsVariance(v) {
			return nil, fault.InRows(fault.ErrModel, "the noise function gives the variance %v in %v", v, fault.Row(i))
		}
	}
	return variances, nil
}

// noise returns m's noise, or one of variance 0 that has no parameters.
func (m Model) noise() Noise {
	if m.Noise == nil {
		return silence{}
	}
	return m.Noise
}

type silence struct{ Known }

func (silence) known(points.Set) ([]float64, error) { return nil, nil }

// SharedNoise returns the part of the noise variance that is the same in every row.
func (m Model) SharedNoise() float64 {
	shared, _ := m.noise().fitted(points.Set{})
	return shared
}
