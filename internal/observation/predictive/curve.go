package predictive

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/scale"
)

// reach is how many standard deviations of a Gaussian are integrated over: all but 10⁻¹⁷ of it.
const reach = 8.5

// curve takes a value t on a scale back to the units of y, and holds it within bounds.
type curve struct {
	scale  scale.Scale
	bounds Bounds
}

func (c curve) at(t float64) float64 { return c.bounds.Clamp(c.scale.Invert(t)) }

// span returns the z between which the curve at mean + sd·z is to be integrated.
func (c curve) span(mean, sd float64) (low, high float64) {
	const farthest, stride = 38, 4 // the normal density underflows beyond the farthest
	center := c.at(mean)
	// The curve is flat from where it is within rounding of a bound.
	flat := func(bound float64) float64 {
		if !math.IsInf(bound, 0) {
			bound = math.Nextafter(bound+1e-16*(center-bound), c.bounds.Low+c.bounds.High-bound)
		}
		return Bounds{-farthest, farthest}.Clamp((c.scale.Apply(bound) - mean) / sd)
	}
	within := Bounds{flat(c.bounds.Low), flat(c.bounds.High)}
	integrand := func(z float64) float64 {
		change := c.at(mean+sd*z) - center
		return change * change * math.Exp(-z*z/2)
	}
	end := func(side float64) float64 { // a steep curve moves the variance into the tail
		z := side * reach
		for z == within.Clamp(z) && integrand(z) > 1e-8*integrand(z-side*stride) {
			z += side * stride
		}
		return within.Clamp(z)
	}
	return end(-1), end(1)
}

// expand returns the mean and variance of the curve at t = mean + sd·z, for a standard
// normal z. It stores in series[k] the curve's coefficient of the orthonormal
// Hermite polynomial of degree k + 1 in z.
//
// Gauss–Legendre panels cover the part where the curve is smooth. Beyond it the curve
// is flat, and the integrals have closed forms.
func (c curve) expand(mean, sd float64, series []float64) Gaussian {
	clear(series)
	center := c.at(mean)
	if sd == 0 {
		return Gaussian{Mean: center}
	}
	const panels = 3
	low, high := c.span(mean, sd)
	width := (high - low) / panels
	var sum, squares float64
	for panel := 0.0; panel < panels && width > 0; panel++ {
		for node, share := range &special.Legendre.Nodes {
			z := low + (panel+share)*width
			change := c.at(mean+sd*z) - center
			term := change * special.Legendre.Weights[node] * width * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
			sum, squares = sum+term, squares+term*change
			before, hermite := 0.0, 1.0
			for k := range series {
				before, hermite = hermite, (z*hermite-roots[k]*before)*inverseRoots[k+1]
				series[k] += term * hermite
			}
		}
	}
	for _, tail := range [2]struct{ z, side float64 }{{low, -1}, {high, 1}} {
		change, mass := c.at(mean+sd*tail.z)-center, special.NormalCDF(-tail.side*tail.z)
		sum, squares = sum+mass*change, squares+mass*change*change
		before, hermite, term := 0.0, 1.0, tail.side*change*distuv.UnitNormal.Prob(tail.z)
		for k := range series {
			series[k] += term * hermite * inverseRoots[k+1]
			before, hermite = hermite, (tail.z*hermite-roots[k]*before)*inverseRoots[k+1]
		}
	}
	return Gaussian{c.bounds.Clamp(center + sum), max(squares-sum*sum, 0)}
}

// terms is the length of a curve's Hermite series. At a bound, which is the worst case,
// the terms beyond it hold 0.3% of the variance.
const terms = 16

// roots and inverseRoots are √k and its reciprocal, for the polynomials' recurrence.
var roots, inverseRoots = func() (roots, inverses [terms + 1]float64) {
	for k := range roots {
		roots[k] = math.Sqrt(float64(k))
		inverses[k] = 1 / roots[k]
	}
	return roots, inverses
}()
