package sensitivity

import (
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/points"
)

const (
	// mostRows are enough to measure a correlation to about 0.01.
	mostRows = 5000
	// mostLevels is the largest category that gets an indicator for each level.
	mostLevels = 50
)

// Dependence returns the share of each input that the others determine in the
// rows of x: the adjusted R² of a linear regression of its ranks on theirs. A
// category stands in it as indicators. With too few rows to tell, it is 0.
func Dependence(x points.Set, inputs []Input) []float64 {
	shares := make([]float64, len(inputs))
	features, ends := standIns(x, inputs)
	rows, count := features.Dims()
	const spareRows = 10
	if count < 2 || rows < count+spareRows {
		return shares
	}
	var covariance, precision mat.SymDense
	stat.CovarianceMatrix(&covariance, features, nil)
	for j := range count {
		const ridge = 1e-9 // inputs may determine each other exactly
		covariance.SetSym(j, j, covariance.At(j, j)+ridge)
	}
	var factor mat.Cholesky
	if !factor.Factorize(&covariance) || factor.InverseTo(&precision) != nil {
		return shares
	}
	from := 0
	for d, to := range ends {
		var residual mat.Dense // the covariance of the input's stand-ins, given all the others
		if to > from && residual.Inverse(precision.SliceSym(from, to)) == nil {
			left := mat.Trace(&residual) / mat.Trace(covariance.SliceSym(from, to))
			others := count - (to - from)
			shares[d] = max(0, 1-left*float64(rows-1)/float64(rows-1-others))
		}
		from = to
	}
	return shares
}

// standIns returns the ranks and indicators of evenly spread rows, and where the
// columns of each input end.
func standIns(x points.Set, inputs []Input) (features points.Set, ends []int) {
	rows := min(x.Len, mostRows)
	features = points.Set{Len: rows, Stride: rows}
	for d, input := range inputs {
		for _, feature := range input.features() {
			for i := range rows {
				features.Data = append(features.Data, feature(x.At(i*x.Len/rows, d)))
			}
			features.Dim++
		}
		ends = append(ends, features.Dim)
	}
	return features, ends
}

func (in Input) features() (features []func(float64) float64) {
	levels := in.Distinct()
	if len(levels) > 1 && (!in.Category || len(levels) > mostLevels) {
		return append(features, in.rank)
	}
	for _, level := range levels[1:] {
		features = append(features, func(v float64) float64 {
			if v == level {
				return 1
			}
			return 0
		})
	}
	return features
}
