package kernels

import (
	"math"

	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Matern52 returns the kernel (1 + √5r + 5r²/3)·exp(−√5r), whose functions
// have two derivatives. It is a good first choice.
func Matern52(length ...float64) Kernel { return matern52Form.new(nil, length) }

var matern52Form = define(form{
	name: "matern52", formula: "(1 + √5r + 5r²/3)·exp(−√5r)", use: "smooth functions; a good first choice",
	slots: []slot{lengthSlot, angleSlot}, build: radialOf(matern52{}),
	words: varies("smoothly over"),
})

type matern52 struct{}

func (matern52) at(r2 float64) float64 {
	z := math.Sqrt(5 * r2)
	return (1 + z + z*z/3) * math.Exp(-z)
}

func (matern52) fill(value, slope, r2 []float64, t tile.Tile) {
	z, decay := t.Buffer(), t.Buffer()
	vecmath.Sqrt(z, r2, 5)
	vecmath.Exp(decay, z, -1)
	vecmath.Quadratic(value, z, 1, 1, 1.0/3)
	vecmath.Mul(value, value, decay)
	if slope != nil {
		vecmath.Quadratic(slope, z, 5.0/3, 5.0/3, 0)
		vecmath.Mul(slope, slope, decay)
	}
}

func (matern52) withDerivative(r2 float64) (value, derivative float64) {
	z := math.Sqrt(5 * r2)
	decay := math.Exp(-z)
	return (1 + z + z*z/3) * decay, -5.0 / 6 * (1 + z) * decay
}

func (matern52) traits() profileTraits { return maternTraits(2.5) }
