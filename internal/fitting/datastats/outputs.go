package datastats

import (
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fitting/levels"
)

// OutputVariances returns the variance of the residuals of each of several
// outputs, or nil if there is one. An output that does not vary gets the smallest
// of the others'.
func (s *Summary) OutputVariances() []float64 {
	column := levels.OutputColumn(s.Data.Labels)
	if column < 0 {
		return nil
	}
	count := levels.Columns(s.Data)[column].Levels
	variances, rows := make([]float64, count), make([]float64, count)
	for i, code := range s.X.Column(column) {
		if code >= 0 && code < float64(count) {
			variances[int(code)] += s.Residual[i] * s.Residual[i]
			rows[int(code)]++
		}
	}
	rounding, least := 1e-26*s.Variance, s.Variance
	for k := range variances {
		variances[k] /= max(1, rows[k])
		if variances[k] > rounding {
			least = min(least, variances[k])
		}
	}
	for k := range variances {
		variances[k] = max(variances[k], least)
	}
	return variances
}

// OutputSizes returns those variances as multiples of the variance of all rows.
func (s *Summary) OutputSizes() []float64 {
	sizes := s.OutputVariances()
	floats.Scale(1/s.Variance, sizes)
	return sizes
}
