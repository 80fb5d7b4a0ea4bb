package levels

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

// Correlations returns how the outputs of p move together: the prior correlation of the changes in
// their functions from one place to another, without the noise. That leaves out their levels, on which a term
// with a long length has a huge variance. It averages over 256 pairs of rows, and over the members of a mixture.
func Correlations(p gp.Predictor) [][]float64 {
	d := p.Data()
	output := OutputColumn(d.Labels)
	n, dim := Columns(d)[output].Levels, len(d.Labels.Inputs)
	cov := make([][]float64, n)
	for a := range cov {
		cov[a] = make([]float64, n)
	}
	x, y := make([]float64, dim), make([]float64, dim)
	for _, member := range p.Members() {
		k := member.Posterior.Model().Kernel
		random := rand.New(rand.NewPCG(1, 0))
		for range 256 {
			here, there := random.IntN(len(d.Y)), random.IntN(len(d.Y))
			for pair := range n * n {
				a, b := pair/n, pair%n
				between := func(first, second int) float64 {
					mat.Row(x, first, d.X)
					mat.Row(y, second, d.X)
					x[output], y[output] = float64(a), float64(b)
					return k.Eval(x, y)
				}
				cov[a][b] += member.Weight * (between(here, here) - between(here, there) + between(there, there) - between(there, here))
			}
		}
	}
	variances := make([]float64, n)
	for a := range cov {
		variances[a] = cov[a][a]
	}
	for a, row := range cov {
		for b := range row {
			row[b] /= math.Sqrt(variances[a]) * math.Sqrt(variances[b])
		}
		row[a] = 1
	}
	return cov
}
