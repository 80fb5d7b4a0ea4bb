package gp

import (
	"fmt"
	"math"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Noise is independent Gaussian noise on each observation. Its variance is in
// squared units of y, or of ln y under [LogTransform]. Known error bars of
// particular rows go in [Data], and are added to it.
type Noise interface {
	// At returns the variance of an observation at x.
	At(x []float64) float64

	isNoise()
}

// NoiseVariance returns noise with one variance for all rows, which is a
// parameter of the model and is fitted.
func NoiseVariance(variance float64) Noise { return BoundedNoise(variance, 0, 0) }

// BoundedNoise is [NoiseVariance] with limits on fitting; 0 or +Inf stands for no limit.
func BoundedNoise(variance, low, high float64) Noise {
	if math.IsInf(high, 1) {
		high = 0
	}
	return sharedNoise{Name: "noise", Value: variance, Kind: kernels.Variance, Min: low, Max: high}
}

// FixedNoise is [NoiseVariance], kept out of fitting.
func FixedNoise(variance float64) Noise {
	noise := NoiseVariance(variance).(sharedNoise)
	noise.Fixed = true
	return noise
}

// NoiseFunc returns noise whose variance is a known function of x. A model
// with it cannot be saved.
func NoiseFunc(variance func(x []float64) float64) Noise {
	if variance == nil {
		return nil
	}
	return noiseFunc(variance)
}

type (
	sharedNoise kernels.Param
	noiseFunc   func(x []float64) float64
)

func (n sharedNoise) At([]float64) float64 { return n.Value }
func (f noiseFunc) At(x []float64) float64 { return f(x) }

func (sharedNoise) isNoise() {}
func (noiseFunc) isNoise()   {}

func (n sharedNoise) check() error {
	if !isVariance(n.Value) {
		return fmt.Errorf("%w: the noise variance is %v; it must be finite and not negative", ErrModel, n.Value)
	}
	if !(n.Min >= 0 && n.Max >= 0) || n.Value < n.Min || (n.Max > 0 && n.Value > n.Max) {
		return fmt.Errorf("%w: the noise variance %v is outside its bounds %v and %v", ErrModel, n.Value, n.Min, n.Max)
	}
	return nil
}

func isVariance(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }

// sharedNoise returns the part of the noise variance that is the same everywhere.
func (m Model) sharedNoise() float64 {
	noise, _ := m.Noise.(sharedNoise)
	return noise.Value
}

// varyingNoise returns the part of the noise variance that depends on x, or nil.
func (m Model) varyingNoise(x points.Set) ([]float64, error) {
	f, ok := m.Noise.(noiseFunc)
	if !ok {
		return nil, nil
	}
	variances := evaluateAt(f, x)
	for i, v := range variances {
		if !isVariance(v) {
			return nil, fmt.Errorf("%w: the noise function gives the variance %v in row %d (counted from 0)", ErrModel, v, i)
		}
	}
	return variances, nil
}

func evaluateAt(f func(x []float64) float64, x points.Set) []float64 {
	values, point := make([]float64, x.Len), make([]float64, x.Dim)
	for i := range values {
		values[i] = f(x.Point(point, i))
	}
	return values
}
