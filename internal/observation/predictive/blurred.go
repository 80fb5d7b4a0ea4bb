package predictive

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/scale"
)

// blurredT is the distribution of a Gaussian f plus Student's noise.
type blurredT struct {
	f              Gaussian
	noise, freedom float64
	scale          scale.Map
}

// mixture returns the Gaussians for a grid of ln τ, with their log weights. The
// grid reaches down to the weight that would explain y.
func (t blurredT) mixture(y float64) (parts []Normal, logWeights []float64) {
	shape, miss := t.freedom/2, t.scale.Apply(y)-t.f.Mean
	explains := max(math.Log((t.freedom+1)/(t.freedom+miss*miss/t.noise)), -600)
	step := min(0.5, 0.7/math.Sqrt(shape+0.5))
	logPrior := func(v float64) float64 { return shape * (v - math.Expm1(v)) }
	special.Outward(func(node int) bool {
		v := float64(node) * step
		parts = append(parts, Normal{t.f.Mean, math.Sqrt(t.f.Variance + t.noise*math.Exp(-v)), t.scale})
		logWeights = append(logWeights, logPrior(v))
		if node < 0 {
			v = min(v-min(explains, 0), 0)
		}
		return logPrior(v) > math.Log(special.Negligible)
	})
	floats.AddConst(-floats.LogSumExp(logWeights), logWeights)
	return parts, logWeights
}

func (blurredT) Discrete() bool { return false }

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

func (t blurredT) Z(y float64) float64 { return ZFromTails(t, y) }

// Value searches on the model's scale, where the distribution is symmetric.
func (t blurredT) Value(z float64) float64 {
	back := t.scale
	if z == 0 || math.IsInf(z, 0) {
		return back.Invert(t.f.Mean + z)
	}
	t.scale = scale.Plain
	ofNoise := distuv.StudentsT{Sigma: math.Sqrt(t.noise), Nu: t.freedom}.Quantile(special.NormalCDF(-math.Abs(z)) / 2)
	reach := math.Copysign(math.Sqrt(t.f.Variance)*(math.Abs(z)+1)-ofNoise, z)
	return back.Invert(invert(t.Z, z, min(t.f.Mean, t.f.Mean+reach), max(t.f.Mean, t.f.Mean+reach)))
}
