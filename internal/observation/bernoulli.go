package observation

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
)

// bernoulli is a label that is 1 with probability Φ(f), and otherwise 0.
type bernoulli struct{ plain }

// Bernoulli returns the likelihood of yes-or-no outcomes.
func Bernoulli() Likelihood { return bernoulli{} }

func (bernoulli) Name() string                      { return "bernoulli" }
func (b bernoulli) with([]kernels.Param) Likelihood { return b }
func (bernoulli) predictions(b beliefs) Predictions { return labels{b} }

func (bernoulli) checkRow(o outcome, row fault.Row) error {
	if o.y != 0 && o.y != 1 {
		return fault.InRows(fault.ErrData, "the bernoulli likelihood needs labels that are 0 or 1, but y is %v in %v", o.y, row)
	}
	return nil
}

func (bernoulli) checkLevel(y []float64) error {
	if slices.Min(y) == slices.Max(y) {
		return fmt.Errorf("%w: every row has the same label, so there is nothing to tell apart; give rows of both kinds", fault.ErrData)
	}
	return nil
}

// guess is near the site that matches a standard normal cavity.
func (bernoulli) guess(o outcome) normal { return normal{1.8 * (2*o.y - 1), 2.1} }

// match is in closed form (Rasmussen and Williams, equation 3.58).
func (bernoulli) match(o outcome, r *row) float64 {
	c, sign := r.cavities[0], 2*o.y-1
	width := math.Sqrt(1 + c.variance)
	z := sign * c.mean / width
	logMass, hazard := logNormalCDF(z)
	r.sites[0] = siteFromDerivatives(c, sign*hazard/width, hazard*(z+hazard)/(1+c.variance))
	return logMass
}

// siteFromDerivatives returns the site for a likelihood whose ln Z has that slope
// and the curvature −bend, by the cavity's mean.
func siteFromDerivatives(cavity normal, slope, bend float64) site {
	return site{center: cavity.mean + cavity.variance*slope, slope: slope, precision: bend / (1 - cavity.variance*bend)}
}

// labels are the predictions of the Bernoulli likelihood.
type labels struct{ beliefs }

// z returns the probit of the predicted probability at point i.
func (l labels) z(i int) float64 { return l.mean[0][i] / math.Sqrt(1+l.variance[0][i]) }

func (l labels) Moments(i int) (mean, latentVar, observedVar float64) {
	yes, no := normalCDF(l.z(i)), normalCDF(-l.z(i))
	return yes, l.Covariance(i, i, l.variance[0][i]), yes * no
}

func (l labels) Observed(i int) Distribution {
	no, _ := logNormalCDF(-l.z(i))
	yes, _ := logNormalCDF(l.z(i))
	return categorical{no, yes}
}

func (l labels) Latent(i int) Distribution {
	return Normal{Mean: l.mean[0][i], SD: math.Sqrt(l.variance[0][i]), Scale: probit}
}

func (labels) Function(_ int, f []float64) float64 { return normalCDF(f[0]) }

// Covariance is that of Φ(fᵢ) and Φ(fⱼ): a bivariate normal probability less the
// product of its margins, by Sheppard's integral.
func (l labels) Covariance(i, j int, c float64) float64 {
	a, b := l.z(i), l.z(j)
	angle := math.Asin(c / math.Sqrt((1+l.variance[0][i])*(1+l.variance[0][j])))
	var sum float64
	for node, share := range legendre.nodes {
		sin := math.Sin(angle * share)
		sum += legendre.weights[node] * math.Exp(-(a*a+b*b-2*a*b*sin)/(2*(1-sin*sin)))
	}
	return sum * angle / (2 * math.Pi)
}

// legendre is a Gauss–Legendre rule on [0, 1].
var legendre = func() (rule struct{ nodes, weights [24]float64 }) {
	quad.Legendre{}.FixedLocations(rule.nodes[:], rule.weights[:], 0, 1)
	return rule
}()
