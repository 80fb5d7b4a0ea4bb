package predictive

import (
	"math"

	"example.com/covary/internal/observation/scale"
)

// Circular implements Predictions.
func (b Beliefs) Circular() bool {
	_, ok := b.Scale.(scale.Angle)
	return ok
}

// Wrapped returns a normal distribution of degrees, on a circle that is cut opposite its mean.
func Wrapped(mean, variance float64) Distribution {
	return Normal{mean, math.Sqrt(variance), scale.Angle{Center: mean}}
}

// Align moves the normal parts of a mixture of angles to the turn of the first, so that 359 and 1 average to 0.
func (m Mixture) Align() {
	first, ok := m.Parts[0].(Normal)
	for i := 1; ok && i < len(m.Parts); i++ {
		if part, isNormal := m.Parts[i].(Normal); isNormal {
			m.Parts[i] = Normal{first.Scale.Apply(part.Mean), part.SD, first.Scale}
		}
	}
}
