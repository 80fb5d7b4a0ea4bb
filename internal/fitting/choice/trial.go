package choice

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/score"
	"example.com/covary/kernels"
)

// draft is a model with the priors of its kernel, before it is fitted.
type draft struct {
	name    string // of the kernel, for the report
	model   gp.Model
	beliefs []ascent.Belief
	// hidden is the number of values in the kernel that came from y, and are no parameters.
	hidden float64
	// plain marks a kernel that needs no priors to be fitted.
	plain bool
}

// trial is a draft that has been fitted to a sample, with how it predicts each row from the others.
type trial struct {
	draft
	sample      *sample
	logEvidence float64
	// freedom is about how many parameters the data have settled. Leave-one-out is too kind by as many nats.
	freedom            float64
	posterior          *gp.Posterior
	heldOut            *gp.Marginals
	errors, logDensity []float64 // of each row; errors is nil where they mean little
}

// latentVariance returns that of y on m's scale.
func latentVariance(m gp.Model, d gp.Data) float64 {
	if m.Traits().Labels {
		return 2 // the size at which probabilities range from about 0.05 to 0.95
	}
	if v := stat.Variance(datastats.Latent(m, d), nil); v > 0 {
		return v
	}
	return 1
}

// observing returns the draft with another likelihood, noise or scale, and its variances carried over to that scale.
func (d draft) observing(data gp.Data, change func(*gp.Model)) draft {
	before := latentVariance(d.model, data)
	change(&d.model)
	factor := latentVariance(d.model, data) / before
	values := hyper.Values(d.model)
	d.beliefs = slices.Clone(d.beliefs)
	for i, p := range d.model.Params() {
		if i < len(d.beliefs) && d.beliefs[i].Scaled {
			d.beliefs[i].Median *= factor
			values[i] *= factor
		} else if i >= len(d.beliefs) && p.Kind == kernels.Variance {
			values[i] *= factor
		}
	}
	d.model, _ = d.model.WithParams(values) // the count is the model's own
	return d
}

// allBeliefs adds those of the noise and the likelihood. Without noise the kernel's size has a meaning of its own.
func (d draft) allBeliefs(data gp.Data) []ascent.Belief {
	beliefs := slices.Clone(d.beliefs)
	for i := range beliefs {
		beliefs[i].Scaled = beliefs[i].Scaled && !d.model.Traits().Discrete
	}
	for _, p := range d.model.ObservationParams() {
		b := ascent.Belief{Median: p.Value, Spread: shapeSpread}
		switch {
		case p.Value == 0:
			b.Spread = 0
		case p.Prior != kernels.Interval{}:
			b = ascent.Belief{Median: math.Sqrt(p.Prior.Low * p.Prior.High), Spread: math.Log(p.Prior.High/p.Prior.Low) / 4}
		case p.Kind == kernels.Variance && d.model.Traits().NoiseColumn < 0:
			b = ascent.Belief{Median: noiseShare * latentVariance(d.model, data), Spread: noiseSpread, Scaled: p.Min == 0}
		}
		beliefs = append(beliefs, b)
	}
	return beliefs
}

// fit takes the draft to its most probable parameters on a sample.
func (d draft) fit(ctx context.Context, on *sample, steps int) (*trial, error) {
	beliefs := d.allBeliefs(on.Data)
	rescale := !d.model.Traits().Iterative && len(on.NoiseVar) == 0 && on.NoiseCov == nil && beliefs[len(beliefs)-1].Scaled
	settings := &ascent.ModeSettings{Tolerance: tolerance, Steps: steps, Rescale: rescale}
	if d.model.Traits().Labels { // their trend has a prior of its own
		space, err := hyper.Of(ctx, d.model, on.Data, nil)
		if err != nil {
			return nil, err
		}
		settings.LogPrior = space.LogPrior
	}
	peak, err := ascent.Mode(ctx, d.model, on.Data, beliefs, settings)
	if err != nil {
		return nil, on.Renumber(err)
	}
	d.model = peak.Model
	t := &trial{draft: d, sample: on, logEvidence: peak.LogEvidence, freedom: freedomFactor*peak.Freedom + d.hidden}
	t.posterior, err = d.model.Condition(ctx, on.Data)
	if err == nil {
		t.heldOut, err = t.posterior.LeaveOneOut(ctx)
	}
	if err != nil {
		return nil, on.Renumber(err)
	}
	t.score()
	return t, nil
}

func (t *trial) score() {
	d := t.sample
	hasErrors := !t.heldOut.Discrete && levels.OutputColumn(d.Labels) < 0 && !d.HasCensored() && d.Labels.Output.Kind != gp.AngleColumn
	t.logDensity = score.Each(len(d.Y), func(i int) float64 { return t.heldOut.LogLikelihood(i, d.Y[i], d.CensoringAt(i)) })
	for i, y := range d.Y {
		if hasErrors {
			t.errors = append(t.errors, y-t.heldOut.Mean[i])
		}
	}
}

// residuals returns the z of each row under the others.
func (t *trial) residuals() []float64 {
	const farthest = 1e3 // keeps them finite
	z := make([]float64, len(t.sample.Y))
	for i, y := range t.sample.Y {
		z[i] = min(max(t.heldOut.Z(i, y), -farthest), farthest)
	}
	return z
}

// fitAll returns, in order, the trials of those drafts that can be fitted.
func fitAll(ctx context.Context, on *sample, steps int, drafts ...draft) []*trial {
	trials := make([]*trial, len(drafts))
	_ = parallel.For(ctx, len(drafts), func(ctx context.Context, i int) error { // a model that fails has lost
		trials[i], _ = drafts[i].fit(ctx, on, steps)
		return nil
	})
	return slices.DeleteFunc(trials, func(t *trial) bool { return t == nil || !(t.loss() < math.Inf(1)) })
}
