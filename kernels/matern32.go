package kernels

import (
	"math"

	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Matern32 returns the kernel (1 + √3r)·exp(−√3r), whose functions have one
// derivative.
func Matern32(length ...float64) Kernel { return matern32Form.new(nil, length) }

var matern32Form = define(form{
	name: "matern32", formula: "(1 + √3r)·exp(−√3r)", use: "functions with one derivative",
	slots: []slot{lengthSlot, angleSlot}, build: radialOf(matern32{}),
	words: varies("fairly smoothly over"),
})

type matern32 struct{}

func (matern32) at(r2 float64) float64 {
	z := math.Sqrt(3 * r2)
	return (1 + z) * math.Exp(-z)
}

func (matern32) fill(value, slope, r2 []float64, t tile.Tile) {
	z := t.Buffer()
	vecmath.Sqrt(z, r2, 3)
	vecmath.Exp(value, z, -1)
	if slope != nil {
		vecmath.Scale(slope, value, 3)
	}
	vecmath.MulAdd(value, value, z)
}

func (matern32) withDerivative(r2 float64) (value, derivative float64) {
	z := math.Sqrt(3 * r2)
	decay := math.Exp(-z)
	return (1 + z) * decay, -1.5 * decay
}

func (matern32) traits() profileTraits { return maternTraits(1.5) }
