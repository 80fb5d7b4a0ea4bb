package kernels

import (
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
)

// Arcsine returns the kernel of a network with infinitely many erf units:
// (2/π)·asin(s(x,y)/√((1 + s(x,x))(1 + s(y,y)))), with s = 2(bias + weight·x·y).
// The weight is in inverse squared units of the inputs.
func Arcsine(bias, weight float64) Kernel {
	return arcsineForm.new(nil, []float64{bias}, []float64{weight})
}

var arcsineForm = define(form{
	name: "arcsine", formula: "(2/π)·asin(s(x,y)/√((1 + s(x,x))(1 + s(y,y)))), s = 2(bias + weight·x·y)",
	use: "steps and saturation, as in a wide neural network",
	slots: []slot{
		{name: "bias", mayBeZero: true, Param: traits.Param{Search: traits.Within(0.1, 1e3, 1e-8, 1e10)}},
		{name: "weight", Param: traits.Param{Search: func(in traits.Inputs) traits.Search {
			return traits.Search{Typical: traits.Around(1/in.SquaredNorm, 10, 1e3), Allowed: traits.Around(1/in.SquaredNorm, 1e8, 1e10)}
		}}},
	},
	words: traits.Words{Noun: "smooth steps"},
	build: func(_, values []float64) formula { return arcsine{bias: values[0], weight: values[1]} },
})

type arcsine struct{ bias, weight float64 }

// at returns the kernel and its two derivatives. It takes the angle from its
// sine and cosine, with the cosine expanded into terms that are all positive:
// far from the origin the sine rounds to 1, and asin would lose half the digits.
func (k arcsine) at(x, y []float64) (value, byBias, byWeight float64) {
	var dot, norms, gap, middle, along float64
	for d := range x {
		step, mid := x[d]-y[d], (x[d]+y[d])/2
		dot += x[d] * y[d]
		gap += step * step
		middle += mid * mid
		along += mid * step
	}
	norms = 2*middle + gap/2 // |x|² + |y|²
	var area float64         // |x|²|y|² − (x·y)²
	if len(x) > 1 {
		area = max(0, middle*gap-along*along)
	}
	b, w := k.bias, k.weight
	sin := 2 * (b + w*dot)
	cos := math.Sqrt(1 + 4*b + 2*w*norms + 4*b*w*gap + 4*w*w*area)
	scale := 2 / math.Pi / (sin*sin + cos*cos)
	return 2 / math.Pi * math.Atan2(sin, cos),
		scale * (2*cos - sin*(2+2*w*gap)/cos),
		scale * (2*dot*cos - sin*(norms+2*b*gap+4*w*area)/cos)
}

func (k arcsine) Eval(x, y []float64) float64 {
	value, _, _ := k.at(x, y)
	return value
}

func (k arcsine) Fill(dst []float64, t tile.Tile) { fillByEval(dst, k, t) }

func (k arcsine) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	t.Each(func(pair int, x, y []float64) {
		value, byBias, byWeight := k.at(x, y)
		dst[pair] = value
		grad[0] += w[pair] * byBias
		grad[1] += w[pair] * byWeight
	})
}

func (arcsine) traits() traits.Traits { return traits.Traits{Cost: scalarCost} }
