package kernels

import (
	"fmt"
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// After returns the kernel s(x)·s(y) of one column, where the sigmoid
// s(x) = 1/(1 + exp(−(x − location)/width)) rises from 0 to 1. Scaled, it is a
// shift of level; as a factor, it switches another kernel on. Four fifths of
// the rise lie within 2.2 widths of the location.
func After(location, width float64) Kernel {
	return afterForm.new(nil, []float64{location}, []float64{width})
}

// Before is [After] with 1 − s in place of s: it switches another kernel off.
func Before(location, width float64) Kernel {
	return beforeForm.new(nil, []float64{location}, []float64{width})
}

var afterForm = define(form{
	name: "after", formula: "s(x)·s(y), s(x) = 1/(1 + exp(−(x − location)/width))",
	use:   "a shift of level; in a product, what starts at a change point",
	slots: sigmoidSlots, domain: oneColumn("after"),
	words: traits.Words{Noun: "a shift of level", AsFactor: "only after"},
	build: func(_, values []float64) formula { return sigmoid{values[0], values[1], 1} },
})

var beforeForm = define(form{
	name: "before", formula: "(1 − s(x))·(1 − s(y)), with the s of after",
	use:   "in a product, what ends at a change point",
	slots: sigmoidSlots, domain: oneColumn("before"),
	words: traits.Words{Noun: "a shift of level", AsFactor: "only before"},
	build: func(_, values []float64) formula { return sigmoid{values[0], values[1], -1} },
})

var sigmoidSlots = []slot{
	{name: "location", kind: Location, Param: traits.Param{Search: searchLocation}},
	{name: "width", kind: Length, Param: traits.Param{Search: searchWidth, AtUpperBound: "the change is a slow drift, not a step"}},
}

// searchLocation keeps a location among the inputs: beyond them nothing could place it.
func searchLocation(in traits.Inputs) traits.Search {
	if in.Min == in.Max {
		in.Min, in.Max = in.Min-max(1, math.Abs(in.Min)), in.Max+max(1, math.Abs(in.Max))
	}
	margin := (in.Max - in.Min) / 20
	return traits.Search{
		Typical: traits.Range{Low: in.Min + margin, High: in.Max - margin},
		Allowed: traits.Range{Low: in.Min, High: in.Max},
	}
}

// searchWidth reaches down to a step that is over between one row and the next.
func searchWidth(in traits.Inputs) traits.Search {
	span := max(in.Max-in.Min, in.Spacing)
	return traits.Search{
		Typical: traits.Range{Low: in.Spacing / 4, High: max(span/20, in.Spacing)},
		Allowed: traits.Range{Low: in.Spacing / 100, High: span},
	}
}

// oneColumn returns the domain of a kernel that takes a single column.
func oneColumn(name string) func(points.Set) error {
	return func(x points.Set) error {
		if x.Dim != 1 {
			return fmt.Errorf("%w: %s takes one column, not %d; choose one with select", ErrModel, name, x.Dim)
		}
		return nil
	}
}

// sigmoid is the kernel of one function, which rises if direction is 1 and falls if it is −1.
type sigmoid struct{ location, width, direction float64 }

// at returns s(x), and its derivatives by the location and by the width.
func (k sigmoid) at(x float64) (s, byLocation, byWidth float64) {
	const saturated = 150 // further out, products of the tails would be subnormal, and slow
	z := k.direction * (x - k.location) / k.width
	switch {
	case z < -saturated:
		return 0, 0, 0
	case z > saturated:
		return 1, 0, 0
	}
	tail := math.Exp(-z)
	s = 1 / (1 + tail)
	slope := s * s * tail / k.width
	return s, -k.direction * slope, -z * slope
}

func (k sigmoid) Eval(x, y []float64) float64 {
	left, _, _ := k.at(x[0])
	right, _, _ := k.at(y[0])
	return left * right
}

func (k sigmoid) Fill(dst []float64, t tile.Tile) { k.Differentiate(dst, t, nil, nil) }

func (k sigmoid) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	n := t.Y.Len
	right, rightByLocation, rightByWidth := t.Take(n), t.Take(n), t.Take(n)
	for j, y := range t.Y.Column(0) {
		right[j], rightByLocation[j], rightByWidth[j] = k.at(y)
	}
	for i, x := range t.X.Column(0) {
		left, byLocation, byWidth := k.at(x)
		vecmath.Scale(dst[i*n:][:n], right, left)
		if grad != nil {
			weights := w[i*n:][:n]
			weighted := vecmath.Dot(weights, right)
			grad[0] += byLocation*weighted + left*vecmath.Dot(weights, rightByLocation)
			grad[1] += byWidth*weighted + left*vecmath.Dot(weights, rightByWidth)
		}
	}
}

func (k sigmoid) traits() traits.Traits {
	amplitude := func(x float64) traits.Amplitude {
		s, byLocation, byWidth := k.at(x)
		return traits.Amplitude{Value: s, ByX: -byLocation, ByParams: [2]float64{byLocation, byWidth}}
	}
	return traits.Traits{Cost: vectorCost, StateSpace: traits.StateSpace{Process: traits.Envelope, Amplitude: amplitude}}
}
