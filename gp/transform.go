package gp

import (
	"cmp"
	"slices"

	"example.com/covary/internal/observation/scale"
)

// Transform is the scale on which the targets are modelled. Noise, mean, trend and
// components are on that scale. Predictions come back in the units of y, where the
// function is the mean of an observation. Known error bars stay in the units of y,
// and are carried to the scale by its slope. Transforms compare with ==.
//
// The evidence is a density of y, so it compares between scales if the trend is the same.
// It includes the Jacobian, and gives each weight of a trend the flat density that it would
// have at the scale's typical slope (Box and Cox, 1964). The comparison is then the same in any units.
type Transform struct{ inner scale.Scale }

var (
	// NoTransform models y itself. It is the zero value.
	NoTransform Transform
	// LogTransform models ln y, for positive data whose spread grows with its level.
	LogTransform = Transform{scale.Log}
)

// BoxCox models (y − low)ᵖ/p, for values above low. The power goes from 0, which stands
// for ln(y − low), to 1. For amounts that can be 0, give a low below 0, and [Bounds] from 0.
func BoxCox(power, low float64) Transform { return Transform{scale.BoxCox(power, low)} }

// BoxCoxBelow is the mirror image of [BoxCox], for values below high.
func BoxCoxBelow(power, high float64) Transform { return Transform{scale.BoxCoxBelow(power, high)} }

// Logit models ln((y − low)/(high − y)), for a share that lies between the two.
func Logit(low, high float64) Transform { return Transform{scale.Logit{Low: low, High: high}} }

// Angle models degrees on a circle, each as the angle nearest to center that points the same
// way. It suits directions that seldom point away from the center, such as their circular mean; for others see [Direction].
// Predictions lie around the center too, so with a center of 0 an interval may be −20 to 15.
func Angle(center float64) Transform { return Transform{scale.Angle{Center: center}} }

// ParseTransform reads what [Transform.String] writes: "none", "log", "boxcox(power=0.5, low=0)",
// "boxcox_below(power=0.5, high=100)", "logit(low=0, high=1)" or "angle(center=0)".
func ParseTransform(text string) (Transform, error) {
	s, err := scale.Parse(text)
	if err != nil {
		return NoTransform, err
	}
	return wrapScale(s), nil
}

func wrapScale(s scale.Scale) Transform {
	if s == scale.Plain {
		return NoTransform
	}
	return Transform{s}
}

func (t Transform) scale() scale.Scale { return cmp.Or(t.inner, scale.Plain) }

// String returns the text that [ParseTransform] reads.
func (t Transform) String() string { return scale.Format(t.scale()) }

// Apply takes a value of y to the scale.
func (t Transform) Apply(y float64) float64 { return t.scale().Apply(y) }

// Invert takes a value on the scale back to the units of y.
func (t Transform) Invert(f float64) float64 { return t.scale().Invert(f) }

// Range returns the ends, which may be infinite, between which y must lie. It may not touch them.
func (t Transform) Range() (low, high float64) { return t.scale().Range() }

// Holds reports whether every value lies within the range.
func (t Transform) Holds(y []float64) bool {
	low, high := t.Range()
	return !slices.ContainsFunc(y, func(v float64) bool { return v <= low || v >= high })
}
