package levels

import (
	"math"

	"example.com/covary/gp"
)

// Correlations returns how the outputs of p move together: the prior correlation
// of their functions at one place, without the noise. The covariances are averaged
// over up to 256 of the rows, and over the members of a mixture.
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
		for row := 0; row < len(d.Y); row += 1 + len(d.Y)/256 {
			for j := range x {
				x[j], y[j] = d.X.At(row, j), d.X.At(row, j)
			}
			for pair := range n * n {
				a, b := pair/n, pair%n
				x[output], y[output] = float64(a), float64(b)
				cov[a][b] += member.Weight * k.Eval(x, y)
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
