package likelihood

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/kernels"
)

// poisson is a count whose mean and variance are both the rate, exposure·exp(f).
type poisson struct {
	parameterless
	counts
}

// Poisson returns the likelihood of counts of independent events.
func Poisson() Likelihood { return poisson{} }

func (poisson) Name() string                      { return "poisson" }
func (p poisson) With([]kernels.Param) Likelihood { return p }
func (p poisson) Predictions(b predictive.Beliefs) predictive.Predictions {
	return countPredictions{b, p}
}

func (p poisson) Match(o Outcome, r *Row) (logMass float64) {
	r.Sites[0], logMass = matchCount(p, o, r.Cavities[0], r, nil)
	return logMass
}

func (poisson) logMass(y, rate, logRate float64) float64 {
	return y*logRate - rate - special.LogFactorial(y)
}

func (poisson) derivatives(y, rate float64) (slope, bend float64) { return y - rate, rate }

func (poisson) changes(y, rate float64, at *nodes) {
	for j, growth := range at.growth[:at.count] {
		at.logRatio[j], at.slope[j] = y*at.offset[j]-rate*growth, -rate*growth
	}
}

func (poisson) excess() float64 { return 0 }

func (p poisson) tails(y, rate float64) (atMost, above float64) {
	if y > largePoisson {
		return tailsByThreshold(p, y, rate)
	}
	if rate > y {
		atMost = mathext.GammaIncRegComp(y+1, rate)
		return atMost, 1 - atMost
	}
	above = mathext.GammaIncReg(y+1, rate)
	return 1 - above, above
}

func (poisson) fall(y, u float64) float64 { return y * (math.Expm1(u) - u) }
