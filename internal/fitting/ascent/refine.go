package ascent

import (
	"cmp"
	"context"
	"math"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
)

// polishImprovements takes to full precision each ascent on all rows that beats all
// those before it, and returns the best. What happens to an ascent depends on
// no later one, so more of them cannot make the result worse.
func polishImprovements(ctx context.Context, ascents []*ascent, s Settings) (best *ascent, failure error) {
	step, bestSoFar := Stage(s, "refining", len(ascents)), math.Inf(-1)
	for _, a := range ascents {
		if a != nil && a.logEvidence() >= bestSoFar+RankingTolerance {
			bestSoFar = a.logEvidence()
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
		all := &subset{space: a.space, rows: datastats.Subsample{Data: stats.Data}}
		if err := a.run(ctx, RankingTolerance/100, MaxSteps); err != nil {
			return nil, err
		}
		return all.readapt(ctx, a, RankingTolerance/100)
	}
	if stats.Observation.Iterative { // its gradient has too few digits for more
		return a, a.run(ctx, iterativeTolerance, MaxSteps)
	}
	tolerance := fineTolerance * max(1, float64(stats.X.Len)/100)
	err := a.run(ctx, tolerance, MaxSteps)
	a.Polish(ctx, tolerance)
	return a, err
}

// refine carries the best optima of a subsample up to all rows, by way of larger
// subsamples. Each subset starts near its maximum, with the curvature of the one
// below, and passes on fewer optima; so few costly steps are left for the last.
func refine(ctx context.Context, space *hyper.Space, on screening, ascents []*ascent, s Settings) (*ascent, error) {
	rows := len(on.Origin)
	leaders := contenders(ascents, 3, subsampleMargin(rows))
	if len(leaders) == 0 {
		return nil, nil
	}
	tryGiven := givenMayWin(ctx, space, on, leaders[0])

	subsets := growingSubsets(space, leaders[0].values(), rows)
	step := Stage(s, "refining", len(subsets)+1)
	for _, r := range subsets {
		// A subset that fails, as by missing a rare value that the trend needs, is passed over.
		next, err := r.ascend(ctx, leaders)
		if err == nil {
			leaders = contenders(next, 2, subsampleMargin(len(r.rows.Y))/4)
		}
		step()
	}
	defer step()

	all := &subset{space: space, rows: datastats.Subsample{Data: space.Stats.Data}}
	entrants, err := all.enter(ctx, leaders)
	if tryGiven {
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

// givenMayWin reports whether the model's own values are worth a try on all rows. After
// an earlier fit they can beat any optimum of the subsample, but then the subsample
// cannot put them far behind. If it cannot evaluate them, it cannot rule them out.
func givenMayWin(ctx context.Context, space *hyper.Space, on screening, leader *ascent) bool {
	given, err := on.evaluator.Evidence(ctx, space.Given())
	margin := subsampleMargin(len(on.Origin)) + float64(len(space.Free))
	logPrior, _ := space.LogPrior(space.Given())
	return err != nil || given.Log+logPrior > leader.logEvidence()-margin
}

// finish takes the best of the entrants on all rows to its maximum.
func (r *subset) finish(ctx context.Context, entrants []*ascent) (*ascent, error) {
	tolerance := toleranceFor(r.space.Model, r.space.Stats.X.Len)
	approach := tolerance
	if r.estimatesGradient() { // smaller gains are lost in the error of the gradient
		approach *= 10
	}
	err := overtake(ctx, entrants, approach, 0)
	if err != nil {
		return nil, err
	}
	best := byEvidence(entrants)[0]
	if isLocal(r.space.Model) { // its neighbours were chosen on this subset, close to the maximum
		return best, ctx.Err()
	}
	if r.estimatesGradient() {
		best, err = r.finishExactly(ctx, best, tolerance)
		if err != nil {
			return nil, err
		}
	}
	return r.readapt(ctx, best, tolerance)
}

// overtake runs the first of the ascents to its maximum, and each of the others for
// as long as it has a prospect of coming within margin of the best.
func overtake(ctx context.Context, ascents []*ascent, tolerance, margin float64) error {
	const stepsPerRound = 2
	if err := ascents[0].run(ctx, tolerance, MaxSteps); err != nil {
		return err
	}
	best := ascents[0]
	for _, a := range ascents[1:] {
		var gain float64
		for steps := 0; steps < MaxSteps && a.status == lbfgs.Unfinished; steps += stepsPerRound {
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
