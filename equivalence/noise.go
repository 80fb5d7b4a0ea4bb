package equivalence

import (
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// sharedNoise returns the variance of noise that is the same everywhere.
func sharedNoise(noise gp.Noise) (variance kernels.Param, shared bool) {
	if params := (gp.Model{Kernel: kernels.Constant(0), Noise: noise}).Params(); len(params) > 1 {
		return params[1], true
	}
	return kernels.Param{}, false
}

// noiseVariances returns the variance of the noise at each point.
func noiseVariances(noise gp.Noise, x points.Set) ([]float64, error) {
	variances, point := make([]float64, x.Len), make([]float64, x.Dim)
	for i := 0; i < x.Len && noise != nil; i++ {
		v := noise.At(x.Point(point, i))
		if !(v >= 0 && finite(v)) {
			return nil, fault.InRows(fault.ErrModel, "the noise variance is %v in %v; it must be finite and not negative", v, fault.Row(i))
		}
		variances[i] = v
	}
	return variances, nil
}
