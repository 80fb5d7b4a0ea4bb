package observation

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/covary/kernels"
)

// negbin is a Poisson count whose rate is itself drawn from a gamma distribution.
// Its variance is rate + rate²/shape.
type negbin struct {
	counts
	shape kernels.Param
}

// NegativeBinomial returns the likelihood of counts that vary more than Poisson's.
func NegativeBinomial(shape float64) Likelihood {
	return negbin{shape: bounded("negbin.shape", shape, 0.01, 1e5)}
}

func (negbin) Name() string                           { return "negbin" }
func (n negbin) Params() []kernels.Param              { return []kernels.Param{n.shape} }
func (negbin) with(params []kernels.Param) Likelihood { return negbin{shape: params[0]} }
func (n negbin) check() error                         { return checkPositive(n.shape) }
func (negbin) functions() int                         { return 1 }
func (n negbin) predictions(b beliefs) Predictions    { return countPredictions{b, n} }

// guess allows for a moderate shape, whatever the true one: a loop's state is in its units.
func (n negbin) guess(o outcome) normal {
	guess := n.counts.guess(o)
	guess.variance += 0.1
	return guess
}

func (n negbin) match(o outcome, cavities []normal, sites []site) float64 {
	return matchCount(n, o, cavities[0], &sites[0], nil)
}

func (n negbin) byShape(o outcome, cavity normal) float64 {
	if o.exposure == 0 {
		return 0
	}
	r := n.shape.Value
	var sum, mass float64
	matchCount(n, o, cavity, &site{}, func(rate, weight float64) {
		sum += weight * ((rate-o.y)/(rate+r) - math.Log1p(rate/r))
		mass += weight
	})
	return sum/mass + digamma(o.y+r) - digamma(r)
}

func (n negbin) logMass(y, rate float64) float64 {
	r := n.shape.Value
	if y == 0 {
		return -r * math.Log1p(rate/r)
	}
	return logGamma(y+r) - logGamma(r) - logGamma(y+1) - y*math.Log1p(r/rate) - r*math.Log1p(rate/r)
}

func (n negbin) change(y, rate, offset, growth float64) (logRatio, slope float64) {
	r := n.shape.Value
	moved := rate * (1 + growth)
	logGrowth := math.Log1p(rate * growth / (rate + r)) // of rate + r
	return y*offset - (y+r)*logGrowth, r * (y - moved) / (moved + r)
}

func (n negbin) bend(y, rate float64) float64 {
	r := n.shape.Value
	return (y + r) * r * rate / ((rate + r) * (rate + r))
}

func (n negbin) excess() float64 { return 1 / n.shape.Value }

func (n negbin) tails(y, rate float64) (atMost, above float64) {
	r := n.shape.Value
	if rate > y {
		atMost = mathext.RegIncBeta(r, y+1, 1/(1+rate/r))
		return atMost, 1 - atMost
	}
	above = mathext.RegIncBeta(y+1, r, rate/(rate+r))
	return 1 - above, above
}
