package predictive

import (
	"cmp"
	"math"

	"example.com/covary/internal/observation/scale"
)

// Bounds are limits that y may reach but not pass. The zero value is none.
type Bounds struct{ Low, High float64 }

// On returns the part of the scale's range that lies within b.
func (b Bounds) On(s scale.Scale) Bounds {
	low, high := s.Range()
	if b == (Bounds{}) {
		return Bounds{low, high}
	}
	return Bounds{max(low, b.Low), min(high, b.High)}
}

// And returns the bounds that keep to both b and other.
func (b Bounds) And(other Bounds) Bounds {
	if b == (Bounds{}) || other == (Bounds{}) {
		return cmp.Or(b, other)
	}
	return Bounds{max(b.Low, other.Low), min(b.High, other.High)}
}

// Cut reports whether b takes anything off the scale's range.
func (b Bounds) Cut(s scale.Scale) bool { return b.On(s) != Bounds{}.On(s) }

// Clamp returns the value nearest to y within b, which came from On.
func (b Bounds) Clamp(y float64) float64 { return min(max(y, b.Low), b.High) }

// held is a continuous distribution censored at bounds: what would lie beyond one lies on it.
type held struct {
	Distribution
	Bounds
}

// Unbounded returns d as it was before any bounds censored it.
func Unbounded(d Distribution) Distribution {
	if h, ok := d.(held); ok {
		return h.Distribution
	}
	return d
}

func (h held) Value(z float64) float64 { return h.Clamp(h.Distribution.Value(z)) }

func (h held) Tails(y float64) (atMost, above float64) {
	switch {
	case y < h.Low:
		return 0, 1
	case y >= h.High:
		return 1, 0
	}
	return h.Distribution.Tails(y)
}

// mass returns the probability of a value on one of the bounds.
func (h held) mass(bound float64) float64 {
	atMost, above := h.Distribution.Tails(bound)
	if bound == h.Low {
		return atMost
	}
	return above
}

// LogDensity is that of a probability on a bound.
func (h held) LogDensity(y float64) float64 {
	switch {
	case y < h.Low || y > h.High:
		return math.Inf(-1)
	case y == h.Low || y == h.High:
		return math.Log(max(h.mass(y), farTail))
	}
	return h.Distribution.LogDensity(y)
}

func (h held) Z(y float64) float64 {
	if y > h.Low && y < h.High {
		return h.Distribution.Z(y)
	}
	return ZFromTails(h, y)
}
