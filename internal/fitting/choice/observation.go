package choice

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/target"
	"example.com/covary/internal/numeric/digits"
)

// takeBinaryForLabels needs no trial: no other likelihood keeps a probability between 0 and 1.
func (c *chooser) takeBinaryForLabels(d gp.Data) {
	measured := c.Model.Noise != nil || c.Model.Transform != gp.NoTransform || len(d.NoiseVar) > 0 || d.NoiseCov != nil || d.HasCensored()
	if c.OpenLikelihood && c.Model.Likelihood == nil && !measured && len(d.Y) > 0 && target.Of(d.Y).Binary() {
		c.Model.Likelihood = gp.Bernoulli()
		c.explain(Likelihood, "labels, as every value is 0 or 1; %v takes them for measurements", fault.Use("Likelihood", "gaussian"))
	}
}

// possible returns the bounds that y may have.
func (c *chooser) possible() gp.Bounds {
	if !c.OpenBounds {
		return c.Request.Bounds
	}
	return c.values.Possible(c.Request.Bounds)
}

// chooseScale returns the plain trial's kernel on each scale, the one to take first. Counts come alone, if they win.
func (c *chooser) chooseScale(ctx context.Context, plain *trial) []*trial {
	var drafts []draft
	for _, scale := range c.values.Scales(c.possible()) {
		if c.OpenScale {
			drafts = append(drafts, plain.observing(plain.sample.Data, func(m *gp.Model) { m.Transform = scale }))
		}
	}
	ranked := byLoss(append(fitAll(ctx, plain.sample, mostSteps, drafts...), plain))
	c.forget(Scale)
	if counts := c.tryCounts(ctx, ranked[0]); counts != nil {
		return []*trial{counts}
	}
	if ranked[0].loss() > plain.loss()-margin {
		return []*trial{plain}
	}
	if ranked[0] != plain {
		c.explain(Scale, "%s, which beat the plain scale: %s", scaleName(ranked[0].model.Transform), versus(average{ranked[0]}, plain))
	}
	return ranked
}

const logScale = "the log scale"

func scaleName(t gp.Transform) string {
	name := t.String()
	switch {
	case t == gp.NoTransform:
		return "the plain scale"
	case strings.HasPrefix(name, "logit"):
		return "the logit scale"
	case strings.Contains(name, "power=0.5"):
		return "the square-root scale"
	case strings.Contains(name, "power=0.25"):
		return "the fourth-root scale"
	}
	return logScale
}

// versus puts the leave-one-out scores of two models side by side.
func versus(winner average, loser *trial) string {
	var gain float64
	for _, t := range winner {
		gain += (stat.Mean(t.logDensity, nil) - stat.Mean(loser.logDensity, nil)) / float64(len(winner))
	}
	if loser.errors == nil || winner[0].errors == nil {
		return fmt.Sprintf("held-out log probability %+.2f a row", gain)
	}
	return fmt.Sprintf("held-out RMSE %s against %s, and log density %+.2f a row", digits.Text(winner.rmse(), 3), digits.Text(average{loser}.rmse(), 3), gain)
}

// tryCounts returns a trial under Poisson's or the negative binomial likelihood, or nil if
// y holds no counts, or the Gaussian trial gives the whole numbers clearly more probability.
func (c *chooser) tryCounts(ctx context.Context, gaussian *trial) *trial {
	d := gaussian.sample
	if !c.OpenLikelihood || !c.OpenScale || !c.OpenNoise || len(d.NoiseVar) > 0 || !c.values.Counts() || c.Request.Bounds != target.Open {
		return nil
	}
	var rounded, squares float64
	for i, y := range d.Y {
		atLeast := 1.0
		if y > 0 {
			atLeast = gaussian.heldOut.Above(i, y-0.5)
		}
		rounded += math.Log(max(atLeast-gaussian.heldOut.Above(i, y+0.5), 1e-12))
		squares += (y - gaussian.heldOut.Mean[i]) * (y - gaussian.heldOut.Mean[i])
	}
	if squares < floats.Sum(d.Y)/2 { // a count varies by at least its mean, and these are more like ratings
		return nil
	}
	as := func(l gp.Likelihood) draft {
		return gaussian.observing(d.Data, func(m *gp.Model) { m.Likelihood, m.Noise, m.Transform = l, nil, gp.NoTransform })
	}
	trials := fitAll(ctx, d, mostSteps, as(gp.Poisson()), as(gp.NegativeBinomial(5)))
	best := first(trials)
	if len(trials) == 2 && trials[1].logEvidence > best.logEvidence+margin {
		best = trials[1]
	}
	if best == nil || floats.Sum(best.logDensity) < rounded-margin {
		return nil
	}
	c.OpenLikelihood, c.OpenScale, c.OpenNoise, c.OpenBounds = false, false, false, false
	c.explain(Likelihood, "counts (%s), against Gaussian noise: held-out log probability %+.2f a row",
		best.model.Traits().Likelihood, (floats.Sum(best.logDensity)-rounded)/float64(len(d.Y)))
	return best
}

// inferBounds takes those of the possible bounds that the chosen scales imply, or that the plain trial shows.
func (c *chooser) inferBounds(plain *trial, best average) {
	if !c.OpenBounds {
		return
	}
	possible, given := c.possible(), c.Request.Bounds
	found := c.values.Evident(possible, plain.heldOut)
	for _, t := range best {
		low, high := t.model.Transform.Range()
		if !math.IsInf(low, 0) {
			found.Low = possible.Low
		}
		if !math.IsInf(high, 0) {
			found.High = possible.High
		}
	}
	found = gp.Bounds{Low: max(found.Low, given.Low), High: min(found.High, given.High)}
	c.Outcome.Bounds = found
	ends := slices.DeleteFunc([]string{end("below", found.Low, given.Low), end("above", found.High, given.High)}, func(s string) bool { return s == "" })
	if len(ends) > 0 {
		c.explain(Bounds, "no prediction goes %s, which the values seem unable to pass; %v lifts that", strings.Join(ends, " or "), fault.Use("Bounds", "none"))
	}
}

func end(side string, found, given float64) string {
	if found == given {
		return ""
	}
	return fmt.Sprintf("%s %v", side, found)
}
