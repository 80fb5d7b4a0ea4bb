package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// gaussian is a normal distribution of y or of ln y, with its weight in a mixture.
type gaussian struct {
	weight, mean, sd float64
	log              bool
}

func (g gaussian) z(y float64) float64 {
	if g.log {
		y = math.Log(max(y, 0))
	}
	if y == g.mean { // also when there is no spread
		return 0
	}
	return (y - g.mean) / g.sd
}

// value is the inverse of z.
func (g gaussian) value(z float64) float64 {
	y := g.mean
	if g.sd > 0 {
		y += z * g.sd
	}
	if g.log {
		return math.Exp(y)
	}
	return y
}

func (g gaussian) logDensity(y float64) float64 {
	z := g.z(y)
	if math.IsInf(z, 0) {
		return math.Inf(-1)
	}
	density := -z*z/2 - math.Log(g.sd*math.Sqrt(2*math.Pi))
	if g.log {
		density -= math.Log(y)
	}
	return density
}

// distribution is a mixture whose weights add up to 1.
type distribution []gaussian

func (d distribution) logDensity(y float64) float64 {
	terms := make([]float64, len(d))
	for i, g := range d {
		terms[i] = math.Log(g.weight) + g.logDensity(y)
	}
	return floats.LogSumExp(terms)
}

// z works from the nearer tail, where the probability has all its digits.
func (d distribution) z(y float64) float64 {
	if len(d) == 1 || math.IsNaN(y) {
		return d[0].z(y)
	}
	var below, above float64
	mildest := d[0].z(y)
	for _, g := range d {
		z := g.z(y)
		below += g.weight * math.Erfc(-z/math.Sqrt2) / 2
		above += g.weight * math.Erfc(z/math.Sqrt2) / 2
		if math.Abs(z) < math.Abs(mildest) {
			mildest = z
		}
	}
	tail := min(below, above)
	if !(tail > 1e-300) { // so far out that the widest member alone matters
		return mildest
	}
	return math.Copysign(distuv.UnitNormal.Quantile(tail), below-above)
}

func (d distribution) quantile(probability float64) float64 {
	if !(probability >= 0 && probability <= 1) {
		return math.NaN()
	}
	return d.value(distuv.UnitNormal.Quantile(probability))
}

func (d distribution) interval(level float64) (lower, upper float64) {
	if !(level >= 0 && level <= 1) {
		return math.NaN(), math.NaN()
	}
	z := distuv.UnitNormal.Quantile((1 - level) / 2)
	return d.value(z), d.value(-z)
}

// value inverts z, which lies between the members' own answers and is nearly
// linear there, by the Illinois variant of false position.
func (d distribution) value(z float64) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, g := range d {
		low, high = min(low, g.value(z)), max(high, g.value(z))
	}
	if low == high || math.IsInf(z, -1) {
		return low
	}
	if math.IsInf(z, 1) {
		return high
	}
	a, b := low, min(high, math.MaxFloat64)
	missA, missB := d.z(a)-z, d.z(b)-z
	for range 200 {
		y := b - missB*(b-a)/(missB-missA)
		if !(y > min(a, b) && y < max(a, b)) {
			y = a/2 + b/2
		}
		miss := d.z(y) - z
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
