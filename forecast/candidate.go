package forecast

import (
	"context"
	"fmt"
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
	// hasRate says that the model's scale is the logarithm of a count's rate.
	hasRate        bool
	likelihoodName string
	// variance is that of the values on that scale, and relative their [relativeSlope].
	variance, relative float64
	// surprises are the sizes of the errors of its past forecasts, in standard deviations.
	surprises []float64
	// names and beliefs have an entry for each of the model's parameters.
	names   []parameterID
	beliefs []optimize.Belief
	// logEvidence is that of the rows of the estimate, and logPrior is less its value at the medians.
	logEvidence, logPrior float64
	posterior             *gp.Posterior // nil until it is conditioned
}

// parameterID tells a parameter from the others, in every model of a series.
type parameterID struct {
	termID
	position int // among the term's parameters
}

func (c *candidate) score() float64 { return c.logEvidence + c.logPrior }

func (c *candidate) condition(ctx context.Context, d gp.Data) (err error) {
	c.posterior, err = c.model.Condition(ctx, d)
	return err
}

// priorName is that under which a collection keeps the prior of parameter i.
func (c *candidate) priorName(i int) string {
	id := c.names[i]
	return fmt.Sprint(c.likelihoodName, " ", id.role, id.key, id.position)
}

// index returns the place of a term among the kernel's summands.
func (c *candidate) index(id termID) int {
	return slices.IndexFunc(c.terms, func(t term) bool { return t.termID == id })
}

// leastNoise, as a share of the variance, keeps exact data within reach of every solver.
const leastNoise = 1e-8

// assemble gives the model the sum of the terms as its kernel, its noise, and a prior for each parameter.
// The collection has studied one kind of model. What it learned of the trend does not carry over to the others.
func (c *candidate) assemble(noise logNormal, l *lessons, isStudied bool) {
	terms, variance := c.terms, c.variance
	add := func(id termID, position int, b optimize.Belief) {
		c.names = append(c.names, parameterID{id, position})
		if l != nil && b.Spread > 0 && (isStudied || id.role.isSeasonal()) {
			b.Median *= math.Exp(l.Offsets[c.priorName(len(c.beliefs))])
		}
		c.beliefs = append(c.beliefs, b)
	}
	summands := make([]kernels.Kernel, len(terms))
	for i, t := range terms {
		summands[i] = kernels.Scale(t.size.median, t.kernel)
		size := optimize.Belief{Median: t.size.median}
		if t.size.spread > 0 {
			size = optimize.Belief{Median: t.size.median * variance, Spread: t.size.spread, Scaled: !c.hasRate, Power: t.power}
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
	if !c.hasRate {
		least := leastNoise * variance
		if l != nil { // the priors of its effects are shares of the level, however little the values vary
			least = max(least, 1e-12*c.relative*c.relative)
		}
		c.model.Noise = gp.BoundedNoise(max(variance, 2*least), least, 0)
	}
	for j, p := range c.model.Params()[len(c.names):] {
		belief := optimize.Belief{Median: p.Value, Spread: 2}
		if c.hasRate {
			belief.Spread = countShapeSpread
			if l != nil {
				belief.Spread = learnedShapeSpread
			}
		}
		if p.Kind == kernels.Variance {
			belief = optimize.Belief{Median: noise.median * variance, Spread: noise.spread, Scaled: true}
		}
		add(termID{role: noiseRole}, j, belief)
	}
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
	return math.Exp(sum / max(weights, math.SmallestNonzeroFloat64))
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
	if other != nil && other.hasRate != c.hasRate {
		other = nil
	}
	model, err := c.model.WithParams(c.start(other))
	if err != nil {
		return err
	}
	peak, err := optimize.Mode(ctx, model, d, c.beliefs, &optimize.ModeSettings{Tolerance: tolerance, Rescale: other == nil && !c.hasRate})
	if err != nil {
		return err
	}
	c.model, c.logEvidence, c.logPrior = peak.Model, peak.LogEvidence, peak.LogPrior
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

// isLinear reports whether the model's scale is that of the values.
func (c *candidate) isLinear() bool { return !c.hasRate && c.model.Transform == gp.NoTransform }

// valueScale is that of the model's function.
func (c *candidate) valueScale() gp.Transform {
	if c.hasRate {
		return gp.LogTransform
	}
	return c.model.Transform
}
