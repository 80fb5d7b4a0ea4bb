package likelihood

import (
	"math"
	"slices"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/kernels"
)

// student is noise with Student's t distribution. It is a Gaussian whose variance
// is divided by a weight τ ~ Gamma(ν/2, ν/2) in each row. Giving each τ a gamma
// posterior of its own makes a lower bound on the evidence (Tipping and Lawrence, 2005).
type student struct{ freedom kernels.Param }

// StudentT returns the likelihood of measurements with outliers. A fit keeps the
// degrees of freedom above 2, so that the variance is finite.
func StudentT(freedom float64) Likelihood {
	return student{bounded("student.freedom", freedom, 2.1, 100)}
}

func (student) Name() string                           { return "student" }
func (t student) Params() []kernels.Param              { return []kernels.Param{t.freedom} }
func (student) With(params []kernels.Param) Likelihood { return student{params[0]} }
func (t student) Check() error                         { return noise.CheckPositive(t.freedom) }

func (t student) Predictions(b predictive.Beliefs) predictive.Predictions {
	return predictive.Measurements(b, t.freedom.Value)
}

// StartingWeights returns u = −ln E[τ] for each row. Only gross errors start
// With a small weight; left at 1, they would drag the first fit far off.
func StartingWeights(y, noise []float64) []float64 {
	u := make([]float64, len(y))
	low, high := Fences(y)
	for i, v := range y {
		beyond := max(low-v, v-high, 0)
		if noise[i] > 0 {
			u[i] = math.Log1p(beyond * beyond / noise[i])
		}
	}
	return u
}

// Fences returns the range outside which a value is a gross error. It holds the
// central 90% of y, and half as much again on either side.
func Fences(y []float64) (low, high float64) {
	sorted := slices.Sorted(slices.Values(y))
	tail := max(len(y)/20, min(1, len(y)/5))
	low, high = sorted[tail], sorted[len(y)-1-tail]
	if low == high {
		return sorted[0], sorted[len(y)-1]
	}
	return low - (high-low)/2, high + (high-low)/2
}

// NextLogScale updates u by E[τ] = (ν + 1)/(ν + E[(y − f)²]/σ²). The derivative of
// the Gaussian evidence by the row's log variance gives E[(y − f)²]/variance − 1, halved.
func (t student) NextLogScale(u, byLogVariance float64) float64 {
	nu := t.freedom.Value
	misfit := math.Exp(u) * max(0, 1+2*byLogVariance)
	return math.Log((nu + misfit) / (nu + 1))
}

// BoundTerm is what the weights add to the Gaussian evidence: for each row,
// ½(E[ln τ] − ln E[τ]) less the divergence of τ's posterior from its prior.
func (t student) BoundTerm(u []float64) (sum float64) {
	prior := t.freedom.Value / 2
	shape := prior + 0.5
	for _, v := range u {
		sum -= prior * (v + math.Expm1(-v))
	}
	constant := special.LogGamma(shape) - special.LogGamma(prior) - math.Log(shape)/2 - prior*math.Log(shape/prior) + 0.5
	return sum + float64(len(u))*constant
}

// ByFreedom is the derivative of BoundTerm.
func (t student) ByFreedom(u []float64) (sum float64) {
	prior := t.freedom.Value / 2
	shape := prior + 0.5
	for _, v := range u {
		sum -= v + math.Expm1(-v)
	}
	constant := special.Digamma(shape) - special.Digamma(prior) - math.Log(shape/prior)
	return (sum + float64(len(u))*constant) / 2
}
