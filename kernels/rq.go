package kernels

import (
	"math"
	"math/rand/v2"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// RQ returns the rational quadratic kernel (1 + r²/(2α))^−α, a mixture of
// [RBF] kernels of many lengths that tends to one of them as α grows.
// Its parameters are ordered with the lengths first.
func RQ(alpha float64, length ...float64) Kernel { return rqForm.new(nil, length, []float64{alpha}) }

var rqForm = define(form{
	name: "rq", formula: "(1 + r²/(2α))^−α", use: "smooth functions that vary on many scales",
	slots: []slot{lengthSlot, {name: "alpha", Param: traits.Param{Search: traits.Within(0.1, 10, 1e-4, 1e5)}}, angleSlot},
	words: varies("on many scales around"),
	build: func(_, values []float64) formula {
		last := len(values) - 1
		return radial{values[:last], rq{alpha: values[last]}}
	},
})

type rq struct{ alpha float64 }

func (p rq) at(r2 float64) float64 { return math.Exp(-p.alpha * math.Log1p(r2/(2*p.alpha))) }

func (p rq) fill(value, slope, r2 []float64, _ tile.Tile) {
	vecmath.Log1p(value, r2, 0.5/p.alpha)
	vecmath.Exp(value, value, -p.alpha)
	if slope != nil {
		vecmath.Quadratic(slope, r2, 1, 0.5/p.alpha, 0)
		vecmath.Div(slope, value, slope)
	}
}

// addShapeGradient uses ∂k/∂α = slope·u − k·ln(1 + u), with u = r²/(2α).
func (p rq) addShapeGradient(grad, w, value, slope, r2 []float64, t tile.Tile) {
	derivative, logs := t.Buffer(), t.Buffer()
	vecmath.Log1p(logs, r2, 0.5/p.alpha)
	vecmath.Mul(logs, logs, value)
	vecmath.Mul(derivative, slope, r2)
	grad[0] += vecmath.Dot(w, derivative)*0.5/p.alpha - vecmath.Dot(w, logs)
}

func (p rq) withDerivative(r2 float64) (value, derivative float64) {
	value = p.at(r2)
	return value, -value / (2 + r2/p.alpha)
}

func (p rq) traits() profileTraits {
	return profileTraits{precision: func(random *rand.Rand) float64 { return unitGamma(p.alpha, random) }}
}
