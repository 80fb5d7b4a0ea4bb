// Package score measures predictions against observations.
package score

import (
	"context"
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
)

// Level is the probability of the intervals whose coverage is measured.
const Level = 0.95

// Score sums up how well some rows were predicted. optimize.Score documents its fields.
type Score struct {
	Rows                                           int
	RMSE, Coverage, LogDensity                     float64
	Discrete, Labels                               bool
	ErrorRate, ExpectedErrorRate, CalibrationError float64
	Naive                                          string
	NaiveRMSE, NaiveErrorRate                      float64
}

// MarshalJSON writes the fields that apply, with null for a number that is not finite.
func (s Score) MarshalJSON() ([]byte, error) {
	numbers := map[string]float64{"rmse": s.RMSE, "coverage": s.Coverage, "mean_log_density": s.LogDensity}
	object := map[string]any{"rows": s.Rows}
	if s.Labels {
		numbers["error_rate"], numbers["expected_error_rate"], numbers["calibration_error"] = s.ErrorRate, s.ExpectedErrorRate, s.CalibrationError
	}
	switch {
	case s.Naive != "" && s.Labels:
		object["naive_method"], numbers["naive_error_rate"] = s.Naive, s.NaiveErrorRate
	case s.Naive != "":
		object["naive_method"], numbers["naive_rmse"] = s.Naive, s.NaiveRMSE
	}
	for key, v := range numbers {
		if object[key] = v; math.IsNaN(v) || math.IsInf(v, 0) {
			object[key] = nil
		}
	}
	return json.Marshal(object)
}

// Of scores the predictions m of the observations y.
func Of(m *gp.Marginals, y []float64) Score {
	rows := make([]int, len(y))
	for i := range rows {
		rows[i] = i
	}
	return OfRows(m, y, rows)
}

// OfRows is Of for some of the rows.
func OfRows(m *gp.Marginals, all []float64, rows []int) Score {
	y := points.Pick(all, rows)
	if len(y) > 0 && m.Probabilities(0) != nil {
		return ofLabels(m, y, rows)
	}
	center, _ := Center(m)
	for i, row := range rows {
		y[i] = m.Nearest(row, y[i])
	}
	s := Score{Rows: len(y), Discrete: m.Discrete, RMSE: rmse(points.Pick(center, rows), y)}
	covered := Each(len(y), func(i int) float64 {
		if isCovered(m, rows[i], y[i]) {
			return 1
		}
		return 0
	})
	densities := Each(len(y), func(i int) float64 { return m.LogDensity(rows[i], y[i]) })
	for i := range y {
		s.Coverage += covered[i]
		s.LogDensity += densities[i]
	}
	s.Coverage /= float64(len(y))
	s.LogDensity /= float64(len(y))
	return s
}

// isCovered goes by the tails, which cost far less than the interval's ends.
func isCovered(m *gp.Marginals, i int, y float64) bool {
	const tail = (1 - Level) / 2
	above := m.Above(i, y)
	if above > 1-tail {
		return false
	}
	// The interval includes its ends, which have a probability of their own for a count, or on a bound.
	return above >= tail || m.Above(i, math.Nextafter(y, math.Inf(-1))) > tail
}

// Each returns f of 0 to n − 1, computed on all cores: outside the Gaussian case, each takes a quadrature.
func Each(n int, f func(i int) float64) []float64 {
	const block = 4096
	values := make([]float64, n)
	_ = parallel.For(context.Background(), (n+block-1)/block, func(_ context.Context, b int) error { // nothing can fail
		for i := b * block; i < min(n, (b+1)*block); i++ {
			values[i] = f(i)
		}
		return nil
	})
	return values
}

func rmse(predicted, y []float64) float64 {
	return floats.Distance(predicted, y, 2) / math.Sqrt(float64(len(y)))
}
