package hyper

import "math"

// Range is the values from Low to High.
type Range struct{ Low, High float64 }

func around(value, below, above float64) Range { return Range{value / below, value * above} }

// Clamp returns the value in r that is nearest to v.
func (r Range) Clamp(v float64) float64 { return min(max(v, r.Low), r.High) }

// Domain maps a parameter to the coordinate in which it is fitted, drawn and
// integrated. That of a positive parameter is its logarithm, and that of a
// signed one is its value over a typical size.
type Domain struct {
	// Size is the typical size of a signed parameter, and 0 for a positive one.
	Size float64
}

// Positive is the domain of variances, lengths and periods.
var Positive = Domain{}

// Signed reports whether values may be zero or negative.
func (d Domain) Signed() bool { return d.Size > 0 }

// Move returns the value that lies the given step, in the coordinate, from value.
func (d Domain) Move(value, step float64) float64 {
	if d.Signed() {
		return value + step*d.Size
	}
	return value * math.Exp(step)
}

// Step is the inverse of Move: it returns the step that leads from one value to another.
func (d Domain) Step(from, to float64) float64 {
	if d.Signed() {
		return (to - from) / d.Size
	}
	return math.Log(to) - math.Log(from)
}

// Jacobian returns the derivative of the value by the coordinate.
func (d Domain) Jacobian(value float64) float64 {
	if d.Signed() {
		return d.Size
	}
	return value
}

// Width returns the length of r in the coordinate.
func (d Domain) Width(r Range) float64 {
	if d.Signed() {
		return (r.High - r.Low) / d.Size
	}
	return math.Log(r.High / r.Low)
}

// Interpolate returns the value a fraction u of the way through r, in the coordinate.
func (d Domain) Interpolate(r Range, u float64) float64 {
	if d.Signed() {
		return r.Low + u*(r.High-r.Low)
	}
	return r.Low * math.Pow(r.High/r.Low, u)
}

// Whole returns all the values that a parameter can have.
func (d Domain) Whole() Range {
	if d.Signed() {
		return Range{-1e300, 1e300}
	}
	return Range{1e-300, 1e300}
}
