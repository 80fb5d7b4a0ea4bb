package predictive

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/observation/scale"
)

// normals are measurements on a linear or the log scale, whose moments have closed forms.
// On the log scale, the function is the mean of an observation, exp(f + noise/2).
type normals struct{ measurements }

// Normals returns Gaussian predictions on the plain scale.
func Normals(mean, latentVar, observedVar []float64) Predictions {
	return Measurements(Beliefs{Mean: [][]float64{mean}, Variance: [][]float64{latentVar}, ObservedVar: observedVar, Scale: scale.Plain}, 0)
}

// AsNormals is the inverse of Normals, and reports whether p is of that kind.
func AsNormals(p Predictions) (mean, latentVar, observedVar []float64, ok bool) {
	n, ok := p.(normals)
	if !ok || n.Scale != scale.Plain || n.freedom > 0 {
		return nil, nil, nil, false
	}
	return n.Mean[0], n.Variance[0], n.ObservedVar, true
}

func (n normals) linear() bool { return n.Scale != scale.Log }

func (n normals) Expected(i int) float64 {
	if n.linear() {
		return n.Mean[0][i]
	}
	return math.Exp(n.Mean[0][i] + n.ObservedVar[i]/2)
}

// lift is what the noise adds to the function, on the model's scale.
func (n normals) lift(i int) float64 {
	if n.linear() {
		return 0
	}
	return n.noise(i) / 2
}

func (n normals) Moments(i int) (mean, latentVar, observedVar float64) {
	mean, latentVar = n.Expected(i), n.Covariance(i, i, n.Variance[0][i])
	switch {
	case n.freedom == 0 || !n.linear():
		return mean, latentVar, n.Covariance(i, i, n.ObservedVar[i])
	case n.freedom <= 2:
		return mean, latentVar, math.Inf(1)
	}
	return mean, latentVar, latentVar + n.noise(i)*n.freedom/(n.freedom-2)
}

func (n normals) Covariance(i, j int, c float64) float64 {
	if n.linear() {
		return c
	}
	return n.Expected(i) * n.Expected(j) * math.Expm1(c)
}

func (n normals) Function(i int, f []float64) float64 { return n.Scale.Invert(f[0] + n.lift(i)) }

func (n normals) Latent(i int) Distribution {
	return Normal{n.Mean[0][i] + n.lift(i), math.Sqrt(n.Variance[0][i]), n.Scale}
}

func (n normals) WithNoise(variances []float64) (Predictions, error) {
	mean, observed := slices.Clone(n.Mean[0]), slices.Clone(n.ObservedVar)
	for i, v := range variances {
		if !n.linear() { // keep the mean, and add v to the variance in the units of y
			expected := n.Expected(i)
			v = math.Log1p(v / (expected * expected * math.Exp(observed[i])))
			mean[i] -= v / 2
		}
		observed[i] += v
	}
	n.Mean, n.Variance, n.ObservedVar = [][]float64{mean}, [][]float64{slices.Clone(n.Variance[0])}, observed
	return n, nil
}

func (n normals) Sensitivities(dst []float64, i int) {
	dst[0] = 1
	if !n.linear() {
		dst[0] = n.Expected(i)
	}
}

func (n normals) Slope(i int, f []LocalLine) (mean, variance float64) {
	line := f[0]
	if n.linear() {
		return line.Slope.Mean, line.Slope.Variance
	}
	line.Slope.Mean += line.NoiseSlope / 2
	return SlopeOfExp(n.Expected(i), line)
}

func (n normals) SumOf(points []int, _ int) SumSampler {
	var sum, variance float64 // in the units of y
	for _, i := range points {
		sum += n.Expected(i)
		variance += n.Covariance(i, i, n.noise(i))
	}
	if n.linear() {
		return func(expected float64, _ []float64, random *rand.Rand) float64 {
			return expected + math.Sqrt(variance)*n.drawNoise(random)
		}
	}
	variance = math.Log1p(variance / sum / sum)
	return func(expected float64, _ []float64, random *rand.Rand) float64 {
		return max(expected, 0) * math.Exp(math.Sqrt(variance)*n.drawNoise(random)-variance/2)
	}
}
