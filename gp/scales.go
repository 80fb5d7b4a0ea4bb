package gp

import (
	"example.com/covary/internal/observation"
	"example.com/covary/internal/observation/predictive"
)

// OutputScale is how one of several outputs is modelled. The zero value leaves it to the [Model].
type OutputScale struct {
	// Transform replaces the model's, unless it is [NoTransform].
	Transform Transform
	// Bounds hold besides the model's.
	Bounds Bounds
	// Binary says that the output is 0 or 1, and replaces the other two. It is fitted as a measurement, so
	// f is the probability of a 1. Predictions hold that between 0 and 1, and a new observation is one or the other.
	Binary bool
	// Gaussian keeps its noise so under [StudentT], which is then for the other outputs.
	Gaussian bool
}

// Scales give each of several outputs its own transform and bounds. Make them with [ScalesByOutput].
type Scales struct{ inner observation.Outputs }

// ScalesByOutput returns a scale for each of the codes 0, 1, 2, … in one input column, such
// as the last one of [Stack]. Any other code has the model's own transform and bounds.
func ScalesByOutput(column int, scales ...OutputScale) *Scales {
	s := &Scales{observation.Outputs{Column: column}}
	for _, own := range scales {
		s.inner.Each = append(s.inner.Each, observation.Output{
			Scale: own.Transform.inner, Bounds: predictive.Bounds(own.Bounds), Binary: own.Binary, Gaussian: own.Gaussian,
		})
	}
	return s
}

// Of returns the scale that was given for a code, or else the zero value. s may be nil.
func (s *Scales) Of(code int) OutputScale {
	if s == nil || code < 0 || code >= len(s.inner.Each) {
		return OutputScale{}
	}
	own := s.inner.Each[code]
	return OutputScale{Transform{own.Scale}, Bounds(own.Bounds), own.Binary, own.Gaussian}
}

// ForOutput returns m with the transform, the bounds and the likelihood that hold for one output, and no Scales.
func (m Model) ForOutput(code int) Model {
	own := m.observation().ForOutput(float64(code))
	m.Transform, m.Bounds, m.Likelihood, m.Scales = wrapScale(own.Scale), Bounds(own.Bounds), wrapLikelihood(own.Likelihood), nil
	return m
}

// scalesRecord is Scales in a model file.
type scalesRecord struct {
	Column  int            `json:"column"`
	Outputs []outputRecord `json:"outputs"`
}

type outputRecord struct {
	Transform string        `json:"transform"`
	Bounds    *boundsRecord `json:"bounds,omitempty"`
	Binary    bool          `json:"binary,omitempty"`
	Gaussian  bool          `json:"gaussian,omitempty"`
}

func (s *Scales) record() *scalesRecord {
	if s == nil {
		return nil
	}
	r := &scalesRecord{Column: s.inner.Column}
	for code := range s.inner.Each {
		own := s.Of(code)
		r.Outputs = append(r.Outputs, outputRecord{own.Transform.String(), own.Bounds.record(), own.Binary, own.Gaussian})
	}
	return r
}

func (r *scalesRecord) restore() (*Scales, error) {
	if r == nil {
		return nil, nil
	}
	var scales []OutputScale
	for _, own := range r.Outputs {
		transform, err := ParseTransform(own.Transform)
		if err != nil {
			return nil, err
		}
		scales = append(scales, OutputScale{transform, own.Bounds.restore(), own.Binary, own.Gaussian})
	}
	return ScalesByOutput(r.Column, scales...), nil
}
