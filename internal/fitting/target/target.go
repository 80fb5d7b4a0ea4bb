// Package target works out from its values what a target can be: labels, counts, an
// amount that is never negative, or a share. It proposes; a fit decides.
package target

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
)

// Open is no bounds at all.
var Open = gp.Bounds{Low: math.Inf(-1), High: math.Inf(1)}

// Values are those of a target, in rising order.
type Values []float64

// Of returns a sorted copy of y, which is not empty.
func Of(y []float64) Values { return slices.Sorted(slices.Values(y)) }

// Quantile returns the value below which that share of them lie.
func (v Values) Quantile(share float64) float64 { return v[int(math.Round(share*float64(len(v)-1)))] }

func (v Values) last() float64 { return v[len(v)-1] }

func (v Values) whole() bool {
	return v[0] >= 0 && !slices.ContainsFunc(v, func(y float64) bool { return y != math.Trunc(y) })
}

// Binary reports whether the values are 0 and 1.
func (v Values) Binary() bool { return v[0] == 0 && v.last() == 1 && v.whole() }

// Counts reports whether the values may be counts, of which some are small enough for that to matter.
func (v Values) Counts() bool {
	const small = 10 // above it, a count is nearly Gaussian on the scale of its root
	return v.whole() && v.Quantile(0.1) <= small && v.last() > v[0]
}

// Ties reports whether most rows share a few values, as ratings do, and whether a value that is no bound is far commoner
// than those beside it, as a flat fee is. Such rows can be predicted exactly, and noise that differs by row would vanish on them.
func (v Values) Ties(b gp.Bounds) (most, spike bool) {
	const common, fewest, many = 0.05, 3, 0.4 // a value's share and rows; and the share of all such values
	const commoner = 5
	distinct, counts := slices.Compact(slices.Clone(v)), map[float64]int{}
	for _, y := range v {
		counts[y]++
	}
	tied := 0
	for i, y := range distinct {
		if counts[y] < max(fewest, int(common*float64(len(v)))) {
			continue
		}
		tied += counts[y]
		isRare := func(other float64) bool { return other == y || commoner*counts[other] <= counts[y] }
		spike = spike || y != b.Low && y != b.High && isRare(distinct[max(i-1, 0)]) && isRare(distinct[min(i+1, len(distinct)-1)])
	}
	return float64(tied) > many*float64(len(v)), spike
}

// Possible returns the bounds that were given, and for an open end any that the values may
// have by nature: 0 below an amount, and 1 or 100 above a share that comes near it.
func (v Values) Possible(given gp.Bounds) gp.Bounds {
	const near = 0.9
	if math.IsInf(given.Low, -1) && v[0] >= 0 {
		given.Low = 0
	}
	for _, whole := range []float64{1, 100} {
		if math.IsInf(given.High, 1) && v[0] >= 0 && v.last() <= whole && v.last() >= near*whole {
			given.High = whole
		}
	}
	return given
}

// Capped returns the bounds with each open end moved to a value at which y seems to have been cut off, as top-coded incomes
// and saturated sensors are: the most extreme, if it is far commoner than any within, and the others come close to it.
func (v Values) Capped(b gp.Bounds) gp.Bounds {
	const commoner, near = 5, 0.05 // times as many rows; and a share of the range
	inner := slices.DeleteFunc(slices.Clone(v), func(y float64) bool { return y == v[0] || y == v.last() })
	if len(inner) == 0 {
		return b
	}
	_, usual := stat.Mode(inner, nil)
	isCap := func(end, next float64) bool {
		return float64(floats.Count(func(y float64) bool { return y == end }, v)) >= commoner*usual && math.Abs(end-next) < near*(v.last()-v[0])
	}
	if math.IsInf(b.Low, -1) && isCap(v[0], inner[0]) {
		b.Low = v[0]
	}
	if math.IsInf(b.High, 1) && isCap(v.last(), inner.last()) {
		b.High = v.last()
	}
	return b
}

// Piles returns those of the bounds on which so many measurements lie that y must be cut off there, as rainfall is at 0.
func (v Values) Piles(b gp.Bounds) gp.Bounds {
	const share, fewest = 0.05, 5
	piles, many := Open, max(fewest, int(share*float64(len(v))))
	if len(v) < 2*many || v.Counts() || v[0] == v.last() {
		return piles
	}
	if v[many-1] == b.Low {
		piles.Low = b.Low
	}
	if v[len(v)-many] == b.High {
		piles.High = b.High
	}
	return piles
}

// Scales returns those worth trying beside the plain one, for values within the bounds.
func (v Values) Scales(b gp.Bounds) (scales []gp.Transform) {
	// Over a narrower range of distances from a bound, every scale is nearly a straight line.
	const leastRatio = 1.5
	if v[0] == v.last() {
		return nil
	}
	low, high := v.beyond(b.Low), v.beyond(b.High)
	if !math.IsInf(low, 0) && v.last()-low > leastRatio*(v[0]-low) {
		scales = append(scales, gp.BoxCox(0.5, low))
		if v.Quantile(0.5) > b.Low { // with most values on the bound, a log scale's mean is far too low
			scales = append(scales, gp.BoxCox(0, low))
		}
	}
	switch {
	case math.IsInf(high, 0) || high-v[0] < leastRatio*(high-v.last()):
	case math.IsInf(low, 0):
		scales = append(scales, gp.BoxCoxBelow(0.5, high), gp.BoxCoxBelow(0, high))
	default:
		scales = append(scales, gp.Logit(low, high))
	}
	return scales
}

// beyond returns the end of a scale for a bound. If values lie on the bound, the end moves
// out by half the distance at which the others begin.
func (v Values) beyond(bound float64) float64 {
	if v[0] != bound && v.last() != bound {
		return bound
	}
	others := slices.DeleteFunc(slices.Clone(v), func(y float64) bool { return y == bound })
	const few = 0.1
	if v[0] == bound {
		return bound - (others.Quantile(few)-bound)/2
	}
	return bound + (bound-others.Quantile(1-few))/2
}

// Evident returns those of the possible bounds that the rows show to be real: a model that knows
// nothing of them expects several rows beyond, and there is none. A temperature that has merely
// happened to stay above 0 shows no such thing. Whole numbers too large for degrees are
// counts or amounts, and need only come near 0. heldOut predicts each row from the others.
func (v Values) Evident(possible gp.Bounds, heldOut *gp.Marginals) gp.Bounds {
	const several = 3 // none of that many expected has a chance of 5%
	const hottest, near = 200, 0.1
	var below, above float64
	for i := range heldOut.Mean {
		below += 1 - heldOut.Above(i, possible.Low)
		above += heldOut.Above(i, possible.High)
	}
	evident := Open
	if below > several || below > near && v.whole() && v.last() > hottest {
		evident.Low = possible.Low
	}
	if above > several {
		evident = possible // a share has both
	}
	return evident
}
