package observation

import (
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// LinkScale returns the scale that f is on: that of y, of a rate, or of a probability.
func (m Model) LinkScale() scale.Map {
	if m.Counts() {
		return scale.Log
	}
	if m.Discrete() {
		return scale.Probit
	}
	return m.Scale
}

// AverageResponse takes latent function k, plus shift, back from its scale, and
// averages that over some points. Each function has a row of values in f.
func (m Model) AverageResponse(f [][]float64, k int, shift float64) (average float64) {
	values := make([]float64, len(f))
	for i := range f[k] {
		for j := range values {
			values[j] = f[j][i]
		}
		values[k] += shift
		switch {
		case m.Direction():
			average += values[k] / likelihood.Radius
		case len(f) > 1:
			average += likelihood.ChanceOfClass(k, values)
		default:
			average += m.Bounds.On(scale.Plain).Clamp(m.LinkScale().Invert(values[0]))
		}
	}
	return average / float64(len(f[k]))
}

// Piles reports whether y is cut off at a bound, where its median can stay while its mean moves.
func (m Model) Piles() bool { return m.Censored() && !m.binary && m.Bounds.Cut(m.Scale) }

// Expected returns the mean of a measurement, given f and the variance of the noise.
func (m Model) Expected(f, noise float64) float64 {
	b := predictive.Beliefs{Mean: [][]float64{{f}}, Variance: [][]float64{{0}}, ObservedVar: []float64{noise}, Scale: m.Scale, Bounds: m.Bounds}
	return predictive.Measurements(b, 0).Function(0, []float64{f})
}

// LatentName names the latent function, given the name of y.
func (m Model) LatentName(y string) string {
	switch {
	case m.Counts():
		return "ln rate of " + y
	case m.Discrete():
		return "probit of " + y
	}
	return m.Scale.Name(y)
}
