package equivalence

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
)

// density is the spectral density of a stationary kernel: by Bochner's theorem,
// k(x, x′) = variance·E[cos(ω·(x − x′))].
type density struct {
	variance float64
	// draw adds a random frequency to omega. Adding is what a product of kernels needs.
	draw func(omega []float64, random *rand.Rand)
}

// spectralDensity reads k, applied to the given columns of the input, as a tree.
func spectralDensity(k kernels.Kernel, columns []int) (density, error) {
	node := kernels.Describe(k)
	last := func() float64 { return node.Params[len(node.Params)-1].Value }
	switch node.Name {
	case "constant":
		return density{last(), func([]float64, *rand.Rand) {}}, nil
	case "sum", "product":
		return combinedDensity(node, columns)
	case "select":
		var chosen []int
		for _, column := range node.Settings["columns"] {
			chosen = append(chosen, columns[int(column)])
		}
		return spectralDensity(node.Parts[0], chosen)
	case "rbf":
		return normalMixture(node.Params, columns, func(*rand.Rand) float64 { return 1 }), nil
	case "rq":
		alpha := last()
		return normalMixture(node.Params[:len(node.Params)-1], columns, func(r *rand.Rand) float64 { return unitGamma(alpha, r) }), nil
	case "matern12", "matern32", "matern52", "matern":
		nu, named := map[string]float64{"matern12": 0.5, "matern32": 1.5, "matern52": 2.5}[node.Name]
		if !named {
			nu = node.Settings["nu"][0]
		}
		return normalMixture(node.Params, columns, func(r *rand.Rand) float64 { return 1 / unitGamma(nu, r) }), nil
	case "cosine":
		return harmonics(last(), columns, func(r *rand.Rand) float64 { return float64(2*r.IntN(2) - 1) }), nil
	case "periodic":
		// The weights of its harmonics are the probabilities of a difference of two Poisson counts.
		rate := 0.5 / square(node.Params[0].Value)
		return harmonics(last(), columns, func(r *rand.Rand) float64 {
			if rate > 1e9 {
				return math.Round(math.Sqrt(2*rate) * r.NormFloat64())
			}
			count := distuv.Poisson{Lambda: rate, Src: r}
			return count.Rand() - count.Rand()
		}), nil
	}
	return density{}, fmt.Errorf("%w: a %s kernel has no known spectrum; use Nystrom, which takes any kernel", fault.ErrUnsupported, node.Name)
}

// unitGamma draws from the gamma distribution of mean 1, avoiding the zeros that a small shape gives.
func unitGamma(shape float64, random *rand.Rand) float64 {
	return max(distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand(), 1e-100)
}

// normalMixture has normal frequencies of variance s/length², with s drawn once for all columns.
func normalMixture(lengths []kernels.Param, columns []int, s func(*rand.Rand) float64) density {
	return density{1, func(omega []float64, random *rand.Rand) {
		sd := math.Sqrt(s(random))
		for d, column := range columns {
			omega[column] += sd * random.NormFloat64() / lengths[d%len(lengths)].Value
		}
	}}
}

// harmonics has frequencies 2πn/period, with the whole number n drawn for each column.
func harmonics(period float64, columns []int, n func(*rand.Rand) float64) density {
	return density{1, func(omega []float64, random *rand.Rand) {
		for _, column := range columns {
			omega[column] += 2 * math.Pi * n(random) / period
		}
	}}
}

func combinedDensity(node kernels.Node, columns []int) (density, error) {
	parts := make([]density, len(node.Parts))
	sum, product := 0.0, 1.0
	for i, part := range node.Parts {
		var err error
		if parts[i], err = spectralDensity(part, columns); err != nil {
			return density{}, err
		}
		sum, product = sum+parts[i].variance, product*parts[i].variance
	}
	if node.Name == "product" {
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
