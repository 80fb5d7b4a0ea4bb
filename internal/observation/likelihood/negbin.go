package likelihood

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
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
func (negbin) With(params []kernels.Param) Likelihood { return negbin{shape: params[0]} }
func (n negbin) Check() error                         { return noise.CheckPositive(n.shape) }
func (negbin) Functions() int                         { return 1 }
func (n negbin) Predictions(b predictive.Beliefs) predictive.Predictions {
	return countPredictions{b, n}
}

// Guess allows for a moderate shape, whatever the true one: a loop's state is in its units.
func (n negbin) Guess(o Outcome) predictive.Gaussian {
	guess := n.counts.Guess(o)
	guess.Variance += 0.1
	return guess
}

func (n negbin) Match(o Outcome, r *Row) (logMass float64) {
	r.Sites[0], logMass = matchCount(n, o, r.Cavities[0], r, nil)
	return logMass
}

func (n negbin) ByShape(o Outcome, at *Row) float64 {
	if o.Exposure == 0 {
		return 0
	}
	r := n.shape.Value
	var sum, mass float64
	matchCount(n, o, at.Cavities[0], at, func(rate, weight float64) {
		sum += weight * ((rate-o.Y)/(rate+r) - math.Log1p(rate/r))
		mass += weight
	})
	return sum/mass + special.Digamma(o.Y+r) - special.Digamma(r)
}

func (n negbin) logMass(y, rate, _ float64) float64 {
	r := n.shape.Value
	if y == 0 {
		return -r * math.Log1p(rate/r)
	}
	return special.LogGamma(y+r) - special.LogGamma(r) - special.LogFactorial(y) - y*math.Log1p(r/rate) - r*math.Log1p(rate/r)
}

func (n negbin) derivatives(y, rate float64) (slope, bend float64) {
	r := n.shape.Value
	share := r / (rate + r)
	return (y - rate) * share, (y + r) * share * rate / (rate + r)
}

func (n negbin) changes(y, rate float64, at *nodes) {
	r := n.shape.Value
	share := rate / (rate + r)
	logs, weight := at.logRatio[:at.count], -(y+r)*r/(rate+r)
	for j, growth := range at.growth[:at.count] {
		growth = max(share*growth, -1+0x1p-53) // of rate + r
		shrink := -growth / (1 + growth)       // ln(1 + shrink) = −ln(1 + growth), and Log1p takes whichever is positive
		logs[j], at.slope[j] = max(growth, shrink), -weight*shrink
	}
	vecmath.Log1p(logs, logs, 1)
	for j, offset := range at.offset[:at.count] {
		logs[j] = y*offset - (y+r)*math.Copysign(logs[j], offset)
	}
}

func (n negbin) excess() float64 { return 1 / n.shape.Value }

func (n negbin) tails(y, rate float64) (atMost, above float64) {
	r := n.shape.Value
	if y > largeNegbin {
		return tailsByThreshold(n, y, rate)
	}
	if rate > y {
		atMost = mathext.RegIncBeta(r, y+1, 1/(1+rate/r))
		return atMost, 1 - atMost
	}
	above = mathext.RegIncBeta(y+1, r, rate/(rate+r))
	return 1 - above, above
}

// fall has two equal forms, and takes the one whose terms are the smaller.
func (n negbin) fall(y, u float64) float64 {
	r := n.shape.Value
	if y > r {
		y, r, u = r, y, -u
	}
	return (y+r)*math.Log1p(y/(y+r)*math.Expm1(u)) - y*u
}
