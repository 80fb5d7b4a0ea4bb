package kernels

import (
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Sum returns k₁ + k₂ + …, the kernel of a sum of independent functions.
// The sum of nothing is Constant(0).
func Sum(k ...Kernel) Kernel {
	switch parts := flatten[sum](k); len(parts) {
	case 0:
		return Constant(0)
	case 1:
		return parts[0]
	default:
		return sum{parts}
	}
}

type sum struct{ operands }

func (k sum) with(params []Param) term { return sum{k.rebuilt(params)} }
func (k sum) describe() Node           { return k.node(sumName) }
func (k sum) String() string           { return display(k) }

func (k sum) Eval(x, y []float64) (value float64) {
	for _, part := range k.operands {
		value += part.Eval(x, y)
	}
	return value
}

func (k sum) Fill(dst []float64, t tile.Tile) {
	k.operands[0].Fill(dst, t)
	one := t.Buffer()
	for _, part := range k.operands[1:] {
		part.Fill(one, t)
		vecmath.Add(dst, dst, one)
	}
}

func (k sum) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	one := t.Buffer()
	clear(dst)
	for _, part := range k.operands {
		n := part.size()
		part.Differentiate(one, t, w, grad[:n])
		vecmath.Add(dst, dst, one)
		grad = grad[n:]
	}
}

// Traits implements traits.Provider.
func (sum) Traits() traits.Traits { return traits.Traits{Operator: traits.Sum} }
