package kernels

import (
	"math"
	"slices"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Same returns the kernel that is 1 where two points have the same codes in all
// their columns, and 0 elsewhere: an independent effect for each level of a
// category. Any numbers will do as codes, and one never seen is a new level.
func Same() Kernel { return sameForm.new(nil) }

var sameForm = define(form{
	name: "same", formula: "1 if x = y, else 0", use: "an effect for each level of a category; in a product, a function for each",
	words: traits.Words{Noun: "an effect for each level", AsFactor: "separately for each level"},
	build: func(_, _ []float64) formula { return same{} },
})

type same struct{}

func (same) Eval(x, y []float64) float64 {
	if slices.Equal(x, y) {
		return 1
	}
	return 0
}

func (same) Fill(dst []float64, t tile.Tile) {
	differs(dst, t)
	vecmath.Quadratic(dst, dst, 1, -1, 0)
}

// differs stores 1 for the pairs that differ in some column, and 0 for the others.
// It magnifies the distances until any that is not 0 is above 1, which needs no branch.
func differs(dst []float64, t tile.Tile) {
	scale := t.Take(t.X.Dim)
	vecmath.Fill(scale, math.MaxFloat64)
	vecmath.SquaredDistances(dst, t.X, t.Y, scale)
	vecmath.Clamp(dst, dst, 0, 1)
}

func (k same) Differentiate(dst []float64, t tile.Tile, _, _ []float64) { k.Fill(dst, t) }

func (same) traits() traits.Traits { return traits.Traits{Codes: true, Cost: codeCost} }

var codeCost = traits.Cost{Fixed: 1, PerColumn: 0.5}
