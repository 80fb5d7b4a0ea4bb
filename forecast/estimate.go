package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/kernels"
)

// candidate is one model of a series, before or after its parameters are estimated.
type candidate struct {
	model gp.Model
	terms []term
	// variance is that of the values on the model's scale.
	variance float64
	free     []parameter
	// position is where the optimiser stands: the logarithm of a scale that all
	// variances share, and then each parameter's distance from its prior median.
	position []float64
	// logPrior is that of the estimate, less its value at the medians.
	logPrior  float64
	posterior *gp.Posterior
}

// score is the log evidence of all rows plus the log prior.
func (c *candidate) score() float64 { return c.posterior.Evidence().Log + c.logPrior }

// index returns the place of a term among the kernel's summands.
func (c *candidate) index(id termID) int {
	return slices.IndexFunc(c.terms, func(t term) bool { return t.termID == id })
}

// parameter is one that is estimated.
type parameter struct {
	name  parameterID
	index int // in the model's Params
	prior logNormal
	// scaled marks a variance. It is multiplied by the shared scale, and by the next parameter to this power.
	scaled bool
	power  float64
}

type parameterID struct {
	termID
	position int // among the term's parameters; negative among the observation's
}

// newCandidate gives base the sum of the terms as its kernel.
func newCandidate(base gp.Model, terms []term, noise logNormal, variance float64) *candidate {
	c := &candidate{model: base, terms: terms, variance: variance}
	summands, index := make([]kernels.Kernel, len(terms)), 0
	for i, t := range terms {
		summands[i] = kernels.Scale(t.size.median, t.kernel)
		if t.size.spread > 0 {
			c.free = append(c.free, parameter{parameterID{t.termID, 0}, index, t.size, true, t.power})
		}
		for j, prior := range t.shape {
			c.free = append(c.free, parameter{name: parameterID{t.termID, 1 + j}, index: index + 1 + j, prior: prior})
		}
		index += 1 + len(kernels.Params(t.kernel))
	}
	c.model.Kernel = kernels.Sum(summands...)
	for j, p := range c.model.Params()[index:] {
		own := parameter{name: parameterID{position: -1 - j}, index: index + j, prior: logNormal{p.Value, 2}}
		if p.Kind == kernels.Variance {
			own.prior, own.scaled = noise, true
		}
		if !p.Fixed {
			c.free = append(c.free, own)
		}
	}
	c.position = make([]float64, 1+len(c.free))
	return c
}

// startFrom takes over what other has learned of the parameters that they share.
func (c *candidate) startFrom(other *candidate) {
	c.position[0] = other.position[0]
	for i, p := range c.free {
		if j := slices.IndexFunc(other.free, func(q parameter) bool { return q.name == p.name }); j >= 0 {
			c.position[1+i] = other.position[1+j] + math.Log(other.free[j].prior.median/p.prior.median)
		}
	}
}

// leastNoise, as a share of the variance, keeps exact data within reach of every solver.
const leastNoise = 1e-8

// values returns those of all the model's parameters, at its position.
func (c *candidate) values() (values []float64) {
	for _, p := range c.model.Params() {
		values = append(values, p.Value)
	}
	c.setValues(values, c.position)
	return values
}

// widen multiplies the variances by a factor, which leaves the predictive mean where it is.
func (c *candidate) widen(factor float64) (err error) {
	c.position[0] += math.Log(factor)
	c.model, err = c.model.WithParams(c.values())
	return err
}

// setValues writes the free parameters at a position among the model's values.
func (c *candidate) setValues(values, position []float64) {
	for i, p := range slices.Backward(c.free) {
		v := p.prior.median * math.Exp(position[1+i])
		if p.scaled {
			v *= c.variance * math.Exp(position[0])
		}
		if p.power != 0 {
			v *= math.Pow(values[p.index+1], p.power)
		}
		values[p.index] = v + c.floor(p)
	}
}

func (c *candidate) floor(p parameter) float64 {
	if p.scaled && p.name.position < 0 {
		return leastNoise * c.variance
	}
	return 0
}

// logPosterior adds the prior to the evidence, and takes its gradient to the position.
func (c *candidate) logPosterior(position, values []float64, logEvidence float64, byValue []float64) (float64, []float64) {
	const scaleSpread = 10 // so wide that it only settles a series with nothing to fit
	total, gradient := logEvidence, make([]float64, len(position))
	addPrior := func(i int, spread float64) {
		total -= position[i] * position[i] / spread / spread / 2
		gradient[i] -= position[i] / spread / spread
	}
	addPrior(0, scaleSpread)
	for i, p := range c.free {
		addPrior(1+i, p.prior.spread)
		byLog := byValue[p.index] * (values[p.index] - c.floor(p))
		gradient[1+i] += byLog
		if p.scaled {
			gradient[0] += byLog
		}
		if p.power != 0 {
			gradient[2+i] += p.power * byLog
		}
	}
	return total, gradient
}

// estimate moves the parameters to their most probable values given d.
func (c *candidate) estimate(ctx context.Context, d gp.Data, tolerance float64) error {
	const mostSteps, farthest = 60, 25
	const fewRows = 130 // up to here a dense gradient is the quicker
	values := c.values()
	model, err := c.model.WithParams(values)
	if err != nil {
		return err
	}
	if len(d.Y) <= fewRows {
		model.Solver = gp.Dense{}
	}
	evaluator, err := model.Evaluator(ctx, d)
	if err != nil {
		return err
	}
	if c.position[0] == 0 {
		evidence, err := evaluator.Evidence(ctx, values)
		if err != nil {
			return err
		}
		c.position[0] = math.Log(leastNoise + evidence.ChiSquare/float64(evidence.Freedom))
	}
	evaluator = evaluator.Warm()
	// In these units the posterior is about equally wide in every direction, which saves steps.
	units := []float64{math.Sqrt(2 / float64(len(d.Y)))}
	for _, p := range c.free {
		units = append(units, min(p.prior.spread, 10*units[0])/2)
	}
	objective := func(ctx context.Context, x []float64) (float64, []float64, error) {
		position := floats.MulTo(make([]float64, len(x)), x, units)
		c.setValues(values, position)
		evidence, byValue, err := evaluator.Gradient(ctx, values)
		if err != nil {
			return 0, nil, err
		}
		total, gradient := c.logPosterior(position, values, evidence.Log, byValue)
		floats.Mul(gradient, units)
		floats.Scale(-1, gradient)
		return -total, gradient, nil
	}
	low, high := make([]float64, len(units)), make([]float64, len(units))
	for i, unit := range units {
		low[i], high[i] = -farthest/unit, farthest/unit
	}
	descent, err := lbfgs.Start(ctx, objective, floats.DivTo(make([]float64, len(units)), c.position, units), low, high)
	if err != nil {
		return err
	}
	if _, err := descent.Run(ctx, tolerance, mostSteps); err != nil {
		return err
	}
	floats.MulTo(c.position, descent.X, units)
	c.setValues(values, c.position)
	c.logPrior, _ = c.logPosterior(c.position, values, 0, make([]float64, len(values)))
	c.model, err = c.model.WithParams(values)
	return err
}

// isLinear reports whether the model's scale is that of the values. Otherwise it is their logarithm.
func (c *candidate) isLinear() bool { return c.model.Traits().Linear }
