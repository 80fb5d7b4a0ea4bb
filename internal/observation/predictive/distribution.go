package predictive

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/scale"
)

// Distribution is that of one value of y.
type Distribution interface {
	// LogDensity is that of a density or, for counts and labels, of a probability.
	LogDensity(y float64) float64
	// Tails returns P(Y ≤ y) and P(Y > y). The smaller keeps its digits.
	Tails(y float64) (atMost, above float64)
	// Z returns the standard normal value with the same tail probability as y.
	// A count, a label or a bound has half of its own probability in each tail.
	Z(y float64) float64
	// Value returns the least y with P(Y ≤ y) ≥ Φ(z).
	Value(z float64) float64

	// Discrete reports whether y is a count or a label.
	Discrete() bool
}

// Normal is a distribution that is Gaussian on some scale.
type Normal struct {
	Mean, SD float64
	Scale    scale.Map
}

// Discrete implements Distribution.
func (Normal) Discrete() bool { return false }

// Z implements Distribution.
func (n Normal) Z(y float64) float64 {
	y = n.Scale.Apply(y)
	if y == n.Mean { // also when there is no spread
		return 0
	}
	return (y - n.Mean) / n.SD
}

// Value implements Distribution.
func (n Normal) Value(z float64) float64 {
	y := n.Mean
	if n.SD > 0 {
		y += z * n.SD
	}
	return n.Scale.Invert(y)
}

// Tails implements Distribution.
func (n Normal) Tails(y float64) (atMost, above float64) { return special.NormalTails(n.Z(y)) }

// LogDensity implements Distribution.
func (n Normal) LogDensity(y float64) float64 {
	z := n.Z(y)
	if math.IsInf(z, 0) {
		return math.Inf(-1)
	}
	return -z*z/2 - math.Log(n.SD*math.Sqrt(2*math.Pi)) + n.Scale.LogSlope(y)
}

// farTail is the least tail probability that is told apart from zero.
const farTail = 1e-300

// midTails returns the two tails, each with half of y's own probability.
func midTails(d Distribution, y float64) (below, above float64) {
	if m, ok := d.(Mixture); ok {
		return m.average(func(part Distribution) (float64, float64) { return midTails(part, y) })
	}
	below, above = d.Tails(y)
	if h, ok := d.(held); ok && y == h.Low {
		return below / 2, above + below/2
	} else if ok && y == h.High {
		return 1 - h.mass(y)/2, h.mass(y) / 2
	}
	if d.Discrete() && IsCount(y) {
		under, atLeast := d.Tails(y - 1)
		return (below + under) / 2, (above + atLeast) / 2
	}
	return below, above
}

// ZFromTails works from the nearer tail, where the probability has all its digits.
func ZFromTails(d Distribution, y float64) float64 {
	if math.IsNaN(y) {
		return y
	}
	below, above := midTails(d, y)
	return math.Copysign(distuv.UnitNormal.Quantile(max(min(below, above, 0.5), farTail)), below-above)
}

// invert returns the y between low and high at which toZ, which is nearly linear
// there, is z. It uses the Illinois variant of false position.
func invert(toZ func(y float64) float64, z, low, high float64) float64 {
	a, b := low, min(high, math.MaxFloat64)
	missA, missB := toZ(a)-z, toZ(b)-z
	for range 200 {
		y := b - missB*(b-a)/(missB-missA)
		if !(y > min(a, b) && y < max(a, b)) {
			y = a/2 + b/2
		}
		miss := toZ(y) - z
		if math.Abs(miss) < 1e-14 || y == a || y == b {
			return y
		}
		if miss*missB < 0 {
			a, missA = b, missB
		} else {
			missA /= 2
		}
		b, missB = y, miss
	}
	return b
}
