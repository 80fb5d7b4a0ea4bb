package kernels

import (
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Matern12 returns the exponential kernel exp(−r), whose functions are
// continuous but nowhere smooth.
func Matern12(length ...float64) Kernel { return matern12Form.new(nil, length) }

var matern12Form = define(form{
	name: "matern12", formula: "exp(−r)", use: "rough, jagged functions",
	slots: []slot{lengthSlot, angleSlot}, build: radialOf(matern12{}),
	words: traits.Words{Manner: "roughly over", Slow: "wanders like a random walk"},
})

type matern12 struct{}

func (matern12) at(r2 float64) float64 { return math.Exp(-math.Sqrt(r2)) }

func (matern12) fill(value, slope, r2 []float64, t tile.Tile) {
	r := t.Buffer()
	vecmath.Sqrt(r, r2, 1)
	vecmath.Exp(value, r, -1)
	if slope != nil {
		const nearest = 1e-100 // keeps k/r finite at r = 0
		vecmath.Clamp(r, r, nearest, farthest)
		vecmath.Div(slope, value, r)
	}
}

func (p matern12) withDerivative(r2 float64) (value, derivative float64) {
	value = p.at(r2)
	return value, -value / (2 * math.Sqrt(r2))
}

func (matern12) traits() profileTraits { return maternTraits(0.5) }
