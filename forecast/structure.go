package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// structure is what all models of a series have in common.
type structure struct {
	calendar
	budget
	domain
	// isFinal is false for a pilot, which has Gaussian noise whatever the domain.
	isFinal bool
	horizon int      // in steps
	lessons *lessons // of its collection; may be nil
	history Series   // all the observed rows
	rows    Series   // those that are fitted
	inputs  []input
	seasons []season
	shifts  []float64 // the time of the first row at each new level
}

// vague is the prior variance of a shift or an effect, as a multiple of that of the values.
const vague = 4

// widening is the factor by which variances are raised, since the parameters are taken as known and are not.
// A collection knows more of them, and has measured how far its series' forecasts fall outside their intervals.
func (s structure) widening() float64 {
	const alone, together = 20.0, 6.0 // rows; chosen for the coverage of monthly series
	rows := float64(len(s.rows.Times))
	if s.lessons != nil && s.lessons.Widening > 0 {
		return s.lessons.Widening * (1 + min(1, together/rows))
	}
	return 1 + min(1, alone/rows)
}

// hasRate reports whether the models are of the logarithm of a count's rate.
func (s structure) hasRate() bool { return s.isFinal && s.isCounts() }

// isCensored reports whether the models take a 0 for a value that might have been lower.
func (s structure) isCensored() bool { return s.isFinal && s.domain.isCensored() }

// estimate returns the model with those priors on that scale, with its most probable
// parameters. Unless start is nil, the estimate starts from it.
func (s structure) estimate(ctx context.Context, p priors, scale gp.Transform, start *candidate) (*candidate, error) {
	c := s.newCandidate(p, scale)
	sample, err := s.sample(c.model, s.data())
	if err != nil {
		return nil, err
	}
	if err := c.estimate(ctx, sample, start, s.tolerance*max(1, float64(len(sample.Y))/300)); err != nil {
		return nil, err
	}
	if s.isFinal && s.likelihood == nil {
		err = c.widen(s.widening())
	}
	return c, err
}

// newCandidate returns the model with those priors on that scale, before its parameters are estimated.
func (s structure) newCandidate(p priors, scale gp.Transform) *candidate {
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
			level = normal{math.Log((floats.Sum(s.rows.Values) + 0.5) / float64(len(s.rows.Values))), 1}
		}
		c.growth = s.growth()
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
	own, _ := s.ownPriors()
	c.assemble(p.noise.times(s.unit()/s.step), s.lessons, p == own)
	return c
}

// growth is that of the logarithm of the counts, from the first half of the rows to the second, in a unit of the times.
func (s structure) growth() float64 {
	n := len(s.rows.Values)
	return math.Log((floats.Sum(s.rows.Values[n-n/2:])+1)/(floats.Sum(s.rows.Values[:n/2])+1)) / (s.span() / 2)
}

// effectTerm returns that of input j. Its prior is vague, unless the collection has taught one.
func (s structure) effectTerm(c *candidate, j int) term {
	in := s.inputs[j]
	center, spread := in.moments(s.rows)
	t := term{termID: termID{effectRole, float64(1 + j)}, kernel: kernels.Select([]int{1 + j}, kernels.Linear(center)), center: center}
	t.size.median = vague * c.variance / spread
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

// without returns s less the rows with those indices.
func (s structure) without(rows []int) structure {
	isLeftOut := make([]bool, len(s.rows.Times))
	for _, i := range rows {
		isLeftOut[i] = true
	}
	s.rows = s.rows.rows(slices.DeleteFunc(indices(0, len(isLeftOut)), func(i int) bool { return isLeftOut[i] }))
	first, last := s.rows.Times[0], s.rows.Times[len(s.rows.Times)-1]
	s.shifts = slices.DeleteFunc(slices.Clone(s.shifts), func(t float64) bool { return t <= first || t > last })
	return s
}

func onScale(values []float64, scale gp.Transform) []float64 {
	scaled := make([]float64, len(values))
	for i, v := range values {
		scaled[i] = scale.Apply(v)
	}
	return scaled
}

// varianceOf is never 0, so that a constant series has a model too.
func varianceOf(values []float64) float64 {
	if varies(values) {
		return stat.Variance(values, nil)
	}
	return max(1e-100, 1e-12*values[0]*values[0])
}
