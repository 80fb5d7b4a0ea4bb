package kernels

import "slices"

// Func returns the kernel f, which has no parameters. It can be scaled, added
// and multiplied like any other, but has no text form and cannot be saved.
func Func(f func(x, y []float64) float64) Kernel {
	if f == nil {
		return lift(nil)
	}
	return Custom(func(_, x, y []float64) float64 { return f(x, y) })
}

// Custom returns the kernel f with parameters to fit; f receives their values
// in the order given. Its gradient is taken by central differences, which
// costs two evaluations per parameter and is good to about ten digits.
func Custom(f func(values, x, y []float64) float64, params ...Param) Kernel {
	if f == nil {
		return lift(nil)
	}
	return lift(closure{f, slices.Clone(params), valuesOf(params)})
}

type closure struct {
	f      func(values, x, y []float64) float64
	params []Param
	values []float64
}

func (k closure) Eval(x, y []float64) float64 { return k.f(k.values, x, y) }
func (k closure) Params() []Param             { return k.params }

func (k closure) WithParams(values []float64) Kernel {
	k.values = values
	return k
}
