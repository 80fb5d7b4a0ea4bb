package observation

import (
	"math"

	"example.com/covary/internal/numeric/vecmath"
)

// countPredictions are the predictions of a likelihood of counts.
type countPredictions struct {
	beliefs
	counting counting
}

// logRate returns the belief about the logarithm of the rate at point i.
func (p countPredictions) logRate(i int) normal {
	return normal{p.mean[0][i] + math.Log(exposureAt(p.exposure, i)), p.variance[0][i]}
}

func (p countPredictions) expected(i int) float64 {
	logRate := p.logRate(i)
	return math.Exp(logRate.mean + logRate.variance/2)
}

func (p countPredictions) Moments(i int) (mean, latentVar, observedVar float64) {
	mean, latentVar = p.expected(i), p.Covariance(i, i, p.variance[0][i])
	return mean, latentVar, mean + latentVar + p.counting.excess()*(mean*mean+latentVar)
}

func (p countPredictions) Covariance(i, j int, c float64) float64 {
	return p.expected(i) * p.expected(j) * math.Expm1(c)
}

func (p countPredictions) Function(i int, f []float64) float64 {
	return exposureAt(p.exposure, i) * math.Exp(f[0])
}

func (p countPredictions) Latent(i int) Distribution {
	logRate := p.logRate(i)
	return Normal{Mean: logRate.mean, SD: math.Sqrt(logRate.variance), Scale: Log}
}

func (p countPredictions) Observed(i int) Distribution {
	if exposureAt(p.exposure, i) == 0 {
		return categorical{0}
	}
	return count{p.counting, p.logRate(i)}
}

func (p countPredictions) WithExposure(exposure []float64) (Predictions, error) {
	p.exposure = exposure
	return p, nil
}

// count is the distribution of a count whose rate is log-normal.
type count struct {
	counting counting
	logRate  normal
}

func (count) discrete() bool { return true }

func (c count) LogDensity(y float64) float64 {
	if !isCount(y) || math.IsInf(y, 1) {
		return math.Inf(-1)
	}
	_, logMass := matchCount(c.counting, outcome{y, 1}, c.logRate, &nodes{}, nil)
	return logMass
}

func (c count) Z(y float64) float64 { return zFromTails(c, y) }

func (c count) Value(z float64) float64 {
	guess := math.Exp(c.logRate.mean + z*math.Sqrt(c.logRate.variance+math.Exp(-max(c.logRate.mean, 0))))
	return leastCount(c, z, guess)
}

// Tails uses that a count is at most y if the log rate is below a random threshold,
// whose density at ln λ is (y + 1)·p(y + 1 given λ). It integrates over the
// narrower of the two, so that the other's distribution function is smooth.
func (c count) Tails(y float64) (atMost, above float64) {
	y = math.Floor(y)
	switch {
	case y < 0:
		return 0, 1
	case y > 1e300:
		return 1, 0
	}
	sd := math.Sqrt(c.logRate.variance)
	_, bend := c.counting.derivatives(y+1, y+1)
	thresholdSD := min(1/math.Sqrt(bend), 1)
	if sd < thresholdSD {
		return c.tailsOverRate(y, sd, thresholdSD)
	}
	g, at, centre := newGrid(0.45*min(thresholdSD, 0.8)), &nodes{}, math.Log(y+1)-c.logRate.mean
	for edge := 1.0; edge > negligible; {
		g.next(at)
		c.counting.changes(y+1, y+1, at)
		weights := at.logRatio[:]
		vecmath.Exp(weights, weights, 1)
		for j, weight := range weights {
			lower, upper := normalTails((centre + at.offset[j]) / sd)
			atMost, above = atMost+weight*lower, above+weight*upper
		}
		edge = weights[len(weights)-1] + weights[len(weights)-2]
	}
	return atMost / (atMost + above), above / (atMost + above)
}

func (c count) tailsOverRate(y, sd, thresholdSD float64) (atMost, above float64) {
	step := 0.45
	if sd < 0.1*thresholdSD {
		step = 1
	}
	outward(func(node int) bool {
		z := float64(node) * step
		weight := math.Exp(-z * z / 2)
		lower, upper := c.counting.tails(y, math.Exp(min(c.logRate.mean+z*sd, 700)))
		atMost += weight * lower
		above += weight * upper
		return weight > negligible
	})
	return atMost / (atMost + above), above / (atMost + above)
}
