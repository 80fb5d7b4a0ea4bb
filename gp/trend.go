package gp

import "example.com/covary/kernels/basis"

// Trend is a set of functions whose weights have a flat prior and are
// integrated out (universal kriging). Predictions include the uncertainty of
// the weights, and fall back to the trend far from the data. The rows must
// determine the weights, so a model with a trend has no prior to show.
type Trend = basis.Basis

// ConstantTrend returns the trend of an unknown level. With it, shifting y
// shifts the predictions and changes nothing else.
func ConstantTrend() Trend { return basis.Polynomial(0) }

// LinearTrend returns the trend of an unknown level and a slope for each input.
func LinearTrend() Trend { return basis.Polynomial(1) }
