package kernels

import (
	"math"

	"example.com/covary/internal/numeric/jet"
)

func (k constant) jet(_, _ []jet.Number) jet.Number { return jet.Constant(float64(k)) }

func (k linear) jet(x, y []jet.Number) (sum jet.Number) {
	for d := range x {
		center := perColumn(k.center, d)
		sum = sum.Plus(x[d].Shift(-center).Times(y[d].Shift(-center)))
	}
	return sum
}

func (k polynomial) jet(x, y []jet.Number) jet.Number {
	base := dotProduct.jet(x, y).Shift(k.offset)
	power := base
	for range k.degree - 1 {
		power = power.Times(base)
	}
	return power
}

func (k sigmoid) jet(x, y []jet.Number) jet.Number {
	left, leftByLocation, _ := k.at(x[0].Value)
	right, rightByLocation, _ := k.at(y[0].Value)
	return x[0].Chain(left, -leftByLocation, 0).Times(y[0].Chain(right, -rightByLocation, 0))
}

// phase returns 2π(x − y)/period, less its whole turns.
func phase(x, y jet.Number, period float64) jet.Number {
	distance := x.Minus(y)
	return distance.Chain(2*math.Pi*turns(distance.Value, period), 2*math.Pi/period, 0)
}

func (k periodic) jet(x, y []jet.Number) jet.Number {
	var squares jet.Number
	for d := range x {
		sin, _ := phase(x[d], y[d], k.period).Scale(0.5).SinCos()
		squares = squares.Plus(sin.Times(sin))
	}
	return squares.Scale(-k.rate()).Exp()
}

func (k cosine) jet(x, y []jet.Number) jet.Number {
	value := jet.Constant(1)
	for d := range x {
		_, cos := phase(x[d], y[d], k.period).SinCos()
		value = value.Times(cos)
	}
	return value
}

func (k seasonal) jet(x, y []jet.Number) (sum jet.Number) {
	angle := phase(x[0], y[0], k.period)
	for j, weight := range k.weights {
		_, cos := angle.Scale(float64(j + 1)).SinCos()
		sum = sum.Plus(cos.Scale(weight))
	}
	return sum
}

// jet writes the kernel as (2/π)·atan(sin/cos), with the terms of arcsine.at.
func (k arcsine) jet(x, y []jet.Number) jet.Number {
	var gap, area jet.Number // |x − y|², and |x|²|y|² − (x·y)² by Lagrange's identity
	for d := range x {
		step := x[d].Minus(y[d])
		gap = gap.Plus(step.Times(step))
		for e := range d {
			minor := x[d].Times(y[e]).Minus(x[e].Times(y[d]))
			area = area.Plus(minor.Times(minor))
		}
	}
	b, w := k.bias, k.weight
	norms := dotProduct.jet(x, x).Plus(dotProduct.jet(y, y))
	sin := dotProduct.jet(x, y).Scale(2 * w).Shift(2 * b)
	cos2 := norms.Scale(2 * w).Plus(gap.Scale(4 * b * w)).Plus(area.Scale(4 * w * w)).Shift(1 + 4*b)
	secant := 1 / math.Sqrt(cos2.Value)
	tan := sin.Times(cos2.Chain(secant, -secant/cos2.Value/2, 0.75*secant/cos2.Value/cos2.Value))
	first := 1 / (1 + tan.Value*tan.Value)
	return tan.Chain(math.Atan(tan.Value), first, -2*tan.Value*first*first).Scale(2 / math.Pi)
}

// isSmooth reports whether the functions have a slope. A jagged kernel has a cusp at r = 0.
func (k radial) isSmooth() bool {
	_, derivative := k.profile.withDerivative(0)
	return !math.IsInf(derivative, 0)
}

// jet leaves out the profile's second derivative. Where the points coincide, it
// multiplies derivatives of r² that vanish.
func (k radial) jet(x, y []jet.Number) jet.Number {
	var r2 jet.Number
	for d := range x {
		step := x[d].Minus(y[d]).Scale(1 / perColumn(k.lengths, d))
		r2 = r2.Plus(step.Times(step))
	}
	if !(r2.Value < farthest) {
		return jet.Number{}
	}
	value, derivative := k.profile.withDerivative(r2.Value)
	return r2.Chain(value, derivative, 0)
}
