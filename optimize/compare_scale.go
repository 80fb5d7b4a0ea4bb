package optimize

import (
	"context"
	"math"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/hyper"
)

// LogAdvantage returns how much higher the log evidence would be if p's model,
// which is on the plain scale, were fitted to ln y instead. Above about 5, the
// log scale is clearly better. It is −Inf if the log scale does not apply.
//
// It costs a warm fit. With many rows it fits both scales to a subsample, so the
// sign is telling but the size is understated.
func LogAdvantage(ctx context.Context, p *gp.Posterior) (float64, error) {
	if p == nil {
		return 0, diagnosis.ErrNilPosterior
	}
	m, d := p.Model(), p.Data()
	if m.Transform != gp.NoTransform || !hyper.CanSwitchScale(m, d) {
		return math.Inf(-1), nil
	}
	stats, err := datastats.New(ctx, m, d)
	if err != nil {
		return 0, err
	}
	m, rows, err := ascent.Affordable(m, stats)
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
	logStats, err := stats.For(ctx, hyper.SwitchScale(m, stats.Data))
	if err != nil {
		return 0, err
	}
	logged, err := hyper.OnOtherScale(plain, logStats)
	if err != nil {
		return 0, err
	}
	var evidences [2]float64
	for i, space := range []*hyper.Space{plain, logged} {
		evidences[i], err = ascent.RoughMaximum(ctx, space)
		if err != nil {
			return 0, err
		}
	}
	return evidences[1] - evidences[0], nil
}
