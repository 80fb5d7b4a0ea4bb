// Package jet differentiates a kernel by its two inputs, exactly, by carrying
// the derivatives through its formula (hyper-dual numbers; Fike and Alonso, 2011).
package jet

import "math"

// Number is a quantity that depends on the two points of a kernel, with its
// derivatives as the first point moves, as the second moves, and as both do.
type Number struct{ Value, ByX, ByY, ByBoth float64 }

// Constant returns a number that does not move.
func Constant(v float64) Number { return Number{Value: v} }

// Plus returns a + b.
func (a Number) Plus(b Number) Number {
	return Number{a.Value + b.Value, a.ByX + b.ByX, a.ByY + b.ByY, a.ByBoth + b.ByBoth}
}

// Minus returns a − b.
func (a Number) Minus(b Number) Number {
	return Number{a.Value - b.Value, a.ByX - b.ByX, a.ByY - b.ByY, a.ByBoth - b.ByBoth}
}

// Times returns a·b.
func (a Number) Times(b Number) Number {
	return Number{
		Value:  a.Value * b.Value,
		ByX:    a.ByX*b.Value + a.Value*b.ByX,
		ByY:    a.ByY*b.Value + a.Value*b.ByY,
		ByBoth: a.ByBoth*b.Value + a.ByX*b.ByY + a.ByY*b.ByX + a.Value*b.ByBoth,
	}
}

// Shift returns a + c.
func (a Number) Shift(c float64) Number { return Number{a.Value + c, a.ByX, a.ByY, a.ByBoth} }

// Scale returns c·a.
func (a Number) Scale(c float64) Number {
	return Number{c * a.Value, c * a.ByX, c * a.ByY, c * a.ByBoth}
}

// Chain returns f(a), given f and its first two derivatives at a.Value.
func (a Number) Chain(value, first, second float64) Number {
	return Number{value, first * a.ByX, first * a.ByY, first*a.ByBoth + second*a.ByX*a.ByY}
}

// Exp returns eᵃ.
func (a Number) Exp() Number {
	e := math.Exp(a.Value)
	return a.Chain(e, e, e)
}

// SinCos returns sin a and cos a.
func (a Number) SinCos() (sin, cos Number) {
	s, c := math.Sincos(a.Value)
	return a.Chain(s, c, -s), a.Chain(c, -s, -c)
}

// Kernel is a covariance function of moving points. ByBoth need only be right
// where the two points coincide. A Kernel may keep scratch space, so it serves
// one goroutine.
type Kernel func(x, y []Number) Number

// Provider is what every kernel of package kernels is.
type Provider interface {
	// Jet returns the kernel for points that move in the marked columns only,
	// or says why its functions have no slope there.
	Jet(moving []bool) (Kernel, error)
}
