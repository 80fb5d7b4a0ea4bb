package kernels

import (
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Polynomial returns the kernel (offset + x·y)^degree, whose functions are
// polynomials. The degree, from 1 to 100, is not fitted. The offset is in
// squared units of the inputs.
func Polynomial(degree int, offset float64) Kernel {
	return polynomialForm.new([]float64{float64(degree)}, []float64{offset})
}

var polynomialForm = define(form{
	name: "polynomial", formula: "(offset + x·y)^degree", use: "polynomials",
	settings: []setting{{
		name: "degree", initial: 2, rule: "a whole number from 1 to 100",
		valid: func(degree float64) bool { return degree >= 1 && degree <= 100 && degree == math.Trunc(degree) },
	}},
	slots: []slot{{name: "offset", mayBeZero: true, Param: traits.Param{Search: func(in traits.Inputs) traits.Search {
		return traits.Search{Typical: traits.Around(in.SquaredNorm, 30, 30), Allowed: traits.Around(in.SquaredNorm, 1e8, 1e8)}
	}}}},
	words: traits.Words{Noun: "a polynomial"},
	build: func(degree, values []float64) formula { return polynomial{int(degree[0]), values[0]} },
})

var dotProduct = linear{center: []float64{0}}

type polynomial struct {
	degree int
	offset float64
}

func (k polynomial) Eval(x, y []float64) float64 {
	return math.Pow(k.offset+dotProduct.Eval(x, y), float64(k.degree))
}

func (k polynomial) Fill(dst []float64, t tile.Tile) { k.Differentiate(dst, t, nil, nil) }

func (k polynomial) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	base := t.Buffer()
	dotProduct.Fill(base, t)
	vecmath.Quadratic(base, base, k.offset, 1, 0)
	vecmath.Fill(dst, 1)
	for range k.degree - 1 {
		vecmath.Mul(dst, dst, base)
	}
	if grad != nil {
		grad[0] += float64(k.degree) * vecmath.Dot(w, dst)
	}
	vecmath.Mul(dst, dst, base)
}

func (k polynomial) traits() traits.Traits { return traits.Traits{Cost: vectorCost, Degree: k.degree} }
