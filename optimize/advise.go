package optimize

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// affordableGradient is the most estimated core-seconds that a gradient may
// take for a fit to end within minutes. The dense solver reaches it near 5,000 rows.
const affordableGradient = 4

// ChooseSolver returns m with a solver on which a fit to d ends in reasonable
// time, and a sentence that says which and why. That is an exact one where it is
// affordable, and otherwise inducing points, whose evidence is a lower bound.
// It replaces any solver that m had.
func ChooseSolver(m gp.Model, d gp.Data) (_ gp.Model, reason string, err error) {
	m.Solver = nil
	fastest, err := m.Cost(d)
	if err != nil && (!errors.Is(err, gp.ErrTooLarge) || d.NoiseCov != nil) {
		return gp.Model{}, "", err
	}
	const bySeries = "exact, by state space: there is one input, and the kernel has that form"
	series := m
	series.Solver = gp.StateSpace{}
	seriesCost, seriesErr := series.Cost(d)
	switch dense := d.NoiseCov != nil || denseWithin(affordableGradient, m, d); {
	case dense && seriesErr == nil && seriesCost == fastest:
		return m, bySeries, nil
	case dense:
		return m, fmt.Sprintf("exact, by the dense solver, which can afford %d rows", len(d.Y)), nil
	case seriesErr == nil && seriesCost <= 20*affordableGradient:
		return series, bySeries, nil // a long series has more detail than inducing points can hold, so wait longer for it
	}
	m.Solver = gp.Inducing{}
	return m, fmt.Sprintf("approximate, by inducing points: no exact solver can afford %d rows with this model", len(d.Y)), nil
}

// denseWithin reports whether a dense gradient fits in memory and in the given cost.
func denseWithin(limit float64, m gp.Model, d gp.Data) bool {
	m.Solver = gp.Dense{}
	cost, err := m.Cost(d)
	return err == nil && cost <= limit
}

// LogAdvantage returns how much higher the log evidence would be if p's model,
// which is on the plain scale, were fitted to ln y instead. Above about 5, the
// log scale is clearly better. It is −Inf if the log scale does not apply.
//
// It costs a warm fit. With many rows it fits both scales to a subsample, so the
// sign is telling but the size is understated.
func LogAdvantage(ctx context.Context, p *gp.Posterior) (float64, error) {
	m, d := p.Model(), p.Data()
	if m.Transform == gp.LogTransform || !canSwitchScale(m, d) {
		return math.Inf(-1), nil
	}
	sp, err := examine(ctx, m, d)
	if err != nil {
		return 0, err
	}
	if m, d, err = sp.survey.affordable(m); err != nil {
		return 0, err
	}
	if sp, err = examine(ctx, m, d); err != nil {
		return 0, err
	}
	logs, err := newSurvey(ctx, gp.Model{Trend: m.Trend, Transform: gp.LogTransform}, d)
	if err != nil {
		return 0, err
	}
	other, err := sp.onOtherScale(logs)
	if err != nil {
		return 0, err
	}
	var evidences [2]float64
	for i, scale := range []*space{sp, other} {
		fit, err := scale.fit(ctx, Settings{Starts: 1})
		if err != nil {
			return 0, err
		}
		evidences[i] = fit.Posterior.Evidence().Log
	}
	return evidences[1] - evidences[0], nil
}

// canSwitchScale reports whether m means the same on the plain and log scales:
// y is positive, and nothing in m is fixed in its units.
func canSwitchScale(m gp.Model, d gp.Data) bool {
	freeNoise := m.Noise == nil || slices.ContainsFunc(m.Params(), func(p kernels.Param) bool {
		return p.Name == "noise" && (!p.Fixed || p.Value == 0)
	})
	return len(d.Y) > 0 && slices.Min(d.Y) > 0 && m.Mean == nil && freeNoise
}

// onOtherScale returns the model on the scale that was surveyed in other, with
// its variances converted.
func (sp *space) onOtherScale(other *survey) (*space, error) {
	values := sp.given()
	dials, _ := sp.dials()
	for _, i := range dials {
		if p := sp.params[i]; p.Min == 0 && p.Max == 0 {
			values[i] *= other.variance / sp.survey.variance
		}
	}
	m, err := sp.model.WithParams(values)
	if err != nil {
		return nil, err
	}
	m.Transform = other.transform
	return newSpace(m, other)
}
