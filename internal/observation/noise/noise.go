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

// Even returns noise with one variance for all rows.
func Even(variance kernels.Param) Noise { return even(variance) }

type even kernels.Param

func (n even) At([]float64) float64 { return n.Value }

func (n even) Params() []kernels.Param { return []kernels.Param{kernels.Param(n)} }

func (even) With(params []kernels.Param) Noise        { return even(params[0]) }
func (n even) Check(int) error                        { return checkVariance(kernels.Param(n)) }
func (even) Known(points.Set) ([]float64, error)      { return nil, nil }
func (n even) Fitted(points.Set) (float64, []float64) { return n.Value, nil }

func (even) Gradient(_ points.Set, byShared float64, _ []float64) []float64 {
	return []float64{byShared}
}

// Func returns noise whose variance is a given function of the inputs.
func Func(variance func(x []float64) float64) Noise { return known(variance) }

type known func(x []float64) float64

func (f known) At(x []float64) float64 { return f(x) }

func (known) Params() []kernels.Param { return nil }

func (f known) With([]kernels.Param) Noise                      { return f }
func (known) Check(int) error                                   { return nil }
func (known) Fitted(points.Set) (float64, []float64)            { return 0, nil }
func (known) Gradient(points.Set, float64, []float64) []float64 { return nil }

func (f known) Known(x points.Set) ([]float64, error) {
	variances := x.Apply(f)
	for i, v := range variances {
		if !IsVariance(v) {
			return nil, fault.InRows(fault.ErrModel, "the noise function gives the variance %v in %v", v, fault.Row(i))
		}
	}
	return variances, nil
}

// None is noise of variance 0, with no parameters.
var None Noise = none{}

type none struct{ known }

func (none) Known(points.Set) ([]float64, error) { return nil, nil }
