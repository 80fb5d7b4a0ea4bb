package hyper

import (
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/kernels"
)

// CanSwitchScale reports whether m means the same on the plain and log scales:
// y is a positive measurement, and nothing in m is fixed in its units.
func CanSwitchScale(m gp.Model, d gp.Data) bool {
	hasOther := !m.Traits().Discrete && m.Scales == nil && len(d.Y) > 0 && slices.Min(d.Y) > 0
	fixedInUnits := slices.ContainsFunc(m.ObservationParams(), func(p kernels.Param) bool {
		return p.Kind == kernels.Variance && p.Fixed && p.Value != 0
	})
	freeNoise := m.Noise == nil || (len(gp.Model{Noise: m.Noise}.ObservationParams()) > 0 && !fixedInUnits)
	return hasOther && m.Mean == nil && freeNoise
}

// SwitchScale returns m on the other scale, with its parameters as they are.
func SwitchScale(m gp.Model, d gp.Data) gp.Model {
	switch {
	case !CanSwitchScale(m, d):
	case m.Transform == gp.NoTransform:
		m.Transform = gp.LogTransform
	default:
		m.Transform = gp.NoTransform
	}
	return m
}

// OnOtherScale returns the model on the scale of the other summary, with its
// variances converted.
func OnOtherScale(space *Space, other *datastats.Summary) (*Space, error) {
	values := space.Given()
	amplitudes, _ := space.Amplitudes()
	for _, i := range amplitudes {
		hasLow, hasHigh := space.Params[i].UserBounds()
		if !hasLow && !hasHigh {
			values[i] *= other.Variance / space.Stats.Variance
		}
	}
	space.ResizeOutputs(values, other)
	m, err := space.Model.WithParams(values)
	if err != nil {
		return nil, err
	}
	m.Transform = other.Transform
	return New(m, other, space.Priors)
}
