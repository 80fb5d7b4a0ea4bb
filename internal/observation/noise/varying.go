package noise

import (
	"cmp"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Varying is noise whose variance is typical·exp(g(x)), for a second Gaussian
// process g with a Matérn 5/2 kernel. The evidence pays for g's freedom, so on
// even noise a fit takes its variance toward zero.
type Varying struct {
	typical kernels.Param
	// The kernel of g: its variance, and its length in standard deviations of the inputs.
	Spread, Length kernels.Param
}

// NewVarying returns varying noise of the given typical variance.
func NewVarying(typical kernels.Param) Noise {
	return Varying{
		typical: typical,
		Spread:  kernels.Param{Name: "noise.spread", Value: 0.5, Min: 1e-4, Max: 25},
		Length:  kernels.Param{Name: "noise.length", Value: 1.5, Min: 0.2, Max: 20},
	}
}

// IsVarying reports whether n came from NewVarying.
func IsVarying(n Noise) bool {
	_, ok := n.(Varying)
	return ok
}

func (n Varying) At([]float64) float64    { return n.typical.Value }
func (n Varying) Params() []kernels.Param { return []kernels.Param{n.typical, n.Spread, n.Length} }

func (Varying) With(p []kernels.Param) Noise             { return Varying{p[0], p[1], p[2]} }
func (Varying) Known(points.Set) ([]float64, error)      { return nil, nil }
func (n Varying) Fitted(points.Set) (float64, []float64) { return n.typical.Value, nil }

func (n Varying) Check(int) error {
	return cmp.Or(checkVariance(n.typical), CheckPositive(n.Spread), CheckPositive(n.Length))
}

// Gradient leaves the entries of g's kernel to the loop.
func (Varying) Gradient(_ points.Set, byShared float64, _ []float64) []float64 {
	return []float64{byShared, 0, 0}
}
