package solver

import (
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// The solvers estimate their cost in core-seconds. The figures are fitted to
// timings on a server core with AVX2, and are constants so that what is chosen
// by them is the same on every machine.
const (
	// SetupCost is that of an evaluation with next to no rows.
	SetupCost = 6e-6
	// FlopCost is that of one operation in a large matrix product.
	FlopCost = 2.8e-11
)

// PairCost is the cost of k's value and gradient at one pair of points.
func PairCost(k kernels.Kernel, columns int) float64 {
	const nanosecond, overhead = 1e-9, 6
	return nanosecond * (overhead + nanosecondsPerPair(tree.New(k, columns)))
}

func nanosecondsPerPair(node *tree.Node) float64 {
	const combining = 0.5 // one part into a sum or a product
	total := node.Cost.Fixed + node.Cost.PerColumn*float64(len(node.Columns))
	for _, part := range node.Parts {
		cost := nanosecondsPerPair(part)
		if node.Operator != traits.Mapping {
			cost += combining
		}
		total += cost
	}
	return total
}
