package predictive

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// warped are measurements on any scale and within any bounds. An observation is the
// curve at f plus noise, and the function is its average over the noise.
type warped struct {
	measurements
	curve      curve
	expansions func() []expansion // at every point, for whoever asks about them many times
}

func newWarped(m measurements) warped {
	w := warped{measurements: m, curve: curve{m.Scale, m.Bounds.On(m.Scale)}}
	w.expansions = sync.OnceValue(func() []expansion {
		all := make([]expansion, m.Len())
		for i := range all {
			all[i] = w.expand(i)
		}
		return all
	})
	return w
}

func (m measurements) asWarped() warped { return newWarped(m) }

func (w warped) asWarped() warped { return w }

// expansion is an observation at one point, as a Hermite series in f plus noise.
type expansion struct {
	Gaussian
	sd     float64            // of f plus noise
	series [terms + 1]float64 // the last entry stands for all the terms that are left out
}

func (w warped) expand(i int) (e expansion) {
	e.sd = math.Sqrt(w.ObservedVar[i])
	kept := e.series[:terms]
	e.Gaussian = w.curve.expand(w.Mean[0][i], e.sd, kept)
	e.series[terms] = math.Sqrt(max(e.Variance-floats.Dot(kept, kept), 0))
	return e
}

// covariance is Mehler's formula, Σ aₖ·bₖ·ρᵏ, given the covariance c of the two values of f.
func (e *expansion) covariance(other *expansion, c float64) (sum float64) {
	if c == 0 {
		return 0
	}
	correlation := c / e.sd / other.sd
	for k := terms; k >= 0; k-- {
		sum = (sum + e.series[k]*other.series[k]) * correlation
	}
	return sum
}

func (w warped) Moments(i int) (mean, latentVar, observedVar float64) {
	e := w.expand(i)
	return e.Mean, min(e.covariance(&e, w.Variance[0][i]), e.Variance), e.Variance
}

func (w warped) Covariance(i, j int, c float64) float64 {
	all := w.expansions()
	return all[i].covariance(&all[j], c)
}

func (w warped) Expected(i int) float64 { return w.expansions()[i].Mean }

func (w warped) Function(i int, f []float64) float64 {
	return w.curve.expand(f[0], math.Sqrt(w.noise(i)), nil).Mean
}

func (w warped) Observed(i int) Distribution {
	return held{w.measurements.Observed(i), w.curve.bounds}
}

func (w warped) Latent(i int) Distribution { return w.function(i) }

func (w warped) function(i int) *increasing {
	mean, sd := w.Mean[0][i], math.Sqrt(w.Variance[0][i])
	return newIncreasing(func(z float64) float64 { return w.Function(i, []float64{mean + sd*z}) })
}

// WithNoise takes the error bars to the scale by its slope at the mean.
func (w warped) WithNoise(variances []float64) (Predictions, error) {
	m := w.measurements
	m.ObservedVar = slices.Clone(m.ObservedVar)
	for i, v := range variances {
		if added := v * math.Exp(2*w.Scale.LogSlope(w.Expected(i))); added <= math.MaxFloat64 {
			m.ObservedVar[i] += added
		}
	}
	return newWarped(m), nil
}

func (w warped) Sensitivities(dst []float64, i int) {
	dst[0] = 0
	if e := &w.expansions()[i]; e.sd > 0 {
		dst[0] = e.series[0] / e.sd
	}
}

// Slope integrates over f, given which the slope is Gaussian. By Stein's lemma, the
// function's first two derivatives are those of the Hermite series in the noise.
func (w warped) Slope(i int, f []LocalLine) (mean, variance float64) {
	line, sd := f[0], math.Sqrt(f[0].Value.Variance)
	noise := max(math.Sqrt(w.noise(i)), 1e-4*sd, 1e-8*math.Abs(line.Value.Mean), 1e-100) // without any, a step for differences
	var gain, squares float64
	if sd > 0 {
		gain = line.Covariance / sd
	}
	const step = 0.125
	for z := -reach; z <= reach+2*min(sd, 4); z += step {
		var series [2]float64
		w.curve.expand(line.Value.Mean+sd*z, noise, series[:])
		first, second := series[0]/noise, math.Sqrt2*series[1]/noise/noise
		slope, weight := first*(line.Slope.Mean+gain*z)+second*line.NoiseSlope/2, step*distuv.UnitNormal.Prob(z)
		mean += weight * slope
		squares += weight * (slope*slope + first*first*max(line.Slope.Variance-gain*gain, 0))
	}
	return mean, max(squares-mean*mean, 0)
}

// Tabulated returns Function at point i, interpolated for the many draws of a total.
func (w warped) Tabulated(i int) func(f []float64) float64 {
	function, mean, sd := w.function(i), w.Mean[0][i], max(math.Sqrt(w.Variance[0][i]), 1e-300)
	return func(f []float64) float64 { return function.interpolate((f[0] - mean) / sd) }
}

// SumOf lets the drawn point's scatter about its function stand for that of the others.
func (w warped) SumOf(points []int, drawn int) SumSampler {
	noise, count := math.Sqrt(w.noise(drawn)), float64(len(points))
	observe := func(f []float64, random *rand.Rand) float64 { return w.curve.at(f[0] + noise*w.drawNoise(random)) }
	if len(points) == 1 && w.Len() <= MostDrawnPoints {
		return func(_ float64, f []float64, random *rand.Rand) float64 { return observe(f, random) }
	}
	function, all := w.Tabulated(drawn), Bounds{count * w.curve.bounds.Low, count * w.curve.bounds.High}
	return func(expected float64, f []float64, random *rand.Rand) float64 {
		return all.Clamp(expected + math.Sqrt(count)*(observe(f, random)-function(f)))
	}
}
