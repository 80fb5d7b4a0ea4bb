package observation

import (
	"fmt"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels"
)

// Model is how y is observed. The zero value is f itself, without noise.
type Model struct {
	Noise      Noise // nil: none
	Scale      Scale
	Likelihood Likelihood // nil: Gaussian
}

// Rows are checked data. Nobody changes them.
type Rows struct {
	X points.Set
	Y []float64
	// Each of these may be empty.
	NoiseVar, Exposure []float64
	NoiseCov           linalg.Matrix
}

// exposureAt returns entry i of a list in which no entries at all stand for ones.
func exposureAt(exposure []float64, i int) float64 {
	if len(exposure) == 0 {
		return 1
	}
	return exposure[i]
}

// Params returns the noise's parameters, and then the likelihood's.
func (m Model) Params() (params []kernels.Param) {
	if m.Noise != nil {
		params = m.Noise.Params()
	}
	if m.Likelihood != nil {
		params = slices.Concat(params, m.Likelihood.Params())
	}
	return params
}

// With returns m with the given parameters, one for each of [Model.Params].
func (m Model) With(params []kernels.Param) Model {
	if m.Noise != nil {
		own := len(m.Noise.Params())
		m.Noise, params = m.Noise.with(params[:own]), params[own:]
	}
	if m.Likelihood != nil {
		m.Likelihood = m.Likelihood.with(params)
	}
	return m
}

// Discrete reports whether y is a count or a label. There is then no noise.
func (m Model) Discrete() bool {
	_, ok := m.Likelihood.(discrete)
	return ok
}

// Counts reports whether y is a count.
func (m Model) Counts() bool {
	_, ok := m.Likelihood.(counting)
	return ok
}

// Mixes reports whether the predictions of m and other are of one kind, so that
// they can be averaged: of measurements, of counts, or of the same labels.
func (m Model) Mixes(other Model) bool {
	return m.Discrete() == other.Discrete() && m.Counts() == other.Counts() && m.functions() == other.functions()
}

// Linear reports whether the expected y is f itself.
func (m Model) Linear() bool { return m.Scale == Plain && !m.Discrete() }

// Iterative reports whether the posterior takes a loop over Gaussian problems, by
// expectation propagation or by reweighting. If not, the evidence is exactly that of a Gaussian.
func (m Model) Iterative() bool {
	_, varies := m.Noise.(varying)
	return varies || m.Likelihood != nil
}

// Check validates the parameters, and that the parts of m go together.
func (m Model) Check(columns int) error {
	if m.Scale != Plain && m.Scale != Log {
		return fmt.Errorf("%w: unknown transform %d", fault.ErrModel, m.Scale)
	}
	if m.Discrete() && m.Noise != nil {
		return fmt.Errorf("%w: the %s likelihood has its own randomness, and takes no noise; leave the noise out", fault.ErrModel, m.Likelihood.Name())
	}
	if m.Discrete() && m.Scale != Plain {
		return fmt.Errorf("%w: the %s likelihood has its own link, and takes no transform; leave the transform out", fault.ErrModel, m.Likelihood.Name())
	}
	if m.Noise != nil {
		if err := m.Noise.check(columns); err != nil {
			return err
		}
	}
	if m.Likelihood != nil {
		return m.Likelihood.check()
	}
	return nil
}

// Targets checks the rows, and returns the Gaussian observations that stand for
// them. For counts and labels those are a first guess, from each row alone.
func (m Model) Targets(rows Rows) (latent.Targets, error) {
	if err := m.checkColumns(rows); err != nil || rows.X.Len == 0 {
		return latent.Targets{}, err
	}
	if likelihood, ok := m.Likelihood.(discrete); ok {
		return guessTargets(likelihood, rows)
	}
	t, err := m.Scale.targets(rows)
	if err != nil || m.Noise == nil {
		return t, err
	}
	known, err := m.Noise.known(rows.X)
	if known != nil {
		addTo(known, t.NoiseVar)
		t.NoiseVar = known
	}
	return t, err
}

// checkColumns refuses the optional columns that m has no use for.
func (m Model) checkColumns(rows Rows) error {
	switch {
	case len(rows.Exposure) > 0 && !m.Counts():
		return fmt.Errorf("%w: an exposure multiplies the rate of a count; use the poisson or negbin likelihood, or leave it out", fault.ErrModel)
	case len(rows.NoiseVar) > 0 && m.Discrete():
		return fmt.Errorf("%w: the %s likelihood takes no error bars; leave them out", fault.ErrModel, m.Likelihood.Name())
	case rows.NoiseCov.Rows > 0 && m.Iterative():
		return fmt.Errorf("%w: a likelihood or varying noise treats each row on its own, so it takes no noise covariance", fault.ErrUnsupported)
	}
	return nil
}

// addTo adds to dst those of the terms that are not empty.
func addTo(dst []float64, terms ...[]float64) {
	for _, term := range terms {
		if len(term) > 0 {
			vecmath.Add(dst, dst, term)
		}
	}
}
