package kernels

import (
	"math/rand/v2"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Constant returns the kernel k(x, y) = variance: an unknown level, in squared
// units of the output. In expressions it is a bare number. 0 is no signal at all.
func Constant(variance float64) Kernel { return constantForm.new(nil, []float64{variance}) }

var constantForm = define(form{
	name: "constant", formula: "variance", use: "an unknown level, or the variance of what it multiplies; written as a number",
	slots: []slot{{name: "variance", kind: Variance, mayBeZero: true}},
	build: func(_, values []float64) formula { return constant(values[0]) },
})

type constant float64

func (k constant) Eval(_, _ []float64) float64     { return float64(k) }
func (k constant) Fill(dst []float64, _ tile.Tile) { vecmath.Fill(dst, float64(k)) }

func (k constant) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.Fill(dst, t)
	grad[0] += vecmath.Sum(w)
}

func (constant) traits() traits.Traits {
	return traits.Traits{
		Constant: true, Stationary: true, StateSpace: traits.StateSpace{Process: traits.Level},
		Spectrum: func([]float64, []int, *rand.Rand) {}, // all of it is at frequency 0
	}
}
