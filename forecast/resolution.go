package forecast

import (
	"math"
	"slices"
)

// resolution is the step to which values were rounded, as the number of steps in 1. The zero value leaves them as they are.
type resolution float64

// resolution returns the power of ten to which the values were rounded, if that is coarse beside what the pilot
// leaves unexplained. A value to come is then one of a few, and so is each of its quantiles.
func (p *pilot) resolution() resolution {
	const fewestDistinct = 10 // so many do not all end in 0 by chance
	values := slices.Compact(slices.Sorted(slices.Values(p.history.Values)))
	if len(values) < fewestDistinct || p.likelihood != nil {
		return 0
	}
	scale, usual := p.best().model.Transform, median(p.rows.Values)
	unexplained := scale.Invert(scale.Apply(usual)+1/math.Sqrt(median(p.residuals.precision))) - usual
	span := values[len(values)-1] - values[0]
	values = append(values, p.bounds.Low, p.bounds.High) // rounding must not cross them
	for exponent := int(math.Log10(span)); math.Pow10(exponent) > max(unexplained, 1e-6*span); exponent-- {
		r := resolution(math.Pow10(-exponent))
		isBetween := func(v float64) bool { return math.Abs(r.round(v)-v) > 1e-9*span }
		if !slices.ContainsFunc(values, isBetween) {
			return r
		}
	}
	return 0
}

func (r resolution) round(v float64) float64 {
	switch steps := math.Round(v * float64(r)); {
	case r == 0:
		return v
	case steps == 0: // and not −0
		return 0
	case r < 1: // a whole number is exact, and its inverse is not
		return steps * math.Round(1/float64(r))
	default:
		return steps / float64(r)
	}
}

// Quantile is [gp.Marginals.Quantile], rounded like the series' own values if those are coarse.
func (f *Forecast) Quantile(i int, probability float64) float64 {
	return f.resolution.round(f.Marginals.Quantile(i, probability))
}

// Quantiles is [Forecast.Quantile] for several probabilities.
func (f *Forecast) Quantiles(i int, probabilities []float64) []float64 {
	values := f.Marginals.Quantiles(i, probabilities)
	for j, v := range values {
		values[j] = f.resolution.round(v)
	}
	return values
}

// Interval is [gp.Marginals.Interval], with its ends rounded as by [Forecast.Quantile].
func (f *Forecast) Interval(i int, level float64) (lower, upper float64) {
	lower, upper = f.Marginals.Interval(i, level)
	return f.resolution.round(lower), f.resolution.round(upper)
}
