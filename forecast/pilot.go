package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// pilot is a model with every term, by which the structure of a series is found.
type pilot struct {
	structure
	// fits has a model on each scale, the best first.
	fits []*candidate
	// residuals are those of the best.
	residuals residuals
	parts     *decomposition // of the best, once it is needed
}

func (p *pilot) best() *candidate { return p.fits[0] }

// clearGain in the log evidence settles a choice of scale. Short of it, both are averaged over.
const clearGain = 8

// lead is the gain of the best scale over the next.
func (p *pilot) lead() float64 {
	if len(p.fits) == 1 {
		return math.Inf(len(p.scales(p.rows.Values)) - 2) // there was no other, or it was hopeless
	}
	return p.best().score() - p.fits[1].score()
}

// fitOn returns the best fit on the plain scale or on another, or else the best of all if that is clearly better.
func (p *pilot) fitOn(isRelative bool) *candidate {
	for _, c := range p.fits {
		if c.isLinear() != isRelative && p.best().score()-c.score() < clearGain {
			return c
		}
	}
	return p.best()
}

// newPilot fits s on each scale that it allows.
func newPilot(ctx context.Context, s structure) (*pilot, error) {
	p := &pilot{structure: s}
	var start *candidate
	for _, scale := range s.scales(s.rows.Values) {
		c, err := s.estimate(ctx, typical, scale, start)
		if err != nil {
			return nil, err
		}
		p.fits, start = append(p.fits, c), c
	}
	if root, isWanted := s.root(s.rows.Values); isWanted {
		c, err := s.estimate(ctx, typical, root, start)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(p.fits, func(other *candidate) bool { return other.score() > c.score() }) {
			p.fits = []*candidate{c}
		}
	}
	return p, p.finish(ctx)
}

// changed returns the pilot of a structure that is much like p's.
func (p *pilot) changed(ctx context.Context, s structure) (*pilot, error) {
	c, err := s.estimate(ctx, typical, p.best().model.Transform, p.best())
	if err != nil {
		return nil, err
	}
	return p.changedTo(ctx, s, c)
}

// changedTo is changed, given the new fit on the best scale. It adds those on the scales that are still in
// question. In a long series one change seldom alters how far they are behind, so they are not fitted again.
func (p *pilot) changedTo(ctx context.Context, s structure, c *candidate) (_ *pilot, err error) {
	const hopeless = 50 // in the log evidence
	next := &pilot{structure: s, fits: []*candidate{c}}
	for _, old := range p.fits[1:] {
		behind, other := p.best().score()-old.score(), *old
		switch {
		case behind > hopeless:
		case s.isLong():
			other.logEvidence = c.score() - max(behind, 1e-6) - other.logPrior
			next.fits = append(next.fits, &other)
		default:
			fit, err := s.estimate(ctx, typical, old.model.Transform, old)
			if err != nil {
				return nil, err
			}
			next.fits = append(next.fits, fit)
		}
	}
	return next, next.finish(ctx)
}

func (p *pilot) finish(ctx context.Context) (err error) {
	slices.SortStableFunc(p.fits, func(a, b *candidate) int { return cmp.Compare(b.score(), a.score()) })
	if p.best().posterior == nil {
		if err := p.best().condition(ctx, p.data()); err != nil {
			return err
		}
	}
	p.residuals, err = residualsOf(ctx, p.best(), p.rows.Values)
	return err
}

// settle leaves out outliers and enters level shifts, the more glaring first,
// since each can pass for the other and either hides smaller ones.
func (p *pilot) settle(ctx context.Context) (*pilot, error) {
	const mostRounds, mostRefusals = 12, 2
	allowance := 2 * mostOutliers(len(p.rows.Times))
	var refused []float64
	for round := 0; round < mostRounds; round++ {
		outliers := p.residuals.outliers(allowance)
		row, z, err := p.likeliestShift(ctx, refused)
		if err != nil {
			return nil, err
		}
		var next *pilot
		switch {
		case row > 0 && len(refused) < mostRefusals && (len(outliers) == 0 || z > math.Abs(p.residuals.z[outliers[0]])):
			next, err = p.withShift(ctx, p.rows.Times[row])
			if next == p && len(outliers) == 0 {
				return p, nil
			}
			if next == p {
				refused = append(refused, p.rows.Times[row])
			}
		case len(outliers) > 0:
			allowance -= len(outliers)
			if !p.residuals.areGross(outliers) { // they hide no others
				allowance = 0
			}
			next, err = p.without(ctx, outliers)
		default:
			return p, nil
		}
		if err != nil {
			return nil, err
		}
		p = next
	}
	return p, nil
}

// without returns the pilot of the other rows.
func (p *pilot) without(ctx context.Context, outliers []int) (*pilot, error) {
	s := p.structure.without(outliers)
	if p.residuals.areGross(outliers) || !slices.Equal(s.scales(s.rows.Values), p.scales(p.rows.Values)) && len(p.fits) < len(s.scales(s.rows.Values)) {
		return newPilot(ctx, s)
	}
	return p.changed(ctx, s)
}

// withoutEpisodes leaves out the runs of rows that were far out and have ended, such
// as a storm. A season that may drift would otherwise expect them again.
func (p *pilot) withoutEpisodes(ctx context.Context, anomalies []Anomaly) (*pilot, error) {
	const farOut, fewestRows = 15, 3 // lone rows were judged as outliers
	if len(p.seasons) == 0 {
		return p, nil
	}
	var rows []int
	for _, a := range anomalies {
		from, _ := slices.BinarySearch(p.rows.Times, a.From)
		to, _ := slices.BinarySearch(p.rows.Times, a.To+p.step/2)
		hasEnded := to+(to-from) <= len(p.rows.Times)
		isAffordable := len(rows)+to-from <= len(p.rows.Times)/20
		if math.Abs(a.Z) > farOut && to-from >= fewestRows && hasEnded && isAffordable {
			rows = append(rows, indices(from, to)...)
		}
	}
	if len(rows) == 0 {
		return p, nil
	}
	return p.changed(ctx, p.structure.without(rows))
}
