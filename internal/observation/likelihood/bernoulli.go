package likelihood

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/kernels"
)

// bernoulli is a label that is 1 with probability Φ(f), and otherwise 0.
type bernoulli struct{ parameterless }

// Bernoulli returns the likelihood of yes-or-no outcomes.
func Bernoulli() Likelihood { return bernoulli{} }

func (bernoulli) Name() string                                            { return "bernoulli" }
func (b bernoulli) With([]kernels.Param) Likelihood                       { return b }
func (bernoulli) Predictions(b predictive.Beliefs) predictive.Predictions { return labels{b} }

func (bernoulli) CheckRow(o Outcome, row fault.Row) error {
	if o.Y != 0 && o.Y != 1 {
		return fault.InRows(fault.ErrData, "the bernoulli likelihood needs labels that are 0 or 1, but y is %v in %v", o.Y, row)
	}
	return nil
}

func (bernoulli) CheckLevel(y []float64) error {
	if slices.Min(y) == slices.Max(y) {
		return fmt.Errorf("%w: every row has the same label, so there is nothing to tell apart; give rows of both kinds", fault.ErrData)
	}
	return nil
}

// Guess is near the site that matches a standard normal cavity.
func (bernoulli) Guess(o Outcome) predictive.Gaussian {
	return predictive.Gaussian{Mean: 1.8 * (2*o.Y - 1), Variance: 2.1}
}

// Match is in closed form (Rasmussen and Williams, equation 3.58).
func (bernoulli) Match(o Outcome, r *Row) float64 {
	c, sign := r.Cavities[0], 2*o.Y-1
	width := math.Sqrt(1 + c.Variance)
	z := sign * c.Mean / width
	logMass, hazard := special.LogNormalCDF(z)
	r.Sites[0] = siteFromDerivatives(c, sign*hazard/width, hazard*(z+hazard)/(1+c.Variance))
	return logMass
}
