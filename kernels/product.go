package kernels

import (
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Product returns k₁·k₂·…, under which two points are alike only if they are
// alike under every factor. The product of nothing is Constant(1).
func Product(k ...Kernel) Kernel {
	switch parts := flatten[product](k); len(parts) {
	case 0:
		return Constant(1)
	case 1:
		return parts[0]
	default:
		return product{parts}
	}
}

// Scale returns variance·k. The variance, in squared units of the output, is
// its first parameter.
func Scale(variance float64, k Kernel) Kernel { return Product(Constant(variance), k) }

type product struct{ operands }

func (k product) with(params []Param) term { return product{k.rebuilt(params)} }
func (k product) describe() Node           { return k.node(productName) }
func (k product) String() string           { return display(k) }

// Traits implements traits.Provider.
func (product) Traits() traits.Traits { return traits.Traits{Operator: traits.Product} }

func (k product) Eval(x, y []float64) float64 {
	value := 1.0
	for _, part := range k.operands {
		value *= part.Eval(x, y)
	}
	return value
}

func (k product) Fill(dst []float64, t tile.Tile) {
	if variance, rest, ok := splitVariance(k.operands); ok {
		product{rest}.Fill(dst, t)
		vecmath.Scale(dst, dst, variance)
		return
	}
	k.operands[0].Fill(dst, t)
	one := t.Buffer()
	for _, part := range k.operands[1:] {
		part.Fill(one, t)
		vecmath.Mul(dst, dst, one)
	}
}

func (k product) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	variance, rest, ok := splitVariance(k.operands)
	if !ok {
		differentiateFactors(k.operands, dst, t, w, grad)
		return
	}
	unscaled := t.Take(len(grad) - 1)
	clear(unscaled)
	differentiateFactors(rest, dst, t, w, unscaled)
	grad[0] += vecmath.Dot(dst, w)
	vecmath.Axpy(grad[1:], unscaled, variance)
	vecmath.Scale(dst, dst, variance)
}

// splitVariance takes a leading constant off the factors. Nearly every product
// has one, and as a plain number it needs no buffer and few passes over a tile.
func splitVariance(factors operands) (variance float64, rest operands, ok bool) {
	first, _ := factors[0].(leaf)
	c, ok := first.formula.(constant)
	return float64(c), factors[1:], ok && len(factors) > 1
}

// differentiateFactors applies the product rule to first·rest: each side takes
// the weights times the other side's values. The last factor, usually the
// dearest, is evaluated once and the others twice.
func differentiateFactors(factors operands, dst []float64, t tile.Tile, w, grad []float64) {
	first, rest := factors[0], factors[1:]
	if len(rest) == 0 {
		first.Differentiate(dst, t, w, grad)
		return
	}
	values, weights := t.Buffer(), t.Buffer()
	n := first.size()
	first.Fill(values, t)
	vecmath.Mul(weights, w, values)
	differentiateFactors(rest, dst, t, weights, grad[n:])
	if n > 0 {
		vecmath.Mul(weights, w, dst)
		first.Differentiate(values, t, weights, grad[:n])
	}
	vecmath.Mul(dst, dst, values)
}
