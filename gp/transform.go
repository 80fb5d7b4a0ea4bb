package gp

import (
	"fmt"
	"math"
)

// Transform is the scale on which the targets are modelled.
type Transform int

const (
	// NoTransform models y itself.
	NoTransform Transform = iota
	// LogTransform models ln y, for positive data whose spread grows with its
	// level. Predictions come back in the units of y, and their intervals stay
	// positive; the latent function is the mean of an observation,
	// exp(f + noise/2). Known error bars stay in the units of y, and are carried
	// to the log scale as variance/y².
	//
	// The evidence is a density of y, so it compares with that of a plain model
	// with the same trend. It includes the Jacobian, −Σ ln y, and gives each
	// weight of a trend the flat density that it would have on the plain scale
	// at the geometric mean of y (Box and Cox, 1964). The comparison is then the
	// same in any units.
	LogTransform
)

// String returns "none" or "log".
func (t Transform) String() string {
	if t == LogTransform {
		return "log"
	}
	return "none"
}

// logarithms returns ln y.
func logarithms(y []float64) ([]float64, error) {
	logs := make([]float64, len(y))
	for i, v := range y {
		if v <= 0 {
			return nil, fmt.Errorf("%w: the log transform needs y > 0, but y is %v in row %d (counted from 0); model y on the plain scale",
				ErrData, v, i)
		}
		logs[i] = math.Log(v)
	}
	return logs, nil
}
