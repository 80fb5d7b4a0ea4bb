package scale

import (
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
)

// Probit takes a probability to the latent function of labels.
var Probit Map = probit{}

type probit struct{}

func (probit) Apply(p float64) float64      { return distuv.UnitNormal.Quantile(min(max(p, 0), 1)) }
func (probit) Invert(t float64) float64     { return special.NormalCDF(t) }
func (s probit) LogSlope(p float64) float64 { return -distuv.UnitNormal.LogProb(s.Apply(p)) }
