package forecast

import (
	"context"
	"math"
	"slices"
)

// study is one model of a series, by which the priors are judged.
type study struct {
	structure
	priors priors
	fit    *candidate
	// distances are those of the parameters from their medians, in standard deviations, and spreads those deviations.
	distances, spreads map[string]float64
	// effects are what the rows alone say of each coefficient.
	effects map[string]normal
}

func newStudy(ctx context.Context, s Series, own Settings) *study {
	v, err := newSurvey(ctx, s, own)
	if err != nil || v.lessons == nil {
		return nil
	}
	t := &study{structure: v.final, fit: v.best()}
	t.priors, _ = t.ownPriors()
	t.isFinal = t.likelihood != nil // Gaussian variances are not to be widened
	t.tolerance /= 10               // or a series that says little would seem to say nothing
	return t
}

// refit estimates the model under the lessons as they are now.
func (t *study) refit(ctx context.Context) error {
	t.inputs = slices.DeleteFunc(slices.Clone(t.inputs), func(in input) bool {
		_, known := t.lessons.effect(in.name)
		return in.kind == sharedInput && !known
	})
	c, err := t.estimate(ctx, t.priors, t.fit.model.Transform, t.fit)
	if err != nil {
		return err
	}
	t.fit, t.distances, t.spreads, t.effects = c, map[string]float64{}, map[string]float64{}, map[string]normal{}
	params := c.model.Params()
	scale := math.Log(c.scale(params))
	for i, b := range c.beliefs {
		if b.Spread == 0 {
			continue
		}
		distance, name := c.distance(params, i), c.priorName(i)
		if b.Scaled {
			distance -= scale
		}
		t.distances[name], t.spreads[name] = distance/b.Spread, b.Spread
	}
	if len(t.inputs) == 0 && !c.hasRate || !(c.relative > 0) {
		return nil
	}
	if err := c.condition(ctx, t.data()); err != nil {
		return err
	}
	sizes, err := t.coefficients(ctx, c)
	for _, own := range c.terms {
		name, prior := levelEffect, normal{own.slope, own.size.median}
		if own.role == effectRole && t.inputs[int(own.key)-1].kind != closedInput && !t.inputs[int(own.key)-1].isProposed {
			name = t.inputs[int(own.key)-1].name
		} else if own.role != levelRole {
			continue
		}
		// Dividing the prior out of the posterior leaves the likelihood.
		size := sizes[own.termID]
		if precision := 1/size.Variance - 1/prior.Variance; precision*prior.Variance > 1e-6 {
			mean := (size.Mean/size.Variance - prior.Mean/prior.Variance) / precision
			t.effects[name] = normal{mean / c.relative, 1 / precision / c.relative / c.relative}
		}
	}
	return err
}
