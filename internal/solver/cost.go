package solver

import "example.com/covary/kernels"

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
	const nanosecond = 1e-9
	return nanosecond * (6 + pairCost(k, float64(columns)))
}

func pairCost(k kernels.Kernel, columns float64) (nanoseconds float64) {
	node := kernels.Describe(k)
	switch node.Name {
	case "select":
		return pairCost(node.Parts[0], float64(len(node.Settings["columns"])))
	case "sum", "product":
		for _, part := range node.Parts {
			nanoseconds += 0.5 + pairCost(part, columns)
		}
		return nanoseconds
	case "constant":
		return 0
	case "periodic", "cosine":
		return 2 + 3*columns
	case "matern":
		return 300 + columns/2
	case "arcsine", "basis":
		return 60 + 2*columns
	case "custom":
		return (20 + 2*columns) * float64(2+2*len(node.Params))
	default:
		return 3 + columns/2
	}
}
