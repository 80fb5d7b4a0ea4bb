package noise

import (
	"cmp"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// varying is noise whose variance is typical·exp(g(x)), for a second Gaussian
// process g with a Matérn 5/2 kernel. The evidence pays for g's freedom, so on
// even noise a fit takes its variance toward zero.
type varying struct {
	typical kernels.Param
	// The kernel of g: its variance, and its length in standard deviations of the inputs.
	spread, length kernels.Param
}

// Varying returns varying noise of the given typical variance.
func Varying(typical kernels.Param) Noise {
	return varying{
		typical: typical,
		spread:  kernels.Param{Name: "noise.spread", Value: 0.5, Min: 1e-4, Max: 25},
		length:  kernels.Param{Name: "noise.length", Value: 1.5, Min: 0.2, Max: 20},
	}
}

// IsVarying reports whether n came from Varying.
func IsVarying(n Noise) bool {
	_, ok := n.(varying)
	return ok
}

func (n varying) At([]float64) float64    { return n.typical.Value }
func (n varying) Params() []kernels.Param { return []kernels.Param{n.typical, n.spread, n.length} }

func (varying) With(p []kernels.Param) Noise             { return varying{p[0], p[1], p[2]} }
func (varying) Known(points.Set) ([]float64, error)      { return nil, nil }
func (n varying) Fitted(points.Set) (float64, []float64) { return n.typical.Value, nil }

func (n varying) Check(int) error {
	return cmp.Or(checkVariance(n.typical), CheckPositive(n.spread), CheckPositive(n.length))
}

// Gradient leaves the entries of g's kernel to the loop.
func (varying) Gradient(_ points.Set, byShared float64, _ []float64) []float64 {
	return []float64{byShared, 0, 0}
}

// KernelOf returns that of g, for a noise from Varying.
func KernelOf(n Noise) kernels.Kernel {
	v := n.(varying)
	return kernels.Scale(v.spread.Value, kernels.Matern52(v.length.Value))
}
