package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
)

// classIntegral is the probability of one class, which is that its noisy value is the highest.
// Given that value u, it is the product over the others of
// Φ((u − meanₖ)/√(1 + varianceₖ)), so one integral over u remains.
type classIntegral struct {
	class  int
	values []predictive.Gaussian
	scales []float64 // the reciprocal of each noisy value's standard deviation
	// At the last u: the log integrand's slope, and its curvature negated, by each mean.
	slopes, bends []float64
	mass          float64 // the sum of the weights
	rough         bool
}

func newClassIntegral(class int, values []predictive.Gaussian) *classIntegral {
	n := len(values)
	room := make([]float64, 3*n)
	c := &classIntegral{class: class, values: values, scales: room[:n], slopes: room[n : 2*n], bends: room[2*n:]}
	for k, v := range values {
		c.scales[k] = 1 / math.Sqrt(1+v.Variance)
	}
	return c
}

// at returns the log integrand at u, less a constant.
func (c *classIntegral) at(u float64) (logValue float64) {
	for k, v := range c.values {
		scale := c.scales[k]
		z := (u - v.Mean) * scale
		if k == c.class {
			logValue -= z * z / 2
			c.slopes[k], c.bends[k] = z*scale, scale*scale
			continue
		}
		logCDF, hazard := special.QuickLogNormalCDF(z)
		logValue += logCDF
		c.slopes[k], c.bends[k] = -hazard*scale, hazard*(z+hazard)*scale*scale
	}
	return logValue
}

// integrate returns the logarithm of the chance, by the trapezoid rule outward
// from the mode. It calls visit, unless that is nil, at each node.
func (c *classIntegral) integrate(visit func(weight float64)) float64 {
	mode := c.values[c.class].Mean
	for range 50 { // Newton's method: raising u is lowering all the means
		c.at(mode)
		move := -floats.Sum(c.slopes) / floats.Sum(c.bends)
		mode += move
		if math.Abs(move) < 0.1 {
			break
		}
	}
	peak := c.at(mode)
	step, negligible := min(0.7/math.Sqrt(floats.Sum(c.bends)), 0.6/slices.Max(c.scales)), special.Negligible
	if c.rough {
		step, negligible = step*roughStride, roughNegligible
	}
	special.Outward(func(node int) bool {
		weight := math.Exp(c.at(mode+float64(node)*step) - peak)
		c.mass += weight
		if visit != nil {
			visit(weight)
		}
		return weight > negligible
	})
	return peak + math.Log(c.mass*step*c.scales[c.class]/math.Sqrt(2*math.Pi))
}
