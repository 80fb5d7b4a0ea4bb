package kernels

import (
	"fmt"
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/jet"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// angleSlot is the last of a kernel of distance. If it is given, the kernel takes two
// columns, and its first length lies that many degrees anticlockwise from the first.
var angleSlot = slot{name: "angle", kind: Angle, optional: true, Param: traits.Param{Search: traits.Within(-45, 45, -360, 360)}}

// rotated is a kernel of distance on turned axes: geometric anisotropy.
type rotated struct {
	radial
	sin, cos float64
}

const radiansPerDegree = math.Pi / 180

func newRotated(k radial, degrees float64) rotated {
	sin, cos := math.Sincos(degrees * radiansPerDegree)
	return rotated{k, sin, cos}
}

func checkRotated(name string, x points.Set) error {
	if x.Dim != 0 && x.Dim != 2 {
		return fmt.Errorf("%w: %s with an angle takes two columns, not %d; choose them with select", ErrModel, name, x.Dim)
	}
	return nil
}

func (k rotated) Eval(x, y []float64) float64 {
	east, north := x[0]-y[0], x[1]-y[1]
	return k.radial.Eval([]float64{k.cos*east + k.sin*north, k.cos*north - k.sin*east}, []float64{0, 0})
}

func (k rotated) turn(t tile.Tile) tile.Tile {
	for _, s := range []*points.Set{&t.X, &t.Y} {
		turned := points.Set{Len: s.Len, Dim: 2, Stride: s.Len, Data: t.Take(2 * s.Len)}
		vecmath.Scale(turned.Column(0), s.Column(0), k.cos)
		vecmath.Axpy(turned.Column(0), s.Column(1), k.sin)
		vecmath.Scale(turned.Column(1), s.Column(1), k.cos)
		vecmath.Axpy(turned.Column(1), s.Column(0), -k.sin)
		*s = turned
	}
	return t
}

func (k rotated) Fill(dst []float64, t tile.Tile) { k.radial.Fill(dst, k.turn(t)) }

// Differentiate uses ∂k/∂angle = slope·u·v·(1/length₁² − 1/length₀²), for the differences u and v along the turned axes.
func (k rotated) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	t = k.turn(t)
	last := len(grad) - 1
	weighted := k.differentiate(dst, &t, w, grad[:last])
	u, v := t.Buffer(), t.Buffer()
	vecmath.Differences(u, t.X.Column(0), t.Y.Column(0))
	vecmath.Differences(v, t.X.Column(1), t.Y.Column(1))
	vecmath.Mul(u, u, weighted)
	first, second := perColumn(k.lengths, 0), perColumn(k.lengths, 1)
	grad[last] += vecmath.Dot(u, v) * (1/second/second - 1/first/first) * radiansPerDegree
}

func (k rotated) jet(x, y []jet.Number) jet.Number {
	turn := func(p []jet.Number) []jet.Number {
		return []jet.Number{p[0].Scale(k.cos).Plus(p[1].Scale(k.sin)), p[1].Scale(k.cos).Minus(p[0].Scale(k.sin))}
	}
	return k.radial.jet(turn(x), turn(y))
}

func (k rotated) traits() traits.Traits {
	return traits.Traits{Stationary: true, Cost: k.radial.traits().Cost}
}
