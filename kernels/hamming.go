package kernels

import (
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Hamming returns the kernel exp(−Σ_d [x_d ≠ y_d]/length_d) on columns of codes.
// Any two levels of category d have the correlation exp(−1/length_d): a short
// length makes them independent, as [Same] does, and a long one nearly alike.
// It holds the effect of each category, and ever smaller ones of their combinations.
func Hamming(length ...float64) Kernel { return hammingForm.new(nil, length) }

var hammingForm = define(form{
	name: "hamming", formula: "exp(−Σ [x ≠ y]/length)", use: "several categories, whose levels are partly alike",
	slots: []slot{{name: "length", kind: Length, perColumn: true, Param: traits.Param{
		Search:       traits.Within(0.5, 30, 0.02, 1e7),
		AtUpperBound: "this part is the same for all levels of that category",
	}}},
	words: traits.Words{Noun: "an effect for each level", AsFactor: "differently for each level"},
	build: func(_, lengths []float64) formula { return hamming{lengths} },
})

type hamming struct{ lengths []float64 }

func (k hamming) Eval(x, y []float64) float64 {
	var distance float64
	for d := range x {
		if x[d] != y[d] {
			distance += 1 / perColumn(k.lengths, d)
		}
	}
	return math.Exp(-distance)
}

// columnDiffers is differs for column d of the tile.
func columnDiffers(dst []float64, t tile.Tile, d int) {
	t.X, t.Y = points.Values(t.X.Column(d)), points.Values(t.Y.Column(d))
	differs(dst, t)
}

func (k hamming) Fill(dst []float64, t tile.Tile) {
	apart := t.Buffer()
	clear(dst)
	for d := range t.X.Dim {
		columnDiffers(apart, t, d)
		vecmath.Axpy(dst, apart, 1/perColumn(k.lengths, d))
	}
	vecmath.Exp(dst, dst, -1)
}

// Differentiate uses ∂k/∂length_d = k·[x_d ≠ y_d]/length_d².
func (k hamming) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.Fill(dst, t)
	weighted, apart := t.Buffer(), t.Buffer()
	vecmath.Mul(weighted, w, dst)
	for d := range t.X.Dim {
		columnDiffers(apart, t, d)
		length := perColumn(k.lengths, d)
		grad[min(d, len(k.lengths)-1)] += vecmath.Dot(weighted, apart) / length / length
	}
}

func (hamming) traits() traits.Traits {
	return traits.Traits{Codes: true, Cost: traits.Cost{Fixed: 1.5, PerColumn: 1.5}}
}
