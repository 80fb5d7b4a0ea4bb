package kernels

import (
	"math"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Manhattan returns the kernel exp(−Σ_d |x_d − y_d|/length_d), the product of a
// [Matern12] for each column. Its functions are sums of a jagged effect of each input,
// and of ever smaller ones of their pairs and triples, much as a forest of trees gives.
func Manhattan(length ...float64) Kernel { return manhattanForm.new(nil, length) }

var manhattanForm = define(form{
	name: "manhattan", formula: "exp(−Σ |x − y|/length)", use: "steps and thresholds in single inputs, and in a few together",
	slots: []slot{lengthSlot},
	words: traits.Words{Manner: "in steps over", Slow: "wanders like a random walk"},
	build: func(_, lengths []float64) formula { return cityBlock{lengths: lengths} },
})

// cityBlock is exp(−Σ_d distance_d/length_d). Between codes, the distance is 0 or 1.
type cityBlock struct {
	lengths []float64
	codes   bool
}

// limit is the most that a difference counts for, and unit what it is multiplied by.
// Codes get a limit so small that any difference reaches it, which needs no branch.
func (k cityBlock) limit() (limit, unit float64) {
	if k.codes {
		return 0x1p-500, 0x1p500
	}
	return farthest, 1
}

func (k cityBlock) Eval(x, y []float64) float64 {
	limit, unit := k.limit()
	var distance float64
	for d := range x {
		distance += min(math.Abs(x[d]-y[d]), limit) * unit / perColumn(k.lengths, d)
	}
	return math.Exp(-distance)
}

func (k cityBlock) Fill(dst []float64, t tile.Tile) {
	limit, unit := k.limit()
	scale := t.Take(t.X.Dim)
	for d := range scale {
		scale[d] = min(unit/perColumn(k.lengths, d), math.MaxFloat64)
	}
	vecmath.AbsoluteDistances(dst, t.X, t.Y, scale, limit)
	vecmath.Exp(dst, dst, -1)
}

// Differentiate uses ∂k/∂length_d = k·distance_d/length_d².
func (k cityBlock) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.Fill(dst, t)
	weighted := t.Buffer()
	vecmath.Mul(weighted, w, dst)
	limit, unit := k.limit()
	for d := range t.X.Dim {
		length := perColumn(k.lengths, d)
		sum := vecmath.WeightedAbsolutes(weighted, t.X.Column(d), t.Y.Column(d), unit, limit)
		grad[min(d, len(k.lengths)-1)] += sum / length / length
	}
}

func (k cityBlock) traits() traits.Traits {
	return traits.Traits{Codes: k.codes, Stationary: !k.codes, Cost: vectorCost}
}
