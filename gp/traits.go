package gp

import (
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/kernels"
)

// ModelTraits say how a model observes y, so that no caller need test for a
// particular likelihood, noise or scale.
type ModelTraits struct {
	// Likelihood is its name without parameters, such as "gaussian" or "negbin".
	Likelihood string
	// Discrete says that y is a count or a label. There is then no noise.
	Discrete, Counts, Labels bool
	// Classes is the number of labels: 2 under [Bernoulli], and the count under
	// [Classes]. PerClass says that each has a latent function of its own.
	Classes  int
	PerClass bool
	// Direction says that y has a latent function for its cosine and one for its sine.
	Direction bool
	// VaryingNoise says that the noise is learned as a function of the inputs.
	VaryingNoise bool
	// NoiseColumn is the input column of [NoiseByLevel], or −1.
	NoiseColumn int
	// Linear says that the expected y is the latent function itself.
	Linear bool
	// Iterative says that conditioning takes a loop over Gaussian problems.
	Iterative bool
	// LargestVariance is the most prior variance of f that a fit should try.
	LargestVariance float64
}

// Traits returns m's.
func (m Model) Traits() ModelTraits {
	observed := m.observation()
	t := ModelTraits{
		Likelihood: "gaussian", Discrete: observed.Discrete(), Counts: observed.Counts(), Direction: observed.Direction(),
		VaryingNoise: noise.IsVarying(observed.Noise), NoiseColumn: noise.ColumnOf(observed.Noise),
		Linear: observed.Linear(), Iterative: observed.Iterative(), LargestVariance: observed.LargestVariance(),
	}
	if observed.Likelihood != nil {
		t.Likelihood = observed.Likelihood.Name()
	}
	t.Labels = t.Discrete && !t.Counts
	t.Classes, t.PerClass = likelihood.ClassCount(observed.Likelihood)
	if t.Labels && !t.PerClass {
		t.Classes = 2
	}
	return t
}

// LatentName names the latent function, given the name of y: "ln price", "probit of sick".
func (m Model) LatentName(y string) string { return m.observation().LatentName(y) }

// ObservationParams returns those of [Model.Params] that follow the kernel's.
func (m Model) ObservationParams() []kernels.Param { return m.observation().Params() }

// Mixes reports whether the predictions of m and other can be averaged: both are
// of measurements, of counts, or of the same labels.
func (m Model) Mixes(other Model) bool { return m.observation().Mixes(other.observation()) }

// RoughLatent returns a rough value of the latent function in each row, from that
// row alone, for start values and diagnostics. It also returns the variance of each
// that no parameter could take away, or nil. It needs no kernel, and d needs no X unless m has Scales.
func (m Model) RoughLatent(d Data) (values, variances []float64, err error) {
	observed := m.observation()
	_, columns := points.Dims(d.X)
	if err := observed.Check(columns); err != nil {
		return nil, nil, err
	}
	rows := observation.Rows{X: points.Set{Len: len(d.Y)}, Y: d.Y, NoiseVar: d.NoiseVar, Exposure: d.Exposure}
	if m.Scales != nil {
		checked, err := d.view()
		if err != nil {
			return nil, nil, err
		}
		rows.X = checked.x.Set
	}
	rough, err := observed.Proxy(rows)
	return rough.Y, rough.NoiseVar, err
}
