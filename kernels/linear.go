package kernels

import (
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Linear returns the kernel Σ_d (x_d − center_d)(y_d − center_d), whose
// functions are planes through the center. The center is one number or one per
// column, 0 if left out, and is not fitted.
func Linear(center ...float64) Kernel { return linearForm.new(center) }

var linearForm = define(form{
	name: "linear", formula: "Σ (x − center)(y − center)", use: "straight lines; in a product, a growing amplitude",
	settings: []setting{{
		name: "center", perColumn: true, rule: "finite",
		valid: func(center float64) bool { return math.Abs(center) <= math.MaxFloat64 },
	}},
	words: traits.Words{Noun: "a straight line", AsFactor: "with a size that changes linearly"},
	build: func(center, _ []float64) formula { return linear{center} },
})

type linear struct{ center []float64 }

func (k linear) Eval(x, y []float64) float64 {
	var sum float64
	for d := range x {
		center := perColumn(k.center, d)
		sum += (x[d] - center) * (y[d] - center)
	}
	return sum
}

func (k linear) Fill(dst []float64, t tile.Tile) {
	y := t.Take(t.Y.Len)
	clear(dst)
	for d := range t.X.Dim {
		center := perColumn(k.center, d)
		vecmath.Quadratic(y, t.Y.Column(d), -center, 1, 0)
		for i, x := range t.X.Column(d) {
			vecmath.Axpy(dst[i*len(y):][:len(y)], y, x-center)
		}
	}
}

func (k linear) Differentiate(dst []float64, t tile.Tile, _, _ []float64) { k.Fill(dst, t) }

func (k linear) traits() traits.Traits {
	return traits.Traits{Cost: vectorCost, StateSpace: traits.StateSpace{Process: traits.Line, Centers: k.center}}
}
