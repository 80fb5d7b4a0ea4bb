package kernels

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

var lengthSlot = slot{name: "length", kind: Length, perColumn: true}

// farthest caps r², so that a profile never multiplies infinity by zero.
const farthest = 1e300

// profile is a kernel as a function of the scaled squared distance r².
type profile interface {
	at(r2 float64) float64
	// fill stores k in value and, unless slope is nil, −2·dk/dr² in slope.
	// The slope may be anything finite at r² = 0.
	fill(value, slope, r2 []float64, t tile.Tile)
	// withDerivative returns k and dk/dr², which is −∞ at 0 if the functions are jagged.
	withDerivative(r2 float64) (value, derivative float64)
	traits() profileTraits
}

// profileTraits are what a profile says of itself. Each may be left out.
type profileTraits struct {
	// precision draws s, for a profile that is the mean of exp(−s·r²/2) over it.
	precision func(*rand.Rand) float64
	// states is ν + ½ for a Matérn that has a state-space form.
	states int
	// slowdown is the time, in nanoseconds a pair, beyond that of a few passes of vector code.
	slowdown float64
}

// unitGamma draws from the gamma distribution of mean 1, avoiding the zeros that a small shape gives.
func unitGamma(shape float64, random *rand.Rand) float64 {
	return max(distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand(), 1e-100)
}

// shaped is a profile with parameters of its own, which follow the lengths.
type shaped interface {
	addShapeGradient(grad, w, value, slope, r2 []float64, t tile.Tile)
}

// radial gives a profile its distances, its matrix code and its gradient.
type radial struct {
	lengths []float64
	profile profile
}

// radialOf returns the builder for a profile without parameters.
func radialOf(p profile) func(_, lengths []float64) formula {
	return func(_, lengths []float64) formula { return radial{lengths, p} }
}

func (k radial) Eval(x, y []float64) float64 {
	var r2 float64
	for d := range x {
		step := (x[d] - y[d]) / perColumn(k.lengths, d)
		r2 += step * step
	}
	return k.profile.at(min(r2, farthest))
}

func (k radial) distances(t *tile.Tile) (r2, scale []float64) {
	r2, scale = t.Buffer(), t.Take(t.X.Dim)
	for d := range scale {
		scale[d] = 1 / perColumn(k.lengths, d)
	}
	vecmath.SquaredDistances(r2, t.X, t.Y, scale)
	vecmath.Clamp(r2, r2, 0, farthest)
	return r2, scale
}

func (k radial) Fill(dst []float64, t tile.Tile) {
	r2, _ := k.distances(&t)
	k.profile.fill(dst, nil, r2, t)
}

func (k radial) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.differentiate(dst, &t, w, grad)
}

// differentiate uses ∂k/∂length_d = slope · ((x_d − y_d)/length_d)² / length_d. It returns w·slope.
func (k radial) differentiate(dst []float64, t *tile.Tile, w, grad []float64) []float64 {
	r2, scale := k.distances(t)
	slope := t.Buffer()
	k.profile.fill(dst, slope, r2, *t)
	if p, ok := k.profile.(shaped); ok {
		p.addShapeGradient(grad[len(k.lengths):], w, dst, slope, r2, *t)
	}
	vecmath.Mul(slope, slope, w)
	if len(k.lengths) == 1 {
		grad[0] += vecmath.Dot(slope, r2) * scale[0]
		return slope
	}
	sums := t.Take(len(scale))
	clear(sums)
	vecmath.WeightedSquares(sums, slope, t.X, t.Y, scale)
	vecmath.MulAdd(grad[:len(sums)], sums, scale)
	return slope
}

func (k radial) traits() traits.Traits {
	own := k.profile.traits()
	t := traits.Traits{Stationary: true, Cost: vectorCost}
	t.Cost.Fixed += own.slowdown
	if own.states > 0 {
		t.StateSpace = traits.StateSpace{Process: traits.Matern, Order: own.states}
	}
	if own.precision != nil {
		t.Spectrum = func(omega []float64, columns []int, random *rand.Rand) {
			sd := math.Sqrt(own.precision(random))
			for d, column := range columns {
				omega[column] += sd * random.NormFloat64() / perColumn(k.lengths, d)
			}
		}
	}
	return t
}

// varies returns the words for a radial kernel that varies in the given manner.
func varies(manner string) traits.Words {
	return traits.Words{Manner: manner, Slow: "one slow, smooth curve"}
}
