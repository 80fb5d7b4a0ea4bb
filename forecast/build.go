package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// newCandidate returns the model with those priors on that scale, before its parameters are estimated.
func (s structure) newCandidate(p priors, scale gp.Transform) *candidate {
	own, _ := s.ownPriors()
	isStudied := p == own
	if s.hasRate() { // the level of large counts wanders less, as a share of itself
		const small = 5
		p.walk = p.walk.times(min(1, small/stat.Mean(s.rows.Values, nil)))
	}
	c := &candidate{model: gp.Model{Solver: gp.StateSpace{}}, hasRate: s.hasRate(), terms: p.terms(s.calendar, s.seasons)}
	if s.isFinal {
		c.model.Likelihood = s.likelihood
	}
	c.likelihoodName = c.model.Traits().Likelihood
	var intercept float64
	if c.hasRate {
		// A flat prior would let the rate of a series of zeros fall without end.
		level, known := s.lessons.effect(levelEffect)
		if !known {
			// With the walk's, the variance is about 1, so the rate's prior mean is that of the values.
			const variance = 0.5
			level = normal{math.Log((floats.Sum(s.rows.Values)+0.5)/float64(len(s.rows.Values))) - variance, variance}
		}
		c.variance, c.relative, intercept = 1, 1, level.Mean
		c.terms = append(c.terms, term{termID: termID{role: levelRole}, kernel: kernels.Constant(1), size: logNormal{median: level.Variance}, slope: level.Mean})
	} else {
		c.model.Transform, c.model.Trend = scale, gp.ConstantTrend()
		c.variance, c.relative = varianceOf(onScale(s.rows.Values, scale)), relativeSlope(scale, stat.Mean(s.rows.Values, nil))
	}
	for _, t := range s.shifts {
		row, _ := slices.BinarySearch(s.rows.Times, t)
		gap := t - s.rows.Times[row-1]
		step, _ := kernels.Fix(kernels.After(t-gap/2, gap/40)) // with no names, it cannot fail
		c.terms = append(c.terms, term{termID: termID{shiftRole, t}, kernel: step, size: logNormal{median: vague * c.variance}})
	}
	for i := 0; len(s.inputs) > 0 && i < len(c.terms); i++ {
		c.terms[i].kernel = kernels.Select([]int{0}, c.terms[i].kernel)
	}
	slopes := make([]float64, 1+len(s.inputs))
	for j := range s.inputs {
		t := s.effectTerm(c, j)
		c.terms, slopes[1+j] = append(c.terms, t), t.slope
		intercept -= t.slope * t.center
	}
	if c.hasRate || slices.ContainsFunc(slopes, func(v float64) bool { return v != 0 }) {
		c.model.Mean = gp.LinearMean(intercept, slopes...)
	}
	c.assemble(p.noise.times(s.unit()/s.step), s.lessons, isStudied)
	return c
}

// isDying reports whether the counts fall from each third of the rows to the next, at the end by over half.
func isDying(y []float64) bool {
	const enough = 10
	third := len(y) / 3
	early, middle, late := floats.Sum(y[:third]), floats.Sum(y[third:2*third]), floats.Sum(y[len(y)-third:])
	return middle >= enough && middle < early && 2*late < middle
}

// effectTerm returns that of input j. Its prior is vague, unless the collection has taught one.
func (s structure) effectTerm(c *candidate, j int) term {
	in := s.inputs[j]
	center, spread := in.moments(s.rows)
	t := term{termID: termID{effectRole, float64(1 + j)}, kernel: kernels.Select([]int{1 + j}, kernels.Linear(center)), center: center}
	t.size.median = vague * c.variance / spread
	if c.hasRate { // under a vaguer prior, the mean of a rate would come from its far tail
		t.size.median = 1 / spread
	}
	if prior, known := s.lessons.effect(in.name); known && c.relative > 0 {
		t.slope, t.size.median = prior.Mean*c.relative, prior.Variance*c.relative*c.relative
	}
	if in.kind == closedInput { // so far down that every scale, and the bound at 0, give exactly 0
		t.slope = -800 * max(1, math.Sqrt(c.variance), math.Abs(c.relative))
	}
	return t
}

// relativeSlope is what a value gains on a scale, for each share by which it grows. It is 0 if the value is not positive.
func relativeSlope(scale gp.Transform, value float64) float64 {
	const share = 1e-6
	if !(value > 0) {
		return 0
	}
	return (scale.Apply(value) - scale.Apply(value*(1-share))) / share
}
