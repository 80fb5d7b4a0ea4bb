package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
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

// newPilot fits s on each scale that it allows.
func newPilot(ctx context.Context, s structure) (*pilot, error) {
	p := &pilot{structure: s}
	var start *candidate
	for _, scale := range s.scales() {
		c, err := s.fit(ctx, typical, scale, start)
		if err != nil {
			return nil, err
		}
		p.fits, start = append(p.fits, c), c
	}
	return p, p.finish(ctx)
}

// changed returns the pilot of a structure that is much like p's, on the scales
// that are still in question.
func (p *pilot) changed(ctx context.Context, s structure) (*pilot, error) {
	const hopeless = 50 // in the log evidence
	next := &pilot{structure: s}
	for _, old := range p.fits {
		if p.best().score()-old.score() > hopeless {
			break
		}
		c, err := s.fit(ctx, typical, old.model.Transform, old)
		if err != nil {
			return nil, err
		}
		next.fits = append(next.fits, c)
	}
	return next, next.finish(ctx)
}

func (p *pilot) finish(ctx context.Context) (err error) {
	slices.SortStableFunc(p.fits, func(a, b *candidate) int { return cmp.Compare(b.score(), a.score()) })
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
	if p.residuals.areGross(outliers) || len(s.scales()) != len(p.scales()) {
		return newPilot(ctx, s)
	}
	return p.changed(ctx, s)
}

// supportedSeasons returns those that were given, or without which the evidence falls.
func (p *pilot) supportedSeasons(ctx context.Context) (supported []season, err error) {
	best, all := p.best(), dataOf(p.rows, p.inputs)
	sample, err := p.sample(best.model, all)
	if err != nil {
		return nil, err
	}
	onSample := best.posterior
	if len(sample.Y) < len(all.Y) {
		onSample, err = best.model.Condition(ctx, sample)
		if err != nil {
			return nil, err
		}
	}
	for _, s := range p.seasons {
		summand := best.index(termID{seasonRole, s.Period})
		needed, err := needsSummand(ctx, onSample, sample, summand)
		if err == nil && !needed && onSample != best.posterior { // a faint season takes all rows to show
			needed, err = needsSummand(ctx, best.posterior, all, summand)
		}
		if err != nil {
			return nil, err
		}
		if s.given || needed {
			supported = append(supported, s)
		}
	}
	return supported, nil
}

// needsSummand reports whether the evidence of a posterior on d falls without one of its kernel's summands.
func needsSummand(ctx context.Context, whole *gp.Posterior, d gp.Data, i int) (bool, error) {
	const leastGain = 1 // in the log evidence
	m := whole.Model()
	m.Kernel = kernels.Sum(slices.Delete(slices.Clone(kernels.Summands(m.Kernel)), i, i+1)...)
	lacking, err := m.Condition(ctx, d)
	if err != nil {
		return false, err
	}
	return whole.Evidence().Log-lacking.Evidence().Log > leastGain, nil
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
