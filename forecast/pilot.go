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
	level     []float64 // what adjusted returns, once it is known
}

func (p *pilot) best() *candidate { return p.fits[0] }

// newPilot fits s on each scale. Unless start is nil, the estimates start from it.
func newPilot(ctx context.Context, s structure, start *candidate) (*pilot, error) {
	p := &pilot{structure: s}
	for _, scale := range s.scales() {
		c, err := s.fit(ctx, typical, scale, start)
		if err != nil {
			return nil, err
		}
		p.fits, start = append(p.fits, c), c
	}
	slices.SortStableFunc(p.fits, func(a, b *candidate) int { return cmp.Compare(b.score(), a.score()) })
	var err error
	p.residuals, err = residualsOf(ctx, p.best(), s.rows.Values)
	return p, err
}

// settle leaves out outliers and enters level shifts, the more glaring first,
// since each can pass for the other and either hides smaller ones.
func (p *pilot) settle(ctx context.Context) (*pilot, error) {
	const mostRounds = 12
	allowance := 2 * mostOutliers(len(p.rows.Times))
	var refused []float64
	for range mostRounds {
		outliers := p.residuals.outliers(allowance)
		row, z, err := p.likeliestShift(ctx, refused)
		if err != nil {
			return nil, err
		}
		switch {
		case row > 0 && (len(outliers) == 0 || z > math.Abs(p.residuals.z[outliers[0]])):
			shifted, err := p.withShift(ctx, p.rows.Times[row])
			if err != nil || shifted == nil && len(outliers) == 0 {
				return p, err
			}
			if shifted == nil {
				refused = append(refused, p.rows.Times[row])
			} else {
				p = shifted
			}
		case len(outliers) > 0:
			allowance -= len(outliers)
			if p, err = p.without(ctx, outliers); err != nil {
				return nil, err
			}
		default:
			return p, nil
		}
	}
	return p, nil
}

// without returns the pilot of the other rows.
func (p *pilot) without(ctx context.Context, outliers []int) (*pilot, error) {
	s, start := p.structure, p.best()
	slices.Sort(outliers)
	s.rows = s.rows.rows(slices.DeleteFunc(indices(0, len(s.rows.Times)), func(i int) bool {
		_, found := slices.BinarySearch(outliers, i)
		return found
	}))
	s.shifts = slices.DeleteFunc(slices.Clone(s.shifts), func(t float64) bool { return t <= s.rows.Times[0] || t > slices.Max(s.rows.Times) })
	var misfit float64
	for _, i := range outliers {
		misfit += p.residuals.z[i] * p.residuals.z[i]
	}
	if misfit > float64(len(s.rows.Times))/2 { // they have bent the parameters too far to start from
		start = nil
	}
	return newPilot(ctx, s, start)
}

// supportedSeasons returns those that were given, or without which the evidence falls.
func (p *pilot) supportedSeasons(ctx context.Context) (supported []season, err error) {
	best := p.best()
	sample, err := p.sample(best.model, dataOf(p.rows, p.inputs))
	if err != nil {
		return nil, err
	}
	whole := best.posterior
	if len(sample.Y) < whole.Len() {
		if whole, err = best.model.Condition(ctx, sample); err != nil {
			return nil, err
		}
	}
	for _, s := range p.seasons {
		i := best.index(termID{seasonRole, s.Period})
		lacking, err := withoutSummand(best.model, i).Condition(ctx, sample)
		if err != nil {
			return nil, err
		}
		if s.given || whole.Evidence().Log-lacking.Evidence().Log > seasonGain {
			supported = append(supported, s)
		}
	}
	return supported, nil
}

var seasonGain = 1.0

func withoutSummand(m gp.Model, i int) gp.Model {
	m.Kernel = kernels.Sum(slices.Delete(slices.Clone(kernels.Summands(m.Kernel)), i, i+1)...)
	return m
}
