package predictive

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/observation/scale"
)

// Measurements returns the predictions of f plus noise, on the beliefs' scale and
// within their bounds. The noise is Student's with that freedom, or Gaussian for 0.
//
// Heavy tails leave a curved scale no finite mean. The moments there, and within
// bounds, are those of the Gaussian core.
func Measurements(b Beliefs, freedom float64) Predictions {
	m := measurements{b, freedom}
	if (scale.Linear(b.Scale) || b.Scale == scale.Log) && !b.Bounds.Cut(b.Scale) {
		return normals{m}
	}
	return newWarped(m)
}

// measurements is what predictions on every scale share.
type measurements struct {
	Beliefs
	freedom float64
}

// noise returns its variance at point i, on the model's scale.
func (m measurements) noise(i int) float64 { return max(m.ObservedVar[i]-m.Variance[0][i], 0) }

// Observed leaves out any bounds.
func (m measurements) Observed(i int) Distribution {
	if m.freedom == 0 {
		return Normal{m.Mean[0][i], math.Sqrt(m.ObservedVar[i]), m.Scale}
	}
	f := Gaussian{m.Mean[0][i], m.Variance[0][i]}
	return blurredT{f, max(m.noise(i), 1e-15*f.Variance), m.freedom, m.Scale}
}

// drawNoise returns a draw of noise of unit size.
func (m measurements) drawNoise(random *rand.Rand) float64 {
	if m.freedom == 0 {
		return random.NormFloat64()
	}
	return distuv.StudentsT{Sigma: 1, Nu: m.freedom, Src: random}.Rand()
}
