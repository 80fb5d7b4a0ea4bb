package optimize

import (
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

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
