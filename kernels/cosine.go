package kernels

import (
	"math"
	"math/rand/v2"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Cosine returns the kernel Π_d cos(2π(x_d − y_d)/period), whose functions are
// pure waves. Sums of its products with [RBF] are spectral mixtures.
func Cosine(period float64) Kernel { return cosineForm.new(nil, []float64{period}) }

var cosineForm = define(form{
	name: "cosine", formula: "Π cos(2π(x − y)/period)", use: "a pure wave; rbf*cosine is a damped one",
	slots: []slot{periodSlot},
	build: func(_, values []float64) formula { return cosine{period: values[0]} },
})

type cosine struct{ period float64 }

func (k cosine) Eval(x, y []float64) float64 {
	value := 1.0
	for d := range x {
		value *= math.Cos(2 * math.Pi * turns(x[d]-y[d], k.period))
	}
	return value
}

func (k cosine) Fill(dst []float64, t tile.Tile) { k.multiply(dst, nil, t) }

func (k cosine) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	drift := t.Buffer()
	k.multiply(dst, drift, t)
	grad[0] += vecmath.Dot(w, drift) * 2 * math.Pi / k.period / k.period
}

// multiply builds the product column by column and, unless drift is nil, its
// derivative by the period up to the factor 2π/period².
func (k cosine) multiply(value, drift []float64, t tile.Tile) {
	distance, sin, cos := t.Buffer(), t.Buffer(), t.Buffer()
	vecmath.Fill(value, 1)
	clear(drift)
	for d := range t.X.Dim {
		vecmath.Differences(distance, t.X.Column(d), t.Y.Column(d))
		vecmath.SinCosPi(sin, cos, distance, k.period/2)
		if drift != nil {
			vecmath.Mul(drift, drift, cos)
			vecmath.Mul(sin, sin, distance)
			vecmath.MulAdd(drift, value, sin)
		}
		vecmath.Mul(value, value, cos)
	}
}

func (k cosine) traits() traits.Traits {
	return traits.Traits{
		Stationary: true, Cost: sineCost, StateSpace: traits.StateSpace{Process: traits.Cosine},
		Spectrum: harmonics(k.period, func(random *rand.Rand) float64 { return float64(2*random.IntN(2) - 1) }),
	}
}
