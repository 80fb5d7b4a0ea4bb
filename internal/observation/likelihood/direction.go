package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
	"example.com/covary/kernels"
)

// Direction is degrees that may go all round the circle. Their cosine and their sine
// have a latent function each, with one kernel and one noise, so the circle is cut nowhere.
type Direction struct{ parameterless }

const degreesPerRadian = 180 / math.Pi

// Radius multiplies the cosine and the sine. They share the noise of the angle between
// them, so at this radius the noise variance of each is the angle's, in squared degrees.
const Radius = math.Sqrt2 * degreesPerRadian

// Name implements Likelihood.
func (Direction) Name() string { return "direction" }

// With implements Likelihood.
func (d Direction) With([]kernels.Param) Likelihood { return d }

// Functions returns the number of latent functions.
func (Direction) Functions() int { return 2 }

// Components returns the targets of the two functions.
func (Direction) Components(degrees []float64) [][]float64 {
	cosines, sines := make([]float64, len(degrees)), make([]float64, len(degrees))
	for i, y := range degrees {
		sin, cos := math.Sincos(y / degreesPerRadian)
		cosines[i], sines[i] = Radius*cos, Radius*sin
	}
	return [][]float64{cosines, sines}
}

// Predictions lie within half a turn of the center of an angular scale, or else from 0 to 360.
func (Direction) Predictions(b predictive.Beliefs) predictive.Predictions {
	if b.Scale == scale.Plain {
		b.Scale = scale.Angle{Center: 180}
	}
	return directions{b}
}

// directions are normal distributions, wrapped about the angle of the two functions' means.
type directions struct{ predictive.Beliefs }

// angularVariance matches a wrapped normal, whose mean vector has the length exp(−variance/2),
// to the means at point i and that variance of each component.
func (d directions) angularVariance(i int, component float64) float64 {
	const uniform = 87 // the sd whose 95% interval is 95% of the circle
	squaredLength := d.Mean[0][i]*d.Mean[0][i] + d.Mean[1][i]*d.Mean[1][i]
	if squaredLength == 0 {
		return uniform * uniform
	}
	return min(uniform*uniform, degreesPerRadian*degreesPerRadian*math.Log1p(2*component/squaredLength))
}

func (d directions) Moments(i int) (mean, latentVar, observedVar float64) {
	mean = d.Function(i, []float64{d.Mean[0][i], d.Mean[1][i]})
	return mean, d.angularVariance(i, d.Variance[0][i]), d.angularVariance(i, d.ObservedVar[i])
}

func (d directions) Observed(i int) predictive.Distribution {
	mean, _, variance := d.Moments(i)
	return predictive.Wrapped(mean, variance)
}

func (d directions) Latent(i int) predictive.Distribution {
	mean, variance, _ := d.Moments(i)
	return predictive.Wrapped(mean, variance)
}

func (d directions) Function(_ int, f []float64) float64 {
	return d.Scale.Apply(math.Atan2(f[1], f[0]) * degreesPerRadian)
}

// Classes is 0, though there are two functions.
func (directions) Classes() int { return 0 }

// Covariance has no meaning on a circle.
func (directions) Covariance(int, int, float64) float64 { return math.NaN() }

func (d directions) WithNoise(variances []float64) (predictive.Predictions, error) {
	d.ObservedVar = floats.AddTo(make([]float64, len(variances)), d.ObservedVar, variances)
	return d, nil
}
