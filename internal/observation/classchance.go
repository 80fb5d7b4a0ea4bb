package observation

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// classChance is the response of one class: its probability.
type classChance struct {
	classPredictions
	class int
}

// contest returns the class's contest at point i, and the derivatives of its chance
// by each mean, first and second.
func (c classChance) contest(i int) (chance float64, first, second []float64) {
	values := make([]normal, len(c.mean))
	for k := range values {
		values[k] = normal{c.mean[k][i], c.variance[k][i]}
	}
	first, second = make([]float64, len(values)), make([]float64, len(values))
	race := newContest(c.class, values)
	chance = math.Exp(race.integrate(func(weight float64) {
		for k, slope := range race.slopes {
			first[k] += weight * slope
			second[k] += weight * (slope*slope - race.bends[k])
		}
	}))
	floats.Scale(chance/race.mass, first)
	floats.Scale(chance/race.mass, second)
	return chance, first, second
}

func (c classChance) expected(i int) float64 {
	chance, _, _ := c.contest(i)
	return chance
}

func (c classChance) sensitivities(dst []float64, i int) {
	_, first, _ := c.contest(i)
	copy(dst, first)
}

func (c classChance) Function(_ int, f []float64) float64 { return chanceOfClass(c.class, f) }

func (c classChance) sumOf(points []int) sumSampler { return successes(c, points) }

// slope has an exact mean, by Stein's lemma. The variance comes from draws of the
// latent values, given which the slope is Gaussian; the sd is good to about a tenth.
func (c classChance) slope(i int, f []localLine) (mean, variance float64) {
	_, first, second := c.contest(i)
	for k, line := range f {
		mean += first[k]*line.slope.mean + second[k]*line.covariance
	}
	const draws = 400
	ties, random := newNearTies(c.class, f), rand.New(rand.NewPCG(1, 0))
	values, gradient := make([]float64, len(f)), make([]float64, len(f))
	for range draws {
		weight := ties.draw(values, random) / draws
		gradientOfChance(gradient, c.class, values)
		miss := -mean
		for k, line := range f {
			gain := line.covariance / max(line.value.variance, math.SmallestNonzeroFloat64)
			miss += gradient[k] * (line.slope.mean + gain*(values[k]-line.value.mean))
			variance += weight * gradient[k] * gradient[k] * max(0, line.slope.variance-gain*line.covariance)
		}
		variance += weight * miss * miss
	}
	return mean, variance
}

// chanceOfClass returns the probability of a class given the latent values f, to
// about 1e-3. It is far quicker than a contest, which draws need.
func chanceOfClass(class int, f []float64) (chance float64) {
	const hopeless = 9 // a lead that the noise overturns once in 10¹⁰
	if floats.Max(f)-f[class] > hopeless {
		return 0
	}
	for node, noise := range hermite.nodes {
		chance += hermite.weights[node] * chanceToExceed(f[class]+noise, class, f)
	}
	return chance
}

// chanceToExceed returns the probability that u exceeds the noisy values of all the other classes.
func chanceToExceed(u float64, class int, f []float64) float64 {
	product := 1.0
	for k, v := range f {
		if k != class && u-v < 8 { // further ahead, the factor rounds to 1
			product *= normalCDF(u - v)
		}
	}
	return product
}

// gradientOfChance stores the derivative of chanceOfClass by each of f.
func gradientOfChance(dst []float64, class int, f []float64) {
	clear(dst)
	for node, noise := range hermite.nodes {
		u := f[class] + noise
		term := hermite.weights[node] * chanceToExceed(u, class, f)
		for k, v := range f {
			if k != class && term > 0 {
				dst[k] -= term * distuv.UnitNormal.Prob(u-v) / normalCDF(u-v)
			}
		}
	}
	dst[class] = -floats.Sum(dst) // raising all the values alike changes nothing
}

// hermite is a Gauss–Hermite rule for the standard normal distribution.
var hermite = func() (rule struct{ nodes, weights [12]float64 }) {
	quad.Hermite{}.FixedLocations(rule.nodes[:], rule.weights[:], math.Inf(-1), math.Inf(1))
	floats.Scale(math.Sqrt2, rule.nodes[:])
	floats.Scale(1/math.SqrtPi, rule.weights[:])
	return rule
}()
