package observation

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
)

// Predictions are the distributions of y at some points, under one posterior.
// The "function" is the expected y, given the latent values.
type Predictions interface {
	Len() int
	// Discrete reports whether y is a count or a label.
	Discrete() bool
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

// beliefs are what is known of the latent functions at some points.
type beliefs struct {
	mean, variance [][]float64 // for each function, at each point
	observed       []float64   // the variance with that of the noise
	exposure       []float64   // empty: ones
	scale          Scale
	discrete       bool
}

func (m Model) predictions(b beliefs) Predictions {
	b.discrete = m.Discrete()
	if m.Likelihood == nil {
		return normals{b}
	}
	return m.Likelihood.predictions(b)
}

func (b beliefs) Len() int { return len(b.mean[0]) }

func (b beliefs) Discrete() bool { return b.discrete }

func (b beliefs) Link() (mean, variance []float64) {
	if len(b.mean) > 1 {
		return nil, nil
	}
	return b.mean[0], b.variance[0]
}

func (b beliefs) Classes() int {
	if len(b.mean) > 1 {
		return len(b.mean)
	}
	return 0
}

func (beliefs) WithNoise([]float64) (Predictions, error) {
	return nil, fmt.Errorf("%w: counts and labels take no error bars", fault.ErrUnsupported)
}

func (beliefs) WithExposure([]float64) (Predictions, error) {
	return nil, fmt.Errorf("%w: an exposure multiplies the rate of a count, and this model is not of counts", fault.ErrUnsupported)
}

// normals are the predictions of Gaussian noise. On the log scale, the function
// is the mean of an observation, exp(f + noise/2).
type normals struct{ beliefs }

// Normals returns Gaussian predictions on the plain scale.
func Normals(mean, latentVar, observedVar []float64) Predictions {
	return normals{beliefs{mean: [][]float64{mean}, variance: [][]float64{latentVar}, observed: observedVar}}
}

// AsNormals is the inverse of Normals, and reports whether p is of that kind.
func AsNormals(p Predictions) (mean, latentVar, observedVar []float64, ok bool) {
	n, ok := p.(normals)
	if !ok || n.scale != Plain {
		return nil, nil, nil, false
	}
	return n.mean[0], n.variance[0], n.observed, true
}

func (n normals) expected(i int) float64 {
	if n.scale == Plain {
		return n.mean[0][i]
	}
	return math.Exp(n.mean[0][i] + n.observed[i]/2)
}

// lift is what the noise adds to the function, on the model's scale.
func (n normals) lift(i int) float64 {
	if n.scale == Plain {
		return 0
	}
	return (n.observed[i] - n.variance[0][i]) / 2
}

func (n normals) Moments(i int) (mean, latentVar, observedVar float64) {
	return n.expected(i), n.Covariance(i, i, n.variance[0][i]), n.Covariance(i, i, n.observed[i])
}

func (n normals) Covariance(i, j int, c float64) float64 {
	if n.scale == Plain {
		return c
	}
	return n.expected(i) * n.expected(j) * math.Expm1(c)
}

func (n normals) Function(i int, f []float64) float64 { return n.scale.Invert(f[0] + n.lift(i)) }

func (n normals) Observed(i int) Distribution {
	return Normal{n.mean[0][i], math.Sqrt(n.observed[i]), n.scale}
}

func (n normals) Latent(i int) Distribution {
	return Normal{n.mean[0][i] + n.lift(i), math.Sqrt(n.variance[0][i]), n.scale}
}

func (n normals) WithNoise(variances []float64) (Predictions, error) {
	return n.withNoise(variances), nil
}

func (n normals) withNoise(variances []float64) normals {
	mean, observed := slices.Clone(n.mean[0]), slices.Clone(n.observed)
	for i, v := range variances {
		if n.scale == Log { // keep the mean, and add v to the variance in the units of y
			expected := n.expected(i)
			v = math.Log1p(v / (expected * expected * math.Exp(observed[i])))
			mean[i] -= v / 2
		}
		observed[i] += v
	}
	n.mean, n.variance, n.observed = [][]float64{mean}, [][]float64{slices.Clone(n.variance[0])}, observed
	return n
}
