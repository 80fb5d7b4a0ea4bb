package kernels

import (
	"math"
	"math/rand/v2"

	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// RBF returns the squared-exponential kernel exp(−r²/2), whose functions are
// infinitely smooth.
func RBF(length ...float64) Kernel { return rbfForm.new(nil, length) }

var rbfForm = define(form{
	name: "rbf", formula: "exp(−r²/2)", use: "very smooth functions",
	slots: []slot{lengthSlot, angleSlot}, build: radialOf(rbf{}),
	words: varies("smoothly over"),
})

type rbf struct{}

func (rbf) at(r2 float64) float64 { return math.Exp(-r2 / 2) }

func (rbf) fill(value, slope, r2 []float64, _ tile.Tile) {
	vecmath.Exp(value, r2, -0.5)
	copy(slope, value)
}

func (p rbf) withDerivative(r2 float64) (value, derivative float64) {
	value = p.at(r2)
	return value, -value / 2
}

func (rbf) traits() profileTraits {
	return profileTraits{precision: func(*rand.Rand) float64 { return 1 }}
}
