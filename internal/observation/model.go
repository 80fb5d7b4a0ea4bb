package observation

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
	"example.com/covary/kernels"
)

// Model is how y is observed.
type Model struct {
	Noise      noise.Noise // nil: none
	Scale      scale.Scale
	Bounds     predictive.Bounds
	Likelihood likelihood.Likelihood // nil: Gaussian
	Outputs    *Outputs              // nil: all rows are on one scale

	binary bool // y is 0 or 1, and is fitted as a measurement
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
		m.Noise, params = m.Noise.With(params[:own]), params[own:]
	}
	if m.Likelihood != nil {
		m.Likelihood = m.Likelihood.With(params)
	}
	return m
}

// Discrete reports whether y is a count or a label. There is then no noise.
func (m Model) Discrete() bool {
	_, ok := m.Likelihood.(likelihood.Discrete)
	return ok
}

// Counts reports whether y is a count.
func (m Model) Counts() bool {
	_, ok := m.Likelihood.(likelihood.Counting)
	return ok
}

// Censored reports whether m takes rows that are known only to lie beyond a limit.
func (m Model) Censored() bool { return m.Likelihood == likelihood.Tobit{} }

// Direction reports whether y has a latent function for its cosine and one for its sine.
func (m Model) Direction() bool { return m.Likelihood == likelihood.Direction{} }

// Mixes reports whether the predictions of m and other are of one kind, so that
// they can be averaged: of measurements, of counts, or of the same labels.
func (m Model) Mixes(other Model) bool {
	return m.Discrete() == other.Discrete() && m.Counts() == other.Counts() && m.functions() == other.functions()
}

// Linear reports whether the expected y is f itself.
func (m Model) Linear() bool {
	for code := 0; m.Outputs != nil && code < len(m.Outputs.Each); code++ {
		if !m.ForOutput(float64(code)).Linear() {
			return false
		}
	}
	return scale.Linear(m.Scale) && !m.Discrete() && !m.Direction() && !m.Bounds.Cut(m.Scale)
}

// Iterative reports whether the posterior takes a loop over Gaussian problems, by
// expectation propagation or by reweighting. If not, the evidence is exactly that of a Gaussian.
func (m Model) Iterative() bool {
	return noise.IsVarying(m.Noise) || m.Likelihood != nil
}

// Check validates the parameters, and that the parts of m go together.
func (m Model) Check(columns int) error {
	if err := cmp.Or(m.Scale.Check(), m.checkOutputs(columns)); err != nil {
		return err
	}
	if within := m.Bounds.On(m.Scale); !(within.Low < within.High) {
		return fmt.Errorf("%w: the bounds %v and %v leave y no room; give the lower first, within the transform's range", fault.ErrModel, m.Bounds.Low, m.Bounds.High)
	}
	if _, angle := m.Scale.(scale.Angle); ((angle || m.Direction()) && m.Bounds.Cut(m.Scale)) || (m.Discrete() && m.Bounds.Cut(scale.Log)) {
		return fmt.Errorf("%w: counts, labels and angles have their own range; leave the bounds out", fault.ErrModel)
	}
	if m.Censored() && noise.IsVarying(m.Noise) {
		return fmt.Errorf("%w: censored values do not go with varying noise; use even noise, on a scale that evens it out", fault.ErrUnsupported)
	}
	if m.Direction() && (noise.IsVarying(m.Noise) || !scale.Linear(m.Scale)) {
		return fmt.Errorf("%w: a direction takes even noise, and no transform but angle", fault.ErrUnsupported)
	}
	if m.Discrete() && m.Noise != nil {
		return fmt.Errorf("%w: the %s likelihood has its own randomness, and takes no noise; leave the noise out", fault.ErrModel, m.Likelihood.Name())
	}
	if m.Discrete() && m.Scale != scale.Plain {
		return fmt.Errorf("%w: the %s likelihood has its own link, and takes no transform; leave the transform out", fault.ErrModel, m.Likelihood.Name())
	}
	if m.Noise != nil {
		if err := m.Noise.Check(columns); err != nil {
			return err
		}
	}
	if m.Likelihood != nil {
		return m.Likelihood.Check()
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

// predictions turns beliefs at the points x into distributions of y.
func (m Model) predictions(x points.Set, b predictive.Beliefs) predictive.Predictions {
	b.Scale, b.Bounds, b.Whole = m.Scale, m.Bounds, m.Discrete()
	switch {
	case m.Outputs != nil && x.Len > 0:
		return predictive.ByOutput(b, x.Column(m.Outputs.Column), func(code float64, own predictive.Beliefs) predictive.Predictions {
			return m.ForOutput(code).predictions(x, own)
		})
	case m.binary:
		return predictive.Chances(b)
	case m.Likelihood == nil:
		return predictive.Measurements(b, 0)
	}
	return m.Likelihood.Predictions(b)
}

// noise returns m's noise, or one of variance 0 that has no parameters.
func (m Model) noise() noise.Noise {
	if m.Noise == nil {
		return noise.None
	}
	return m.Noise
}

// SharedNoise returns the part of the noise variance that is the same in every row.
func (m Model) SharedNoise() float64 {
	shared, _ := m.noise().Fitted(points.Set{})
	return shared
}
