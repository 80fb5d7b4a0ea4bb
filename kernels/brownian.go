package kernels

import (
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Brownian returns the kernel min(x, y) of a random walk that starts from zero
// at x = 0. It takes one column, with no negative values.
func Brownian() Kernel { return brownianForm.new(nil) }

var brownianForm = define(form{
	name: "brownian", formula: "min(x, y)", use: "a random walk, for one column with x ≥ 0",
	build: func(_, _ []float64) formula { return brownian{} },
	words: traits.Words{Noun: "a random walk"},
	domain: func(x points.Set) error {
		if x.Dim != 1 {
			return fmt.Errorf("%w: brownian takes one column, not %d; choose one with select", ErrModel, x.Dim)
		}
		for i, v := range x.Column(0) {
			if v < 0 {
				return fault.InRows(ErrModel, "brownian needs x ≥ 0, but x is %v in %v; shift x or use matern12", v, fault.Row(i))
			}
		}
		return nil
	},
})

type brownian struct{}

func (brownian) Eval(x, y []float64) float64 { return min(x[0], y[0]) }

func (brownian) Fill(dst []float64, t tile.Tile) {
	y := t.Y.Column(0)
	for i, x := range t.X.Column(0) {
		vecmath.Clamp(dst[i*len(y):][:len(y)], y, 0, x)
	}
}

func (k brownian) Differentiate(dst []float64, t tile.Tile, _, _ []float64) { k.Fill(dst, t) }

func (brownian) traits() traits.Traits {
	return traits.Traits{Cost: vectorCost, StateSpace: traits.StateSpace{Process: traits.Walk}}
}
