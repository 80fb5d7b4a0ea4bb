package optimize

import (
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/kernels"
)

// LogAdvantage returns how much higher the log evidence would be if p's model,
// which is on the plain scale, were fitted to ln y instead. Above about 5, the
// log scale is clearly better. It is −Inf if the log scale does not apply.
//
// It costs a warm fit. With many rows it fits both scales to a subsample, so the
// sign is telling but the size is understated.
func LogAdvantage(ctx context.Context, p *gp.Posterior) (float64, error) {
	if p == nil {
		return 0, errNilPosterior
	}
	m, d := p.Model(), p.Data()
	if m.Transform != gp.NoTransform || !canSwitchScale(m, d) {
		return math.Inf(-1), nil
	}
	stats, err := datastats.New(ctx, m, d)
	if err != nil {
		return 0, err
	}
	m, rows, err := affordable(m, stats)
	if err == nil && rows.Origin != nil {
		stats, err = datastats.New(ctx, m, rows.Data)
	}
	if err != nil {
		return 0, rows.Renumber(err)
	}
	gain, err := logAdvantage(ctx, m, stats)
	return gain, rows.Renumber(err)
}

func logAdvantage(ctx context.Context, m gp.Model, stats *datastats.Summary) (float64, error) {
	plain, err := hyper.New(m, stats, nil)
	if err != nil {
		return 0, err
	}
	logStats, err := stats.For(ctx, switchScale(m, stats.Data))
	if err != nil {
		return 0, err
	}
	logged, err := onOtherScale(plain, logStats)
	if err != nil {
		return 0, err
	}
	var evidences [2]float64
	for i, space := range []*hyper.Space{plain, logged} {
		fit, err := maximize(ctx, space, Settings{Starts: 1})
		if err != nil {
			return 0, err
		}
		evidences[i] = fit.Posterior.Evidence().Log
	}
	return evidences[1] - evidences[0], nil
}

// canSwitchScale reports whether m means the same on the plain and log scales:
// y is a positive measurement, and nothing in m is fixed in its units.
func canSwitchScale(m gp.Model, d gp.Data) bool {
	hasOther := !m.Traits().Discrete && len(d.Y) > 0 && slices.Min(d.Y) > 0
	fixedInUnits := slices.ContainsFunc(m.ObservationParams(), func(p kernels.Param) bool {
		return p.Kind == kernels.Variance && p.Fixed && p.Value != 0
	})
	freeNoise := m.Noise == nil || (len(gp.Model{Noise: m.Noise}.ObservationParams()) > 0 && !fixedInUnits)
	return hasOther && m.Mean == nil && freeNoise
}

// switchScale returns m on the other scale, with its parameters as they are.
func switchScale(m gp.Model, d gp.Data) gp.Model {
	switch {
	case !canSwitchScale(m, d):
	case m.Transform == gp.NoTransform:
		m.Transform = gp.LogTransform
	default:
		m.Transform = gp.NoTransform
	}
	return m
}

// onOtherScale returns the model on the scale of the other summary, with its
// variances converted.
func onOtherScale(space *hyper.Space, other *datastats.Summary) (*hyper.Space, error) {
	values := space.Given()
	amplitudes, _ := space.Amplitudes()
	for _, i := range amplitudes {
		hasLow, hasHigh := space.Params[i].UserBounds()
		if !hasLow && !hasHigh {
			values[i] *= other.Variance / space.Stats.Variance
		}
	}
	space.ResizeOutputs(values, other)
	m, err := space.Model.WithParams(values)
	if err != nil {
		return nil, err
	}
	m.Transform = other.Transform
	return hyper.New(m, other, space.Priors)
}
