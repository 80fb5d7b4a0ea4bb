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
	if r.trial.rows == 0 {
		if !r.isRecord(c) {
			return nil, nil
		}
		return r.finish(ctx, c)
	}
	const same = 0.1
	if slices.ContainsFunc(r.seen, func(e float64) bool { return math.Abs(e-c.logEvidence()) < same }) {
		return nil, nil
	}
	r.seen = append(r.seen, c.logEvidence())
	moved, err := r.transfer(ctx, c)
	if first { // as in a warm start, the given values may beat what a subsample can tell
		if given, failure := r.climbOnAllRows(ctx, r.given()); failure == nil && (err != nil || given.logEvidence() > moved.logEvidence()) {
			r.isRecord(given)
			return r.finish(ctx, given)
		}
	}
	if err != nil || !r.isRecord(moved) {
		return nil, err
	}
	if nearer, err := r.halfway(ctx, c); err == nil && nearer != nil && nearer.logEvidence() > moved.logEvidence() {
		moved = nearer
	}
	return r.finish(ctx, moved)
}

// isRecord reports whether c is the best so far, and notes it if so.
func (r *refiner) isRecord(c *climb) bool {
	if c.logEvidence() < r.record+roughly {
		return false
	}
	r.record = c.logEvidence()
	return true
}

// transfer moves a climb from a subsample to all rows.
func (r *refiner) transfer(ctx context.Context, from *climb) (*climb, error) {
	c, err := r.climbOnAllRows(ctx, from.values())
	if err == nil {
		c.inherit(from)
	}
	return c, err
}

// halfway continues a climb on a larger subsample that costs a fraction of all
// rows, and then moves it to them. Few costly steps are left after that. It
// returns nil if there is no room for such a stage.
func (r *refiner) halfway(ctx context.Context, from *climb) (*climb, error) {
	const saving = 7
	m, err := r.unpinned(from.values())
	if err != nil {
		return nil, err
	}
	whole, err := m.Cost(r.survey.data)
	if err != nil {
		return nil, err
	}
	draw := r.survey.subsampler()
	for rows := r.survey.x.Len / 2; rows >= 2*r.trial.rows; rows /= 2 {
		d, err := draw(rows)
		if err != nil {
			return nil, err
		}
		if cost, err := m.Cost(d); err != nil || cost > whole/saving {
			continue
		}
		e, err := m.Evaluator(ctx, d)
		if err != nil {
			return nil, err
		}
		c, err := r.newClimb(ctx, e, from.values())
		if err != nil {
			return nil, err
		}
		c.inherit(from)
		if err := c.run(ctx, perRow*float64(rows), mostSteps); err != nil {
			return nil, err
		}
		return r.transfer(ctx, c)
	}
	return nil, nil
}

func (r *refiner) climbOnAllRows(ctx context.Context, values []float64) (*climb, error) {
	if r.whole == nil || r.choosesPoints() {
		m, err := r.unpinned(values)
		if err != nil {
			return nil, err
		}
		if r.whole, err = m.Evaluator(ctx, r.survey.data); err != nil {
			return nil, err
		}
	}
	return r.newClimb(ctx, r.whole, values)
}

// unpinned returns the model with the given values, and without any inducing
// points that were chosen for other values.
func (r *refiner) unpinned(values []float64) (gp.Model, error) {
	m, err := r.model.WithParams(values)
	if r.choosesPoints() {
		m.Solver = gp.Inducing{Count: r.model.Solver.(gp.Inducing).Count}
	}
	return m, err
}

// finish climbs to the top. Inducing points suit the parameters that they were
// chosen for, so it chooses them again for as long as that helps.
func (r *refiner) finish(ctx context.Context, c *climb) (*climb, error) {
	rows := float64(r.survey.x.Len)
	if !r.choosesPoints() {
		tolerance := exactly * max(1, rows/100)
		err := c.run(ctx, tolerance, mostSteps)
		if r.trial.rows == 0 {
			c.Polish(ctx, tolerance)
		}
		return c, err
	}
	const rounds = 4
	tolerance := roughly / 100
	if r.trial.rows > 0 {
		tolerance = perRow * rows
	}
	for round := 1; ; round++ {
		if err := c.run(ctx, tolerance, mostSteps); err != nil || round == rounds {
			return c, err
		}
		next, err := r.climbOnAllRows(ctx, c.values())
		if err != nil || next.logEvidence() < c.logEvidence()+10*tolerance {
			return c, nil
		}
		next.inherit(c)
		c = next
	}
}
