package gp

import (
	"fmt"
	"math"
	"strings"

	"example.com/covary/internal/observation/noise"
	"example.com/covary/kernels"
)

// Noise is independent Gaussian noise on each observation. Its variance is in
// squared units of y, or of the scale of a [Transform]. Known error bars of
// particular rows go in [Data], and are added to it.
type Noise interface {
	// At returns the variance of an observation at x. For [VaryingNoise], which
	// depends on the data, it is the typical variance.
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
	return anyNoise{noise.Even(noiseParam(variance, low, high))}
}

// FixedNoise is [NoiseVariance], kept out of fitting.
func FixedNoise(variance float64) Noise {
	param := noiseParam(variance, 0, 0)
	param.Fixed = true
	return anyNoise{noise.Even(param)}
}

// NoiseFunc returns noise whose variance is a known function of x. A model
// with it cannot be saved.
func NoiseFunc(variance func(x []float64) float64) Noise {
	if variance == nil {
		return nil
	}
	return anyNoise{noise.Func(variance)}
}

// NoiseByLevel returns noise with a fitted variance for each of the codes 0, 1,
// 2, … in one input column, such as that of the outputs. Any other code gets the
// largest. The parameters are "noise[0]", "noise[1]" and so on.
func NoiseByLevel(column int, variances ...float64) Noise {
	return anyNoise{noise.ByLevel(column, variances)}
}

// VaryingNoise returns noise whose variance is learned as a smooth function of
// the inputs: typical·exp(g(x)), for a second Gaussian process g. Its parameters
// are "noise", "noise.spread", which is the variance of g, and "noise.length",
// which is g's length in standard deviations of the inputs. On even noise, a fit
// takes the spread toward zero. The evidence is an approximation.
func VaryingNoise(typical float64) Noise {
	return anyNoise{noise.Varying(noiseParam(typical, 0, 0))}
}

// ParseNoise reads "varying", or a variance that is written as in a kernel: a number,
// fixed(v), bounded(v, min, max) or prior(low, high). A variance of 0 is fixed.
func ParseNoise(text string) (Noise, error) {
	if strings.EqualFold(strings.TrimSpace(text), "varying") {
		return VaryingNoise(0), nil
	}
	given, err := kernels.ParseParam(text)
	if math.IsInf(given.Max, 1) {
		given.Max = 0
	}
	variance := noiseParam(given.Value, given.Min, given.Max)
	variance.Fixed, variance.Prior = given.Fixed || given.Value == 0, given.Prior
	even := noise.Even(variance)
	if err != nil || even.Check(0) != nil {
		return nil, fmt.Errorf("%w: the noise is %.40q; write a variance that is not negative, fixed(v), bounded(v, min, max), prior(low, high) or varying", ErrModel, text)
	}
	return anyNoise{even}, nil
}

func noiseParam(variance, low, high float64) kernels.Param {
	return kernels.Param{Name: "noise", Value: variance, Kind: kernels.Variance, Min: low, Max: high}
}

// anyNoise is every Noise.
type anyNoise struct{ inner noise.Noise }

func (n anyNoise) At(x []float64) float64 { return n.inner.At(x) }
func (anyNoise) isNoise()                 {}

func wrapNoise(inner noise.Noise) Noise {
	if inner == nil {
		return nil
	}
	return anyNoise{inner}
}
