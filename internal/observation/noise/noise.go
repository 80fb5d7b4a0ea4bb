// Package noise holds the kinds of independent Gaussian noise, with their parameters and their form in a file.
package noise

import (
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Noise is independent Gaussian noise on each observation.
type Noise interface {
	// At returns the variance at a point, before any data are seen.
	At(x []float64) float64
	Params() []kernels.Param

	With(params []kernels.Param) Noise
	Check(columns int) error
	// Known returns the part of each row's variance that depends on no parameter, or nil.
	Known(x points.Set) ([]float64, error)
	// Fitted returns the rest: a part that all rows share, and nil or one for each.
	Fitted(x points.Set) (shared float64, byRow []float64)
	// Gradient turns the derivatives by what Fitted returned into those by the parameters.
	Gradient(x points.Set, byShared float64, byRow []float64) []float64
}

func checkVariance(p kernels.Param) error {
	if !IsVariance(p.Value) {
		return fmt.Errorf("%w: the noise variance is %v; it must be finite and not negative", fault.ErrModel, p.Value)
	}
	if !withinBounds(p) {
		return fmt.Errorf("%w: the noise variance %v is outside its bounds %v and %v", fault.ErrModel, p.Value, p.Min, p.Max)
	}
	return nil
}

// Even is noise with one variance for all rows.
type Even kernels.Param

// At implements Noise.
func (n Even) At([]float64) float64 { return n.Value }

// Params implements Noise.
func (n Even) Params() []kernels.Param { return []kernels.Param{kernels.Param(n)} }

func (Even) With(params []kernels.Param) Noise        { return Even(params[0]) }
func (n Even) Check(int) error                        { return checkVariance(kernels.Param(n)) }
func (Even) Known(points.Set) ([]float64, error)      { return nil, nil }
func (n Even) Fitted(points.Set) (float64, []float64) { return n.Value, nil }

func (Even) Gradient(_ points.Set, byShared float64, _ []float64) []float64 {
	return []float64{byShared}
}

// Func is noise whose variance is a given function of the inputs.
type Func func(x []float64) float64

// At implements Noise.
func (f Func) At(x []float64) float64 { return f(x) }

// Params implements Noise.
func (Func) Params() []kernels.Param { return nil }

func (f Func) With([]kernels.Param) Noise                      { return f }
func (Func) Check(int) error                                   { return nil }
func (Func) Fitted(points.Set) (float64, []float64)            { return 0, nil }
func (Func) Gradient(points.Set, float64, []float64) []float64 { return nil }

func (f Func) Known(x points.Set) ([]float64, error) {
	variances := x.Apply(f)
	for i, v := range variances {
		if !IsVariance(v) {
			return nil, fault.InRows(fault.ErrModel, "the noise function gives the variance %v in %v", v, fault.Row(i))
		}
	}
	return variances, nil
}

// None is noise of variance 0, with no parameters.
type None struct{ Func }

func (None) Known(points.Set) ([]float64, error) { return nil, nil }
