package equivalence

import (
	"fmt"
	"math/rand/v2"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
)

// density is the spectral density of a stationary kernel: by Bochner's theorem,
// k(x, x′) = variance·E[cos(ω·(x − x′))].
type density struct {
	variance float64
	// draw adds a random frequency to omega. Adding is what a product of kernels needs.
	draw func(omega []float64, random *rand.Rand)
}

// spectralDensity combines the spectra that the leaves of a kernel state.
func spectralDensity(node *tree.Node) (density, error) {
	switch {
	case node.Operator == traits.Sum || node.Operator == traits.Product:
		return combinedDensity(node)
	case node.Picks != nil:
		return spectralDensity(node.Parts[0])
	case node.Spectrum == nil:
		return density{}, fmt.Errorf("%w: a %s kernel has no known spectrum; use Nystrom, which takes any kernel", fault.ErrUnsupported, node.Name)
	}
	origin := make([]float64, len(node.Columns))
	return density{node.Kernel.Eval(origin, origin), func(omega []float64, random *rand.Rand) {
		node.Spectrum(omega, node.Columns, random)
	}}, nil
}

func combinedDensity(node *tree.Node) (density, error) {
	parts := make([]density, len(node.Parts))
	sum, product := 0.0, 1.0
	for i, part := range node.Parts {
		var err error
		parts[i], err = spectralDensity(part)
		if err != nil {
			return density{}, err
		}
		sum, product = sum+parts[i].variance, product*parts[i].variance
	}
	if node.Operator == traits.Product {
		return density{product, func(omega []float64, random *rand.Rand) {
			for _, part := range parts {
				part.draw(omega, random)
			}
		}}, nil
	}
	return density{sum, func(omega []float64, random *rand.Rand) {
		left := sum * random.Float64()
		for _, part := range parts {
			if left -= part.variance; left < 0 {
				part.draw(omega, random)
				return
			}
		}
	}}, nil
}
