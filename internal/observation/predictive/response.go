package predictive

import (
	"math"
	"math/rand/v2"
)

// Response is the function, the expected y given the latent values, as slopes and
// totals need it. Every Predictions is one, except that classes have one for each class.
type Response interface {
	// Expected returns the function's mean at point i.
	Expected(i int) float64
	Function(i int, f []float64) float64
	LatentMean(k, i int) float64
	// Sensitivities stores the derivative of Expected by the mean of each latent function.
	Sensitivities(dst []float64, i int)
	// Slope returns the mean and variance of the function's slope, by the chain rule.
	Slope(i int, f []LocalLine) (mean, variance float64)
	// SumOf returns a way to draw the sum of new observations at some points, given the
	// sum of the function there. For one point that is exact; for more it has the right variance.
	SumOf(points []int, drawn int) SumSampler
}

// Quick returns r's Function at point i, for many calls: from a table, if it is slow.
func Quick(r Response, i int) func(f []float64) float64 {
	if slow, ok := r.(interface {
		Tabulated(int) func([]float64) float64
	}); ok {
		return slow.Tabulated(i)
	}
	return func(f []float64) float64 { return r.Function(i, f) }
}

// MostDrawnPoints is how many points of a total are drawn jointly. Of more, each
// stands for a group.
const MostDrawnPoints = 400

// SumSampler draws a sum of observations, given its expectation and the latent values at the drawn point.
type SumSampler func(expected float64, f []float64, random *rand.Rand) float64

// LocalLine is the joint Gaussian of a latent function's value and slope at a point.
type LocalLine struct {
	Value, Slope Gaussian
	Covariance   float64
	// NoiseSlope is that of the noise's variance, which lifts the function on a curved scale.
	NoiseSlope float64
}

// LatentMean implements Response.
func (b Beliefs) LatentMean(k, i int) float64 { return b.Mean[k][i] }

// SlopeOfExp returns the moments of g·f′, where g ∝ exp(f) has the given mean.
// Weighting a Gaussian by exp(p·f) moves the mean of f′ by p times its covariance with f.
func SlopeOfExp(expected float64, f LocalLine) (mean, variance float64) {
	m, c, v := f.Slope.Mean, f.Covariance, f.Value.Variance
	relative := math.Exp(v)*f.Slope.Variance + math.Expm1(v)*(m+2*c)*(m+2*c) + c*(2*m+3*c)
	return expected * (m + c), expected * expected * max(relative, 0)
}
