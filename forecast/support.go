package forecast

import (
	"context"
	"math"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// supportedSeasons returns those that were given, or without which the evidence falls.
func (p *pilot) supportedSeasons(ctx context.Context) (supported []season, err error) {
	// These are in the log evidence. Few series have a monthly season, and Gaussian noise is easily impressed by rare sales.
	const leastGain, firmGain = 1, 5
	best, all := p.best(), p.data()
	sample, err := p.sample(best.model, all)
	if err != nil {
		return nil, err
	}
	for _, s := range p.seasons {
		lacking := best.without(s.Period)
		evidence, err := evidenceOf(ctx, lacking, sample)
		gain := best.logEvidence - evidence
		if err == nil && gain <= leastGain && len(sample.Y) < len(all.Y) { // a faint season takes all rows to show
			evidence, err = evidenceOf(ctx, lacking, all)
			gain = best.posterior.Evidence().Log - evidence
		}
		if err != nil {
			return nil, err
		}
		if s.given || gain > firmGain || gain > leastGain && s.Period != monthLength && (!p.isSparse || s.Name != "yearly") {
			supported = append(supported, s)
		}
	}
	return supported, nil
}

// without returns the model of c, less the season of that period.
func (c *candidate) without(period float64) gp.Model {
	m := c.model
	var others []kernels.Kernel
	for i, summand := range kernels.Summands(m.Kernel) {
		if t := c.terms[i]; !t.role.isSeasonal() || math.Abs(t.key) != period {
			others = append(others, summand)
		}
	}
	m.Kernel = kernels.Sum(others...)
	return m
}

func evidenceOf(ctx context.Context, m gp.Model, d gp.Data) (float64, error) {
	evaluator, err := m.Evaluator(ctx, d)
	if err != nil {
		return 0, err
	}
	var values []float64
	for _, p := range m.Params() {
		values = append(values, p.Value)
	}
	evidence, err := evaluator.Evidence(ctx, values)
	return evidence.Log, err
}

// lightened drops the unsupported seasons of a long series at once, since their states would slow
// every later fit. Not so if gross outliers may be hiding one.
func (p *pilot) lightened(ctx context.Context) (_ *pilot, err error) {
	if !p.isLong() || p.residuals.areGross(p.residuals.outliers(len(p.rows.Times))) {
		return p, nil
	}
	s := p.structure
	if s.seasons, err = p.supportedSeasons(ctx); err != nil || len(s.seasons) == len(p.seasons) {
		return p, err
	}
	return p.changed(ctx, s)
}
