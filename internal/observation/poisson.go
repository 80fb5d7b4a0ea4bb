package observation

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/covary/kernels"
)

// poisson is a count whose mean and variance are both the rate, exposure·exp(f).
type poisson struct {
	plain
	counts
}

// Poisson returns the likelihood of counts of independent events.
func Poisson() Likelihood { return poisson{} }

func (poisson) Name() string                        { return "poisson" }
func (p poisson) with([]kernels.Param) Likelihood   { return p }
func (p poisson) predictions(b beliefs) Predictions { return countPredictions{b, p} }

func (p poisson) match(o outcome, cavities []normal, sites []site) float64 {
	return matchCount(p, o, cavities[0], &sites[0], nil)
}

func (poisson) logMass(y, rate float64) float64 {
	if y == 0 {
		return -rate
	}
	return y*math.Log(rate) - rate - logGamma(y+1)
}

func (poisson) change(y, rate, offset, growth float64) (logRatio, slope float64) {
	return y*offset - rate*growth, y - rate - rate*growth
}

func (poisson) bend(_, rate float64) float64 { return rate }
func (poisson) excess() float64              { return 0 }

func (poisson) tails(y, rate float64) (atMost, above float64) {
	if rate > y {
		atMost = mathext.GammaIncRegComp(y+1, rate)
		return atMost, 1 - atMost
	}
	above = mathext.GammaIncReg(y+1, rate)
	return 1 - above, above
}
