package observation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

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
func (student) with(params []kernels.Param) Likelihood { return student{params[0]} }
func (t student) check() error                         { return checkPositive(t.freedom) }

func (t student) predictions(b beliefs) Predictions {
	return heavyTailed{normals{b}, t.freedom.Value}
}

// startingWeights returns u = −ln E[τ] for each row. Only gross errors start
// with a small weight; left at 1, they would drag the first fit far off.
func startingWeights(y, noise []float64) []float64 {
	u := make([]float64, len(y))
	low, high := fences(y)
	for i, v := range y {
		beyond := max(low-v, v-high, 0)
		if noise[i] > 0 {
			u[i] = math.Log1p(beyond * beyond / noise[i])
		}
	}
	return u
}

// fences returns the range outside which a value is a gross error. It holds the
// central 90% of y, and half as much again on either side.
func fences(y []float64) (low, high float64) {
	sorted := slices.Sorted(slices.Values(y))
	tail := max(len(y)/20, min(1, len(y)/5))
	low, high = sorted[tail], sorted[len(y)-1-tail]
	if low == high {
		return sorted[0], sorted[len(y)-1]
	}
	return low - (high-low)/2, high + (high-low)/2
}

// nextLogScale updates u by E[τ] = (ν + 1)/(ν + E[(y − f)²]/σ²). The derivative of
// the Gaussian evidence by the row's log variance gives E[(y − f)²]/variance − 1, halved.
func (t student) nextLogScale(u, byLogVariance float64) float64 {
	nu := t.freedom.Value
	misfit := math.Exp(u) * max(0, 1+2*byLogVariance)
	return math.Log((nu + misfit) / (nu + 1))
}

// boundTerm is what the weights add to the Gaussian evidence: for each row,
// ½(E[ln τ] − ln E[τ]) less the divergence of τ's posterior from its prior.
func (t student) boundTerm(u []float64) (sum float64) {
	prior := t.freedom.Value / 2
	shape := prior + 0.5
	for _, v := range u {
		sum -= prior * (v + math.Expm1(-v))
	}
	constant := logGamma(shape) - logGamma(prior) - math.Log(shape)/2 - prior*math.Log(shape/prior) + 0.5
	return sum + float64(len(u))*constant
}

// byFreedom is the derivative of boundTerm.
func (t student) byFreedom(u []float64) (sum float64) {
	prior := t.freedom.Value / 2
	shape := prior + 0.5
	for _, v := range u {
		sum -= v + math.Expm1(-v)
	}
	constant := digamma(shape) - digamma(prior) - math.Log(shape/prior)
	return (sum + float64(len(u))*constant) / 2
}

// heavyTailed are the predictions of Student's t. On the log scale, where such
// tails leave no finite mean, the moments are those of the Gaussian core.
type heavyTailed struct {
	normals
	freedom float64
}

func (h heavyTailed) Moments(i int) (mean, latentVar, observedVar float64) {
	mean, latentVar, observedVar = h.normals.Moments(i)
	switch {
	case h.scale != Plain:
		return mean, latentVar, observedVar
	case h.freedom <= 2:
		return mean, latentVar, math.Inf(1)
	}
	return mean, latentVar, latentVar + (observedVar-latentVar)*h.freedom/(h.freedom-2)
}

func (h heavyTailed) Observed(i int) Distribution {
	f := normal{h.mean[0][i], h.variance[0][i]}
	return blurredT{f, max(h.observed[i]-f.variance, 1e-15*f.variance), h.freedom, h.scale}
}

func (h heavyTailed) WithNoise(variances []float64) (Predictions, error) {
	h.normals = h.withNoise(variances)
	return h, nil
}

// blurredT is the distribution of a Gaussian f plus Student's noise.
type blurredT struct {
	f              normal
	noise, freedom float64
	scale          Scale
}

// mixture returns the Gaussians for a grid of ln τ, with their log weights. The
// grid reaches down to the weight that would explain y.
func (t blurredT) mixture(y float64) (parts []Normal, logWeights []float64) {
	shape, miss := t.freedom/2, t.scale.Apply(y)-t.f.mean
	explains := max(math.Log((t.freedom+1)/(t.freedom+miss*miss/t.noise)), -600)
	step := min(0.5, 0.7/math.Sqrt(shape+0.5))
	logPrior := func(v float64) float64 { return shape * (v - math.Expm1(v)) }
	outward(func(node int) bool {
		v := float64(node) * step
		parts = append(parts, Normal{t.f.mean, math.Sqrt(t.f.variance + t.noise*math.Exp(-v)), t.scale})
		logWeights = append(logWeights, logPrior(v))
		if node < 0 {
			v = min(v-min(explains, 0), 0)
		}
		return logPrior(v) > math.Log(negligible)
	})
	floats.AddConst(-floats.LogSumExp(logWeights), logWeights)
	return parts, logWeights
}

func (blurredT) discrete() bool { return false }

func (t blurredT) LogDensity(y float64) float64 {
	parts, terms := t.mixture(y)
	for j, part := range parts {
		terms[j] += part.LogDensity(y)
	}
	return floats.LogSumExp(terms)
}

func (t blurredT) Tails(y float64) (atMost, above float64) {
	parts, logWeights := t.mixture(y)
	for j, part := range parts {
		lower, upper := part.Tails(y)
		weight := math.Exp(logWeights[j])
		atMost, above = atMost+weight*lower, above+weight*upper
	}
	return atMost, above
}

func (t blurredT) Z(y float64) float64 { return zFromTails(t, y) }

// Value searches on the model's scale, where the distribution is symmetric.
func (t blurredT) Value(z float64) float64 {
	scale := t.scale
	if z == 0 || math.IsInf(z, 0) {
		return scale.Invert(t.f.mean + z)
	}
	t.scale = Plain
	ofNoise := distuv.StudentsT{Sigma: math.Sqrt(t.noise), Nu: t.freedom}.Quantile(normalCDF(-math.Abs(z)) / 2)
	reach := math.Copysign(math.Sqrt(t.f.variance)*(math.Abs(z)+1)-ofNoise, z)
	return scale.Invert(invert(t.Z, z, min(t.f.mean, t.f.mean+reach), max(t.f.mean, t.f.mean+reach)))
}
