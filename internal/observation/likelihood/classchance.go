package likelihood

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
)

// classChance is the response of one class: its probability.
type classChance struct {
	classPredictions
	class int
}

// withDerivatives returns the class's probability at point i, and its derivatives
// by each mean, first and second.
func (c classChance) withDerivatives(i int) (chance float64, first, second []float64) {
	values := make([]predictive.Gaussian, len(c.Mean))
	for k := range values {
		values[k] = predictive.Gaussian{Mean: c.Mean[k][i], Variance: c.Variance[k][i]}
	}
	first, second = make([]float64, len(values)), make([]float64, len(values))
	integral := newClassIntegral(c.class, values)
	chance = math.Exp(integral.integrate(func(weight float64) {
		for k, slope := range integral.slopes {
			first[k] += weight * slope
			second[k] += weight * (slope*slope - integral.bends[k])
		}
	}))
	floats.Scale(chance/integral.mass, first)
	floats.Scale(chance/integral.mass, second)
	return chance, first, second
}

func (c classChance) Expected(i int) float64 {
	chance, _, _ := c.withDerivatives(i)
	return chance
}

func (c classChance) Sensitivities(dst []float64, i int) {
	_, first, _ := c.withDerivatives(i)
	copy(dst, first)
}

func (c classChance) Function(_ int, f []float64) float64 { return ChanceOfClass(c.class, f) }

func (c classChance) SumOf(points []int, _ int) predictive.SumSampler { return successes(c, points) }

// Slope has an exact mean, by Stein's lemma. The variance comes from draws of the
// latent values, given which the slope is Gaussian; the sd is good to about a tenth.
func (c classChance) Slope(i int, f []predictive.LocalLine) (mean, variance float64) {
	_, first, second := c.withDerivatives(i)
	for k, line := range f {
		mean += first[k]*line.Slope.Mean + second[k]*line.Covariance
	}
	const draws = 400
	ties, random := newNearTies(c.class, f), rand.New(rand.NewPCG(1, 0))
	values, gradient := make([]float64, len(f)), make([]float64, len(f))
	for range draws {
		weight := ties.draw(values, random) / draws
		gradientOfChance(gradient, c.class, values)
		miss := -mean
		for k, line := range f {
			gain := line.Covariance / max(line.Value.Variance, math.SmallestNonzeroFloat64)
			miss += gradient[k] * (line.Slope.Mean + gain*(values[k]-line.Value.Mean))
			variance += weight * gradient[k] * gradient[k] * max(0, line.Slope.Variance-gain*line.Covariance)
		}
		variance += weight * miss * miss
	}
	return mean, variance
}

// ChanceOfClass returns the probability of a class given the latent values f, to
// about 1e-3. A total's many draws could not afford the ten digits of a classIntegral.
func ChanceOfClass(class int, f []float64) (chance float64) {
	const hopeless = 9 // a lead that the noise overturns once in 10¹⁰
	if floats.Max(f)-f[class] > hopeless {
		return 0
	}
	for node, noise := range special.Hermite.Nodes {
		chance += special.Hermite.Weights[node] * chanceToExceed(f[class]+noise, class, f)
	}
	return chance
}

// chanceToExceed returns the probability that u exceeds the noisy values of all the other classes.
func chanceToExceed(u float64, class int, f []float64) float64 {
	product := 1.0
	for k, v := range f {
		if k != class && u-v < 8 { // further ahead, the factor rounds to 1
			product *= special.NormalCDF(u - v)
		}
	}
	return product
}

// gradientOfChance stores the derivative of ChanceOfClass by each of f.
func gradientOfChance(dst []float64, class int, f []float64) {
	clear(dst)
	for node, noise := range special.Hermite.Nodes {
		u := f[class] + noise
		term := special.Hermite.Weights[node] * chanceToExceed(u, class, f)
		for k, v := range f {
			if k != class && term > 0 {
				dst[k] -= term * distuv.UnitNormal.Prob(u-v) / special.NormalCDF(u-v)
			}
		}
	}
	dst[class] = -floats.Sum(dst) // raising all the values alike changes nothing
}

// ResponseOf returns p as a response or, among classes, that of the given one.
func ResponseOf(p predictive.Predictions, class int) predictive.Response {
	if all, ok := p.(classPredictions); ok {
		return classChance{all, class}
	}
	return p.(predictive.Response)
}
