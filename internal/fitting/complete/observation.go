package complete

import (
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/levels"
)

// withNoise gives m a noise of that variance, if it takes one and has left it
// open. Each of several outputs gets its own.
func withNoise(m gp.Model, variance float64, d gp.Data) gp.Model {
	observed := m.Traits()
	switch {
	case observed.Discrete:
	case m.Noise == nil:
		m.Noise = levels.Noise(d, variance)
	case observed.VaryingNoise && m.Noise.At(nil) == 0:
		m.Noise = gp.VaryingNoise(variance)
	}
	return m
}

// WithTotalNoise gives m, if it has left its noise open, enough to explain all of the data.
func WithTotalNoise(m gp.Model, stats *datastats.Summary) gp.Model {
	variances := stats.OutputVariances()
	if m.Noise == nil && variances != nil && !m.Traits().Discrete {
		m.Noise = gp.NoiseByLevel(levels.OutputColumn(stats.Data.Labels), variances...)
	}
	return withNoise(m, stats.Variance, stats.Data)
}

// WithLikelihood fills in what d settles of m's likelihood: that it is censored, or the number of classes.
func WithLikelihood(m gp.Model, d gp.Data) gp.Model {
	if m.Likelihood == nil && d.HasCensored() {
		m.Likelihood = gp.Tobit()
	}
	if traits := m.Traits(); traits.PerClass && traits.Classes == 0 && len(d.Y) > 0 {
		m.Likelihood = gp.Classes(int(min(max(slices.Max(d.Y)+1, 2), math.MaxInt32)))
	}
	return m
}
