package likelihood

import (
	"math"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/kernels"
)

// Tobit is Gaussian noise, where some rows are known only to lie beyond a limit.
type Tobit struct{ parameterless }

// Name implements Likelihood.
func (Tobit) Name() string { return "tobit" }

// With implements Likelihood.
func (t Tobit) With([]kernels.Param) Likelihood { return t }

// Predictions are those of the value itself, which no limit hides.
func (Tobit) Predictions(b predictive.Beliefs) predictive.Predictions {
	return predictive.Measurements(b, 0)
}

// Beyond is [Discrete.Match] for a noisy value that is known to lie above 0, if side
// is 1, or below it, if side is −1. The cavity includes the noise.
func (Tobit) Beyond(cavity predictive.Gaussian, side float64) (_ Site, logMass float64) {
	sd := math.Sqrt(cavity.Variance)
	z := side * cavity.Mean / sd
	logMass, hazard := special.LogNormalCDF(z)
	explained := min(hazard*(z+hazard), 1-1e-12) // of the cavity's variance; rounding could reach 1
	return siteFromDerivatives(cavity, side*hazard/sd, explained/cavity.Variance), logMass
}
