package predictive

import (
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/observation/scale"
)

// Predictions are the distributions of y at some points, under one posterior.
// The "function" is the expected y, given the latent values.
type Predictions interface {
	Len() int
	// Discrete reports whether y is a count or a label.
	Discrete() bool
	// Circular reports whether y is in degrees on a circle.
	Circular() bool
	// Link returns the mean and variance of f at each point, or nil if there are several f.
	Link() (mean, variance []float64)
	// Classes returns the number of latent functions if there are several, and else 0.
	Classes() int
	// Moments returns the mean at point i, the variance of the function, and that of an observation.
	Moments(i int) (mean, latentVar, observedVar float64)
	// Observed is the distribution of an observation, and Latent that of the function.
	Observed(i int) Distribution
	Latent(i int) Distribution
	// Function returns the function at point i, given the latent values there.
	Function(i int, f []float64) float64
	// Covariance returns the function's between two points, given that of f.
	Covariance(i, j int, c float64) float64
	// WithNoise adds a known variance, in squared units of y, at each point.
	WithNoise(variances []float64) (Predictions, error)
	// WithExposure sets the exposure of each count.
	WithExposure(exposure []float64) (Predictions, error)
}

// Beliefs are what is known of the latent functions at some points.
type Beliefs struct {
	Mean, Variance [][]float64 // for each function, at each point
	ObservedVar    []float64   // the variance with that of the noise
	Exposure       []float64   // empty: ones
	Scale          scale.Scale
	Bounds         Bounds
	Whole          bool // y is a count or a label
}

// Len implements Predictions.
func (b Beliefs) Len() int { return len(b.Mean[0]) }

// Discrete implements Predictions.
func (b Beliefs) Discrete() bool { return b.Whole }

// Link implements Predictions.
func (b Beliefs) Link() (mean, variance []float64) {
	if len(b.Mean) > 1 {
		return nil, nil
	}
	return b.Mean[0], b.Variance[0]
}

// Classes implements Predictions.
func (b Beliefs) Classes() int {
	if len(b.Mean) > 1 {
		return len(b.Mean)
	}
	return 0
}

// WithNoise implements Predictions.
func (Beliefs) WithNoise([]float64) (Predictions, error) {
	return nil, fmt.Errorf("%w: counts and labels take no error bars", fault.ErrUnsupported)
}

// WithExposure implements Predictions.
func (Beliefs) WithExposure([]float64) (Predictions, error) {
	return nil, fmt.Errorf("%w: an exposure multiplies the rate of a count, and this model is not of counts", fault.ErrUnsupported)
}

// Gaussian is a Gaussian belief about one latent value.
type Gaussian struct{ Mean, Variance float64 }

// ExposureAt returns entry i of a list in which no entries at all stand for ones.
func ExposureAt(exposure []float64, i int) float64 {
	if len(exposure) == 0 {
		return 1
	}
	return exposure[i]
}
