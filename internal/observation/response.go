package observation

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// response is the function, the expected y given the latent values, as slopes and
// totals need it. Every Predictions is one, except that classes have one for each class.
type response interface {
	// expected returns the function's mean at point i.
	expected(i int) float64
	Function(i int, f []float64) float64
	latentMean(k, i int) float64
	// sensitivities stores the derivative of expected by the mean of each latent function.
	sensitivities(dst []float64, i int)
	// slope returns the mean and variance of the function's slope, by the chain rule.
	slope(i int, f []localLine) (mean, variance float64)
	// sumOf returns a way to draw the sum of new observations at some points, given the
	// sum of the function there. For one point that is exact; for more it has the right variance.
	sumOf(points []int) sumSampler
}

type sumSampler func(expected float64, random *rand.Rand) float64

// localLine is the joint Gaussian of a latent function's value and slope at a point.
type localLine struct {
	value, slope normal
	covariance   float64
}

func responseOf(p Predictions, class int) response {
	if classes, ok := p.(classPredictions); ok {
		return classChance{classes, class}
	}
	return p.(response)
}

func (b beliefs) latentMean(k, i int) float64 { return b.mean[k][i] }

func (n normals) sensitivities(dst []float64, i int) {
	dst[0] = 1
	if n.scale == Log {
		dst[0] = n.expected(i)
	}
}

func (n normals) slope(i int, f []localLine) (mean, variance float64) {
	if n.scale == Plain {
		return f[0].slope.mean, f[0].slope.variance
	}
	return slopeOfExp(n.expected(i), f[0])
}

// slopeOfExp returns the moments of g·f′, where g ∝ exp(f) has the given mean.
// Weighting a Gaussian by exp(p·f) moves the mean of f′ by p times its covariance with f.
func slopeOfExp(expected float64, f localLine) (mean, variance float64) {
	m, c, v := f.slope.mean, f.covariance, f.value.variance
	relative := math.Exp(v)*f.slope.variance + math.Expm1(v)*(m+2*c)*(m+2*c) + c*(2*m+3*c)
	return expected * (m + c), expected * expected * max(relative, 0)
}

func (n normals) sumOf(points []int) sumSampler { return n.noisySum(points, (*rand.Rand).NormFloat64) }

func (h heavyTailed) sumOf(points []int) sumSampler {
	return h.noisySum(points, func(random *rand.Rand) float64 {
		return distuv.StudentsT{Sigma: 1, Nu: h.freedom, Src: random}.Rand()
	})
}

// noisySum is sumOf, for noise that is a multiple of unit on the model's scale.
func (n normals) noisySum(points []int, unit func(*rand.Rand) float64) sumSampler {
	var sum, variance float64 // in the units of y
	for _, i := range points {
		sum += n.expected(i)
		variance += n.Covariance(i, i, n.observed[i]-n.variance[0][i])
	}
	if n.scale == Plain {
		return func(expected float64, random *rand.Rand) float64 { return expected + math.Sqrt(variance)*unit(random) }
	}
	variance = math.Log1p(variance / sum / sum)
	return func(expected float64, random *rand.Rand) float64 {
		return max(expected, 0) * math.Exp(math.Sqrt(variance)*unit(random)-variance/2)
	}
}

func (p countPredictions) sensitivities(dst []float64, i int) { dst[0] = p.expected(i) }

func (p countPredictions) slope(i int, f []localLine) (mean, variance float64) {
	return slopeOfExp(p.expected(i), f[0])
}

func (p countPredictions) sumOf(points []int) sumSampler {
	shape := equivalentCount(p, points) / p.counting.excess()
	return func(rate float64, random *rand.Rand) float64 {
		if !math.IsInf(shape, 1) {
			rate *= distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand()
		}
		const beyondScatter = 1e15
		if !(rate > 0 && rate < beyondScatter) {
			return max(rate, 0)
		}
		return distuv.Poisson{Lambda: rate, Src: random}.Rand()
	}
}

// equivalentCount returns how many equal expectations have the sum and the sum of squares of these.
func equivalentCount(r response, points []int) float64 {
	var sum, squares float64
	for _, i := range points {
		expected := r.expected(i)
		sum += expected
		squares += expected * expected
	}
	if squares == 0 {
		return float64(len(points))
	}
	return sum * sum / squares
}

func (l labels) expected(i int) float64 { return normalCDF(l.z(i)) }

func (l labels) sensitivities(dst []float64, i int) {
	dst[0] = distuv.UnitNormal.Prob(l.z(i)) / math.Sqrt(1+l.variance[0][i])
}

// slope gives the moments of φ(f)·f′. Weighting a Gaussian by φ(f)ᵖ is to observe
// f = 0 with the noise variance 1/p.
func (labels) slope(_ int, lines []localLine) (mean, variance float64) {
	f := lines[0]
	weighted := func(p float64) (mass float64, slope normal) {
		spread := 1 + p*f.value.variance
		mass = math.Pow(2*math.Pi, -p/2) * math.Exp(-p*f.value.mean*f.value.mean/spread/2) / math.Sqrt(spread)
		gain := p * f.covariance / spread
		return mass, normal{f.slope.mean - gain*f.value.mean, f.slope.variance - gain*f.covariance}
	}
	mass, slope := weighted(1)
	mean = mass * slope.mean
	mass, slope = weighted(2)
	return mean, max(0, mass*(slope.mean*slope.mean+slope.variance)-mean*mean)
}

func (l labels) sumOf(points []int) sumSampler { return successes(l, points) }

// successes is sumOf for a response that is a probability.
func successes(r response, points []int) sumSampler {
	equivalent := math.Round(equivalentCount(r, points))
	return func(expected float64, random *rand.Rand) float64 {
		trials := min(max(equivalent, math.Ceil(expected)), float64(len(points)))
		chance := expected / trials
		if !(chance > 0 && chance < 1) {
			return trials * min(max(chance, 0), 1)
		}
		return distuv.Binomial{N: trials, P: chance, Src: random}.Rand()
	}
}

// LinkScale returns the scale that f is on: that of y, of a rate, or of a probability.
func (m Model) LinkScale() Scale {
	if _, ok := m.Likelihood.(counting); ok {
		return Log
	}
	if m.Discrete() {
		return probit
	}
	return m.Scale
}

// AverageResponse takes latent function k, plus shift, back from its scale, and
// averages that over some points. Each function has a row of values in f.
func (m Model) AverageResponse(f [][]float64, k int, shift float64) (average float64) {
	values := make([]float64, len(f))
	for i := range f[k] {
		for j := range values {
			values[j] = f[j][i]
		}
		values[k] += shift
		if len(f) > 1 {
			average += chanceOfClass(k, values)
		} else {
			average += m.LinkScale().Invert(values[0])
		}
	}
	return average / float64(len(f[k]))
}
