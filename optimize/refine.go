package optimize

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
)

// refineBest takes to full precision, on all rows, each climb that beats all
// the climbs before it, and returns the best. What happens to a climb depends
// on no later one, so more of them cannot make the result worse.
func (sp *space) refineBest(ctx context.Context, t trial, climbs []*climb, step func()) (best *climb, failure error) {
	r := refiner{space: sp, trial: t, record: math.Inf(-1)}
	for n, c := range climbs {
		refined, err := r.consider(ctx, c, n == 0)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Near ties go to the earlier climb, so that rounding does not pick the winner.
		if failure = cmp.Or(failure, err); refined != nil && (best == nil || refined.logEvidence() > best.logEvidence()+1e-6) {
			best = refined
		}
		step()
	}
	return best, failure
}

type refiner struct {
	*space
	trial  trial
	whole  *gp.Evaluator // on all rows, made when first needed
	seen   []float64     // the evidences of the optima on the subsample
	record float64       // the best evidence on all rows before refining
}

// consider returns c refined, or nil if it does not deserve that.
func (r *refiner) consider(ctx context.Context, c *climb, first bool) (*climb, error) {
	if c == nil {
		return nil, nil
	}
	if r.trial.rows > 0 {
		const same = 0.1
		if slices.ContainsFunc(r.seen, func(e float64) bool { return math.Abs(e-c.logEvidence()) < same }) {
			return nil, nil
		}
		r.seen = append(r.seen, c.logEvidence())
		var err error
		if c, err = r.transfer(ctx, c, first); err != nil {
			return nil, err
		}
	}
	if c.logEvidence() < r.record+roughly {
		return nil, nil
	}
	r.record = c.logEvidence()
	return r.finish(ctx, c)
}

// transfer moves a climb from the subsample to all rows. The first starts again
// from the given values if those are better there, as in a warm start.
func (r *refiner) transfer(ctx context.Context, from *climb, first bool) (*climb, error) {
	c, err := r.climbOnAllRows(ctx, from.values())
	if first {
		given, failure := r.climbOnAllRows(ctx, r.given())
		if failure == nil && (err != nil || given.logEvidence() > c.logEvidence()) {
			return given, nil
		}
	}
	if err == nil {
		c.Inherit(from.Descent, float64(r.survey.x.Len)/float64(r.trial.rows))
	}
	return c, err
}

func (r *refiner) climbOnAllRows(ctx context.Context, values []float64) (*climb, error) {
	if r.whole == nil || r.choosesPoints() {
		m, err := r.model.WithParams(values)
		if err != nil {
			return nil, err
		}
		if r.whole, err = m.Evaluator(ctx, r.survey.data); err != nil {
			return nil, err
		}
	}
	return r.newClimb(ctx, r.whole, values)
}

// finish climbs to the top. Inducing points suit the parameters that they were
// chosen for, so it chooses them again for as long as that helps.
func (r *refiner) finish(ctx context.Context, c *climb) (*climb, error) {
	rows := float64(r.survey.x.Len)
	if !r.choosesPoints() {
		return c, c.run(ctx, exactly*max(1, rows/100), mostSteps)
	}
	const rounds = 4
	tolerance := max(roughly, 1e-5*rows)
	for round := 1; ; round++ {
		if err := c.run(ctx, tolerance, mostSteps); err != nil || round == rounds {
			return c, err
		}
		next, err := r.climbOnAllRows(ctx, c.values())
		if err != nil || next.logEvidence() < c.logEvidence()+100*tolerance {
			return c, nil
		}
		next.Inherit(c.Descent, 1)
		c = next
	}
}
