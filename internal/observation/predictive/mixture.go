package predictive

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
)

// Mixture is a weighted average of distributions, which are all discrete or all
// continuous. The weights add up to 1.
type Mixture struct {
	Parts   []Distribution
	Weights []float64
}

// Discrete implements Distribution.
func (m Mixture) Discrete() bool { return m.Parts[0].Discrete() }

// LogDensity implements Distribution.
func (m Mixture) LogDensity(y float64) float64 {
	terms := make([]float64, len(m.Parts))
	for i, part := range m.Parts {
		terms[i] = math.Log(m.Weights[i]) + part.LogDensity(y)
	}
	return floats.LogSumExp(terms)
}

// Tails implements Distribution.
func (m Mixture) Tails(y float64) (atMost, above float64) {
	return m.average(func(part Distribution) (float64, float64) { return part.Tails(y) })
}

func (m Mixture) average(tails func(Distribution) (lower, upper float64)) (lower, upper float64) {
	for i, part := range m.Parts {
		below, above := tails(part)
		lower, upper = lower+m.Weights[i]*below, upper+m.Weights[i]*above
	}
	return lower, upper
}

// Z implements Distribution.
func (m Mixture) Z(y float64) float64 {
	z := ZFromTails(m, y)
	if !(math.Abs(z) >= -distuv.UnitNormal.Quantile(farTail)) {
		return z
	}
	// So far out, the widest part alone matters.
	mildest := math.Inf(1)
	for i, part := range m.Parts {
		if own := part.Z(y); i == 0 || math.Abs(own) < math.Abs(mildest) {
			mildest = own
		}
	}
	return mildest
}

// Value implements Distribution.
func (m Mixture) Value(z float64) float64 {
	if m.Discrete() {
		return LeastCount(m, z, guessCount(m, z))
	}
	low, high := math.Inf(1), math.Inf(-1) // it lies between the parts' own answers
	for _, part := range m.Parts {
		own := part.Value(z)
		low, high = min(low, own), max(high, own)
	}
	if low == high || math.IsInf(z, -1) {
		return low
	}
	if math.IsInf(z, 1) {
		return high
	}
	// Either end may be a bound, with enough probability of its own.
	if atMost, _ := m.Tails(low); atMost > special.NormalCDF(z) {
		return low
	}
	if _, above := m.Tails(math.Nextafter(high, low)); above > special.NormalCDF(-z) {
		return high
	}
	return invert(m.Z, z, low, high)
}
