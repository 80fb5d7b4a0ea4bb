package forecast

import (
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// candidate is one model of a series, before or after its parameters are estimated.
type candidate struct {
	model gp.Model
	terms []term
	// variance is that of the values on the model's scale.
	variance float64
	// names and beliefs have an entry for each of the model's parameters.
	names   []parameterID
	beliefs []optimize.Belief
	// logPrior is that of the estimate, less its value at the medians.
	logPrior  float64
	posterior *gp.Posterior
}

// parameterID tells a parameter from the others, in every model of a series.
type parameterID struct {
	termID
	position int // among the term's parameters
}

// score is the log evidence of all rows plus the log prior.
func (c *candidate) score() float64 { return c.posterior.Evidence().Log + c.logPrior }

// index returns the place of a term among the kernel's summands.
func (c *candidate) index(id termID) int {
	return slices.IndexFunc(c.terms, func(t term) bool { return t.termID == id })
}

// leastNoise, as a share of the variance, keeps exact data within reach of every solver.
const leastNoise = 1e-8

// newCandidate gives base the sum of the terms as its kernel.
func newCandidate(base gp.Model, terms []term, noise logNormal, variance float64) *candidate {
	c := &candidate{model: base, terms: terms, variance: variance}
	add := func(id termID, position int, b optimize.Belief) {
		c.names, c.beliefs = append(c.names, parameterID{id, position}), append(c.beliefs, b)
	}
	summands := make([]kernels.Kernel, len(terms))
	for i, t := range terms {
		summands[i] = kernels.Scale(t.size.median, t.kernel)
		size := optimize.Belief{Median: t.size.median}
		if t.size.spread > 0 {
			size = optimize.Belief{Median: t.size.median * variance, Spread: t.size.spread, Scaled: true, Power: t.power}
		}
		add(t.termID, 0, size)
		for j, p := range kernels.Params(t.kernel) {
			prior := logNormal{median: p.Value}
			if j < len(t.shape) {
				prior = t.shape[j]
			}
			add(t.termID, 1+j, optimize.Belief{Median: prior.median, Spread: prior.spread})
		}
	}
	c.model.Kernel = kernels.Sum(summands...)
	if base.Noise != nil {
		c.model.Noise = gp.BoundedNoise(variance, leastNoise*variance, 0)
	}
	for j, p := range c.model.Params()[len(c.names):] {
		belief := optimize.Belief{Median: p.Value, Spread: 2}
		if p.Kind == kernels.Variance {
			belief = optimize.Belief{Median: noise.median * variance, Spread: noise.spread, Scaled: true}
		}
		add(termID{role: noiseRole}, j, belief)
	}
	return c
}

// start returns the values from which the estimate starts. Unless other is nil, they are what it
// has learned of the parameters that the two share. The rest are at their medians.
func (c *candidate) start(other *candidate) []float64 {
	var known []kernels.Param
	scale := 1.0
	if other != nil {
		known = other.model.Params()
		scale = other.scale(known)
	}
	params, values := c.model.Params(), make([]float64, len(c.beliefs))
	for i, b := range slices.Backward(c.beliefs) { // a median may depend on the next value
		values[i] = b.Median
		if b.Power != 0 {
			values[i] *= math.Pow(values[i+1], b.Power)
		}
		if b.Scaled {
			values[i] *= scale
		}
		if other != nil && b.Spread > 0 {
			if j := slices.Index(other.names, c.names[i]); j >= 0 && b.Scaled {
				values[i] = known[j].Value * c.variance / other.variance
			} else if j >= 0 {
				values[i] = known[j].Value
			}
		}
		values[i] = max(values[i], 1.01*params[i].Min)
	}
	return values
}

// scale is the factor by which the variances, all together, exceed their medians.
func (c *candidate) scale(params []kernels.Param) float64 {
	var sum, weights float64
	for i, b := range c.beliefs {
		if b.Scaled {
			weight := 1 / (b.Spread * b.Spread)
			sum, weights = sum+weight*c.distance(params, i), weights+weight
		}
	}
	return math.Exp(sum / weights)
}

// distance is the logarithm of parameter i over its median.
func (c *candidate) distance(params []kernels.Param, i int) float64 {
	b := c.beliefs[i]
	if b.Power != 0 {
		b.Median *= math.Pow(params[i+1].Value, b.Power)
	}
	return math.Log(params[i].Value / b.Median)
}

// estimate moves the parameters to their most probable values given d, starting from those of other.
func (c *candidate) estimate(ctx context.Context, d gp.Data, other *candidate, tolerance float64) error {
	const fewRows = 130 // up to here a dense gradient is the quicker
	model, err := c.model.WithParams(c.start(other))
	if err != nil {
		return err
	}
	if len(d.Y) <= fewRows {
		model.Solver = gp.Dense{}
	}
	peak, err := optimize.Mode(ctx, model, d, c.beliefs, &optimize.ModeSettings{Tolerance: tolerance, Rescale: other == nil})
	if err != nil {
		return err
	}
	peak.Model.Solver = c.model.Solver
	c.model, c.logPrior = peak.Model, peak.LogPrior
	return nil
}

// widen multiplies the variances by a factor, which leaves the predictive mean where it is.
func (c *candidate) widen(factor float64) (err error) {
	var values []float64
	for i, p := range c.model.Params() {
		if c.beliefs[i].Scaled {
			p.Value *= factor
		}
		values = append(values, p.Value)
	}
	c.model, err = c.model.WithParams(values)
	return err
}

// isLinear reports whether the model's scale is that of the values. Otherwise it is their logarithm.
func (c *candidate) isLinear() bool { return c.model.Traits().Linear }
