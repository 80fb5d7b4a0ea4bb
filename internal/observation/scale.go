package observation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/vecmath"
)

// Scale is the scale on which y is Gaussian.
type Scale int

// The scales. Plain and Log have the values of the constants of gp.Transform.
const (
	Plain Scale = iota
	Log
	probit // of a probability; no model has it
)

// Scales lists those that a model may have.
var Scales = []Scale{Plain, Log}

// Apply takes a value in the units of y to the scale.
func (s Scale) Apply(y float64) float64 {
	switch s {
	case Log:
		return math.Log(max(y, 0))
	case probit:
		return distuv.UnitNormal.Quantile(min(max(y, 0), 1))
	default:
		return y
	}
}

// Invert is the inverse of Apply.
func (s Scale) Invert(f float64) float64 {
	switch s {
	case Log:
		return math.Exp(f)
	case probit:
		return normalCDF(f)
	default:
		return f
	}
}

// LogSlope returns the logarithm of the derivative of Apply, which turns a log
// density on the scale into one of y.
func (s Scale) LogSlope(y float64) float64 {
	if s == Log {
		return -math.Log(y)
	}
	return 0
}

// targets takes the rows to the scale. Error bars go by the first derivative.
func (s Scale) targets(rows Rows) (latent.Targets, error) {
	t := latent.Targets{X: rows.X, Y: rows.Y, NoiseVar: rows.NoiseVar, NoiseCov: rows.NoiseCov}
	if s == Plain {
		return t, nil
	}
	t.Y = make([]float64, len(rows.Y))
	for i, y := range rows.Y {
		if y <= 0 {
			return t, fault.InRows(fault.ErrData, "the log transform needs y > 0, but y is %v in %v; model y on the plain scale", y, fault.Row(i))
		}
		t.Y[i] = math.Log(y)
	}
	t.NoiseVar, t.NoiseCov = slices.Clone(t.NoiseVar), t.NoiseCov.Clone()
	for i := range t.NoiseVar {
		t.NoiseVar[i] /= rows.Y[i] * rows.Y[i]
	}
	for i := range t.NoiseCov.Rows {
		row := t.NoiseCov.Row(i)
		vecmath.Div(row, row, rows.Y)
		vecmath.Scale(row, row, 1/rows.Y[i])
	}
	return t, nil
}

// logJacobian is the sum of LogSlope over the rows that the targets came from.
func (s Scale) logJacobian(t latent.Targets) float64 {
	if s == Log {
		return -vecmath.Sum(t.Y)
	}
	return 0
}
