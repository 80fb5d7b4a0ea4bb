package likelihood

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// countPredictions are the predictions of a likelihood of counts.
type countPredictions struct {
	predictive.Beliefs
	counting Counting
}

// logRate returns the belief about the logarithm of the rate at point i.
func (p countPredictions) logRate(i int) predictive.Gaussian {
	return predictive.Gaussian{Mean: p.Mean[0][i] + math.Log(predictive.ExposureAt(p.Exposure, i)), Variance: p.Variance[0][i]}
}

func (p countPredictions) Expected(i int) float64 {
	logRate := p.logRate(i)
	return math.Exp(logRate.Mean + logRate.Variance/2)
}

func (p countPredictions) Moments(i int) (mean, latentVar, observedVar float64) {
	mean, latentVar = p.Expected(i), p.Covariance(i, i, p.Variance[0][i])
	return mean, latentVar, mean + latentVar + p.counting.excess()*(mean*mean+latentVar)
}

func (p countPredictions) Covariance(i, j int, c float64) float64 {
	return p.Expected(i) * p.Expected(j) * math.Expm1(c)
}

func (p countPredictions) Function(i int, f []float64) float64 {
	return predictive.ExposureAt(p.Exposure, i) * math.Exp(f[0])
}

func (p countPredictions) Latent(i int) predictive.Distribution {
	logRate := p.logRate(i)
	return predictive.Normal{Mean: logRate.Mean, SD: math.Sqrt(logRate.Variance), Scale: scale.Log}
}

func (p countPredictions) Observed(i int) predictive.Distribution {
	if predictive.ExposureAt(p.Exposure, i) == 0 {
		return predictive.Categorical(0)
	}
	return count{p.counting, p.logRate(i)}
}

func (p countPredictions) WithExposure(exposure []float64) (predictive.Predictions, error) {
	p.Exposure = exposure
	return p, nil
}

func (p countPredictions) Sensitivities(dst []float64, i int) { dst[0] = p.Expected(i) }

func (p countPredictions) Slope(i int, f []predictive.LocalLine) (mean, variance float64) {
	return predictive.SlopeOfExp(p.Expected(i), f[0])
}

func (p countPredictions) SumOf(points []int, _ int) predictive.SumSampler {
	shape := equivalentCount(p, points) / p.counting.excess()
	return func(rate float64, _ []float64, random *rand.Rand) float64 {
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
func equivalentCount(r predictive.Response, points []int) float64 {
	var sum, squares float64
	for _, i := range points {
		expected := r.Expected(i)
		sum += expected
		squares += expected * expected
	}
	if squares == 0 {
		return float64(len(points))
	}
	return sum * sum / squares
}
