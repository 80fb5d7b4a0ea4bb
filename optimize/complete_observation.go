package optimize

import (
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/inspect"
	"example.com/covary/internal/observation"
)

// withNoise gives m a noise of that variance, if it takes one and has left it open.
func withNoise(m gp.Model, variance float64) gp.Model {
	observed := inspect.Observation(m)
	switch {
	case observed.Discrete():
	case m.Noise == nil:
		m.Noise = gp.NoiseVariance(variance)
	case observation.IsVarying(observed.Noise) && m.Noise.At(nil) == 0:
		m.Noise = gp.VaryingNoise(variance)
	}
	return m
}

// withNoises is withNoise with a variance for each of several outputs.
func withNoises(m gp.Model, variance float64, d gp.Data) gp.Model {
	if m.Noise == nil && !inspect.Observation(m).Discrete() {
		m.Noise = levels.Noise(variance, d)
	}
	return withNoise(m, variance)
}

// withClassCount counts the classes in d, if m has left their number open.
func withClassCount(m gp.Model, d gp.Data) gp.Model {
	count, several := observation.ClassCount(inspect.Observation(m).Likelihood)
	if several && count == 0 && len(d.Y) > 0 {
		m.Likelihood = gp.Classes(int(min(max(slices.Max(d.Y)+1, 2), math.MaxInt32)))
	}
	return m
}
