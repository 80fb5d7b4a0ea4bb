package optimize

import (
	"cmp"
	"context"
	"math"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
)

// polishRecords takes to full precision each ascent on all rows that beats all
// those before it, and returns the best. What happens to an ascent depends on
// no later one, so more of them cannot make the result worse.
func polishRecords(ctx context.Context, ascents []*ascent, s Settings) (best *ascent, failure error) {
	step, record := s.stage("refining", len(ascents)), math.Inf(-1)
	for _, a := range ascents {
		if a != nil && a.logEvidence() >= record+roughTolerance {
			record = a.logEvidence()
			polished, err := polish(ctx, a)
			failure = cmp.Or(failure, err)
			// Near ties go to the earlier ascent, so that rounding does not pick the winner.
			if err == nil && (best == nil || polished.logEvidence() > best.logEvidence()+1e-6) {
				best = polished
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step()
	}
	return best, failure
}

func polish(ctx context.Context, a *ascent) (*ascent, error) {
	stats := a.space.Stats
	if adapts(a.space.Model) {
		all := &rung{space: a.space, rows: datastats.Subsample{Data: stats.Data}}
		if err := a.run(ctx, roughTolerance/100, maxSteps); err != nil {
			return nil, err
		}
		return all.readapt(ctx, a, roughTolerance/100)
	}
	if stats.Observation.Loops() { // its gradient has too few digits for more
		return a, a.run(ctx, loopTolerance, maxSteps)
	}
	tolerance := fineTolerance * max(1, float64(stats.X.Len)/100)
	err := a.run(ctx, tolerance, maxSteps)
	a.Polish(ctx, tolerance)
	return a, err
}

// refine carries the best optima of a subsample up to all rows, by way of larger
// subsamples. Each rung starts near its top, with the curvature of the one
// below, and passes on fewer optima; so few costly steps are left for the last.
func refine(ctx context.Context, space *hyper.Space, on screening, ascents []*ascent, s Settings) (*ascent, error) {
	rows := len(on.Origin)
	leaders := contenders(ascents, 3, subsampleMargin(rows))
	if len(leaders) == 0 {
		return nil, nil
	}
	// As in a warm start, the given values may beat what a subsample can tell. If
	// they are that good, the subsample cannot put them far behind.
	given, err := on.evaluator.Evidence(ctx, space.Given())
	warm := err != nil || given.Log > leaders[0].logEvidence()-subsampleMargin(rows)-float64(len(space.Free))

	rungs := subsampleRungs(space, leaders[0].values(), rows)
	step := s.stage("refining", len(rungs)+1)
	for _, r := range rungs {
		// A rung that fails, as by missing a rare value that the trend needs, is passed over.
		next, err := r.ascend(ctx, leaders)
		if err == nil {
			leaders = contenders(next, 2, subsampleMargin(len(r.rows.Y))/4)
		}
		step()
	}
	defer step()

	all := &rung{space: space, rows: datastats.Subsample{Data: space.Stats.Data}}
	entrants, err := all.enter(ctx, leaders)
	if warm {
		a, failure := all.start(ctx, space.Given())
		if failure == nil {
			a.inherit(leaders[0])
			entrants, err = byEvidence(append(entrants, a)), nil
		}
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return all.finish(ctx, entrants)
}

// finish takes the best of the entrants on all rows to its top.
func (r *rung) finish(ctx context.Context, entrants []*ascent) (*ascent, error) {
	tolerance := toleranceFor(r.space.Model, r.space.Stats.X.Len)
	approach := tolerance
	if r.isRough() { // smaller gains are lost in the error of the gradient
		approach *= 10
	}
	err := overtake(ctx, entrants, approach, 0)
	if err != nil {
		return nil, err
	}
	best := byEvidence(entrants)[0]
	if isLocal(r.space.Model) { // its neighbours were chosen on this rung, close to the top
		return best, ctx.Err()
	}
	if r.isRough() {
		best, err = r.finishExactly(ctx, best, tolerance)
		if err != nil {
			return nil, err
		}
	}
	best.Settle(ctx, tolerance)
	return r.readapt(ctx, best, tolerance)
}

// overtake runs the first of the ascents to its top, and each of the others for
// as long as it has a prospect of coming within margin of the best.
func overtake(ctx context.Context, ascents []*ascent, tolerance, margin float64) error {
	const stepsPerRound = 2
	if err := ascents[0].run(ctx, tolerance, maxSteps); err != nil {
		return err
	}
	best := ascents[0]
	for _, a := range ascents[1:] {
		var gain float64
		for steps := 0; steps < maxSteps && a.status == lbfgs.OutOfSteps; steps += stepsPerRound {
			before := a.logEvidence()
			if before < best.logEvidence() && (a.prospect(gain) < best.logEvidence()-margin || a.isNear(best)) {
				break
			}
			if err := a.run(ctx, tolerance, stepsPerRound); err != nil {
				return err
			}
			gain = a.logEvidence() - before
		}
		if a.logEvidence() > best.logEvidence() {
			best = a
		}
	}
	return nil
}
