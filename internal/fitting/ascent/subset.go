package ascent

import (
	"cmp"
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
)

// subset is one of the ever larger sets of rows on which a fit goes on, from the screening subsample to all of them.
type subset struct {
	space     *hyper.Space
	rows      datastats.Subsample
	evaluator *gp.Evaluator // made when first needed
}

// growingSubsets returns, smallest first, subsamples that are well above the screened
// size, and on each of which a gradient costs a fraction of that on the next.
func growingSubsets(space *hyper.Space, values []float64, screened int) (subsets []*subset) {
	const saving = 5
	m, err := unpinned(space.Model, values)
	if err != nil {
		return nil
	}
	above, err := m.Cost(space.Stats.Data)
	for n := space.Stats.X.Len / 2; err == nil && 2*n >= 3*screened; n /= 2 {
		rows, err := subsetRows(m, space.Stats, n)
		if err != nil {
			break
		}
		cost, err := m.Cost(rows.Data)
		if err == nil && cost <= above/saving {
			subsets = append(subsets, &subset{space: space, rows: rows})
			above = cost
		}
	}
	slices.Reverse(subsets)
	return subsets
}

// subsetRows returns a subset's n rows. Screening has searched a series at all scales; what
// is left is to match the whole, whose evidence is mostly about neighbouring rows.
func subsetRows(m gp.Model, stats *datastats.Summary, n int) (datastats.Subsample, error) {
	if stats.X.Dim == 1 && !isLocal(m) {
		return stats.Stretches(n)
	}
	return subsampleFor(m, stats, n)
}

// start begins an ascent at the given values, on a rough gradient if there is one.
func (r *subset) start(ctx context.Context, values []float64) (*ascent, error) {
	if r.evaluator == nil || adapts(r.space.Model) {
		m, err := unpinned(r.space.Model, values)
		if err != nil {
			return nil, err
		}
		r.evaluator, err = m.Evaluator(ctx, r.rows.Data)
		if err != nil {
			return nil, err
		}
	}
	return newAscent(ctx, r.space, r.evaluator.Rough(), values)
}

// estimatesGradient reports whether the ascents that have started on this subset follow an estimate of the gradient.
func (r *subset) estimatesGradient() bool { return r.evaluator.Rough() != r.evaluator }

// finishExactly takes a rough ascent from near its maximum to the maximum.
func (r *subset) finishExactly(ctx context.Context, rough *ascent, tolerance float64) (*ascent, error) {
	a, err := newAscent(ctx, r.space, r.evaluator, rough.values())
	if err != nil {
		return nil, err
	}
	a.inherit(rough)
	if a.ExpectedGain() < tolerance/2 {
		a.status = lbfgs.Converged
		return a, nil
	}
	return a, a.run(ctx, tolerance, MaxSteps)
}

// enter continues the ascents on this subset, and returns, best first, those that
// are still in the running. It fails only if all do.
func (r *subset) enter(ctx context.Context, from []*ascent) (entrants []*ascent, failure error) {
	for _, below := range from {
		a, err := r.start(ctx, below.values())
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		a.inherit(below)
		entrants = append(entrants, a)
	}
	if len(entrants) == 0 {
		return nil, failure
	}
	// Each starts from its maximum on the smaller subsample, so their evidences here compare fairly before any step.
	return contenders(entrants, len(entrants), subsampleMargin(len(r.rows.Y))/4), nil
}

// ascend continues the ascents on a subsample, whose maximum is only near that of
// all rows and so is not worth finding precisely.
func (r *subset) ascend(ctx context.Context, from []*ascent) ([]*ascent, error) {
	entrants, err := r.enter(ctx, from)
	if err != nil {
		return nil, err
	}
	rows := len(r.rows.Y)
	return entrants, overtake(ctx, entrants, max(30*negligibleGain(rows), toleranceFor(r.space.Model, rows)), subsampleMargin(rows)/4)
}

// readapt takes an ascent that has reached its maximum. An adaptive solver's choices
// suit the parameters that they were made for, so it makes them again and ascends
// further, for as long as that helps and the parameters have moved enough to change them.
func (r *subset) readapt(ctx context.Context, a *ascent, tolerance float64) (*ascent, error) {
	const rounds = 3
	for round := 0; round < rounds && adapts(r.space.Model) && a.hasMoved(); round++ {
		next, err := r.start(ctx, a.values())
		if err != nil || next.logEvidence() < a.logEvidence() {
			break
		}
		next.inherit(a)
		if next.logEvidence() < a.logEvidence()+10*tolerance {
			next.status = a.status
			return next, nil
		}
		a = next
		if err := a.run(ctx, tolerance, MaxSteps); err != nil {
			return nil, err
		}
	}
	return a, ctx.Err()
}
