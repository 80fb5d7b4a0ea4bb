package predictive

import (
	"math"

	"example.com/covary/internal/numeric/special"
)

// Categorical returns the distribution with these log probabilities of the values 0, 1, 2, ….
func Categorical(logs ...float64) Distribution { return categorical(logs) }

type categorical []float64

func (categorical) Discrete() bool { return true }

func (c categorical) Z(y float64) float64 { return ZFromTails(c, y) }

func (c categorical) Value(z float64) float64 {
	return min(LeastCount(c, z, 0), float64(len(c)-1))
}

func (c categorical) LogDensity(y float64) float64 {
	if !IsCount(y) || y >= float64(len(c)) {
		return math.Inf(-1)
	}
	return c[int(y)]
}

func (c categorical) Tails(y float64) (atMost, above float64) {
	for value, logChance := range c {
		if float64(value) <= y {
			atMost += math.Exp(logChance)
		} else {
			above += math.Exp(logChance)
		}
	}
	return atMost, above
}

// IsCount reports whether y is a whole number that is not negative.
func IsCount(y float64) bool { return y >= 0 && y == math.Trunc(y) }

// LeastCount is Value for whole numbers. It strides away from a guess, and then bisects.
func LeastCount(d Distribution, z, guess float64) float64 {
	if math.IsInf(z, 0) {
		return max(z, 0)
	}
	enough := func(y float64) bool {
		atMost, above := d.Tails(y)
		if z < 0 {
			return atMost >= special.NormalCDF(z)
		}
		return above <= special.NormalCDF(-z)
	}
	high := math.Floor(min(guess, 1e300))
	low, stride := high-1, max(1, math.Floor(high/1024))
	for ; !enough(high); stride *= 4 {
		low, high = high, high+stride
	}
	for ; low >= 0 && enough(low); stride *= 4 {
		low, high = max(low-stride, -1), low
	}
	for {
		middle := math.Floor(low/2 + high/2)
		switch {
		case middle <= low || middle >= high:
			return high
		case enough(middle):
			high = middle
		default:
			low = middle
		}
	}
}

// Remembering returns d for one goroutine that wants several quantiles. That of a
// count computes each tail once.
func Remembering(d Distribution) Distribution {
	if _, drawn := d.(empirical); drawn || !d.Discrete() {
		return d
	}
	return remembering{d, map[float64][2]float64{}}
}

type remembering struct {
	Distribution
	known map[float64][2]float64
}

func (r remembering) Value(z float64) float64 {
	if math.IsInf(z, 0) {
		return r.Distribution.Value(z)
	}
	return LeastCount(r, z, guessCount(r.Distribution, z))
}

func (r remembering) Tails(y float64) (atMost, above float64) {
	tails, ok := r.known[y]
	if !ok {
		tails[0], tails[1] = r.Distribution.Tails(y)
		r.known[y] = tails
	}
	return tails[0], tails[1]
}

// guessCount returns where to start the search for a quantile.
func guessCount(d Distribution, z float64) float64 {
	switch d := d.(type) {
	case Mixture:
		return guessCount(d.Parts[0], z)
	case interface{ Guess(z float64) float64 }:
		return d.Guess(z)
	}
	return 0
}
