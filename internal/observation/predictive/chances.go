package predictive

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/observation/scale"
)

// chances are the predictions of a y that is 0 or 1, but was fitted as a measurement. The function is f
// held between 0 and 1. To average that over the noise, as for a measurement, would pull it toward a half.
type chances struct{ warped }

// Chances returns the predictions of a 0 or 1, where f is the probability of a 1.
func Chances(b Beliefs) Predictions {
	b.ObservedVar, b.Scale, b.Bounds = b.Variance[0], scale.Plain, Bounds{0, 1}
	return chances{newWarped(measurements{Beliefs: b})}
}

func (c chances) Moments(i int) (mean, latentVar, observedVar float64) {
	mean, latentVar, _ = c.warped.Moments(i)
	return mean, latentVar, max(mean*(1-mean), latentVar)
}

func (c chances) Observed(i int) Distribution {
	const least = 1e-12 // neither outcome is impossible
	yes := Bounds{least, 1 - least}.Clamp(c.Expected(i))
	return Categorical(math.Log1p(-yes), math.Log(yes))
}

// WithNoise changes nothing, as the scatter follows from the probability.
func (c chances) WithNoise([]float64) (Predictions, error) { return c, nil }

func (c chances) SumOf(points []int, _ int) SumSampler {
	trials := float64(len(points))
	return func(expected float64, _ []float64, random *rand.Rand) float64 {
		if !(expected > 0 && expected < trials) {
			return Bounds{0, trials}.Clamp(expected)
		}
		return distuv.Binomial{N: trials, P: expected / trials, Src: random}.Rand()
	}
}
