package optimize

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
)

// refineBest takes to full precision, on all rows, each ascent that beats all
// those before it, and returns the best. What happens to an ascent depends on
// no later one, so more of them cannot make the result worse.
func refineBest(ctx context.Context, space *hyper.Space, on screening, ascents []*ascent, step func()) (best *ascent, failure error) {
	r := refiner{space: space, screening: on, record: math.Inf(-1)}
	for n, a := range ascents {
		refined, err := r.consider(ctx, a, n == 0)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		failure = cmp.Or(failure, err)
		// Near ties go to the earlier ascent, so that rounding does not pick the winner.
		if refined != nil && (best == nil || refined.logEvidence() > best.logEvidence()+1e-6) {
			best = refined
		}
		step()
	}
	return best, failure
}

type refiner struct {
	space     *hyper.Space
	screening screening
	whole     *gp.Evaluator // on all rows, made when first needed
	seen      []float64     // the evidences of the optima on the subsample
	record    float64       // the best evidence on all rows before refining
}

// consider returns a refined, or nil if it does not deserve that.
func (r *refiner) consider(ctx context.Context, a *ascent, first bool) (*ascent, error) {
	if a == nil {
		return nil, nil
	}
	if r.screening.usesAllRows() {
		if !r.isRecord(a) {
			return nil, nil
		}
		return r.finish(ctx, a)
	}
	const same = 0.1
	if slices.ContainsFunc(r.seen, func(e float64) bool { return math.Abs(e-a.logEvidence()) < same }) {
		return nil, nil
	}
	r.seen = append(r.seen, a.logEvidence())
	moved, err := r.transfer(ctx, a)
	if first { // as in a warm start, the given values may beat what a subsample can tell
		given, failure := r.startOnAllRows(ctx, r.space.Given())
		if failure == nil && (err != nil || given.logEvidence() > moved.logEvidence()) {
			r.isRecord(given)
			return r.finish(ctx, given)
		}
	}
	if err != nil || !r.isRecord(moved) {
		return nil, err
	}
	nearer, err := r.halfway(ctx, a)
	if err == nil && nearer != nil && nearer.logEvidence() > moved.logEvidence() {
		moved = nearer
	}
	return r.finish(ctx, moved)
}

// isRecord reports whether a is the best so far, and notes it if so.
func (r *refiner) isRecord(a *ascent) bool {
	if a.logEvidence() < r.record+roughTolerance {
		return false
	}
	r.record = a.logEvidence()
	return true
}

// transfer moves an ascent from a subsample to all rows.
func (r *refiner) transfer(ctx context.Context, from *ascent) (*ascent, error) {
	a, err := r.startOnAllRows(ctx, from.values())
	if err == nil {
		a.inherit(from)
	}
	return a, err
}

// halfway continues an ascent on a larger subsample that costs a fraction of all
// rows, and then moves it to them. Few costly steps are left after that. It
// returns nil if there is no room for such a stage.
func (r *refiner) halfway(ctx context.Context, from *ascent) (*ascent, error) {
	const saving = 7
	m, err := r.unpinned(from.values())
	if err != nil {
		return nil, err
	}
	whole, err := m.Cost(r.space.Stats.Data)
	if err != nil {
		return nil, err
	}
	for rows := r.space.Stats.X.Len / 2; rows >= 2*len(r.screening.Origin); rows /= 2 {
		d, err := r.space.Stats.Subsample(rows)
		if err != nil {
			return nil, err
		}
		cost, err := m.Cost(d.Data)
		if err != nil || cost > whole/saving {
			continue
		}
		e, err := m.Evaluator(ctx, d.Data)
		if err != nil {
			return nil, err
		}
		a, err := newAscent(ctx, r.space, e, from.values())
		if err != nil {
			return nil, err
		}
		a.inherit(from)
		if err := a.run(ctx, tolerancePerRow*float64(rows), maxSteps); err != nil {
			return nil, err
		}
		return r.transfer(ctx, a)
	}
	return nil, nil
}

func (r *refiner) startOnAllRows(ctx context.Context, values []float64) (*ascent, error) {
	if r.whole == nil || choosesPoints(r.space.Model) {
		m, err := r.unpinned(values)
		if err != nil {
			return nil, err
		}
		r.whole, err = m.Evaluator(ctx, r.space.Stats.Data)
		if err != nil {
			return nil, err
		}
	}
	return newAscent(ctx, r.space, r.whole, values)
}

// unpinned returns the model with the given values, and without any inducing
// points that were chosen for other values.
func (r *refiner) unpinned(values []float64) (gp.Model, error) {
	m, err := r.space.Model.WithParams(values)
	if choosesPoints(r.space.Model) {
		m.Solver = gp.Inducing{Count: r.space.Model.Solver.(gp.Inducing).Count}
	}
	return m, err
}

// finish ascends to the top. Inducing points suit the parameters that they were
// chosen for, so it chooses them again for as long as that helps.
func (r *refiner) finish(ctx context.Context, a *ascent) (*ascent, error) {
	rows := float64(r.space.Stats.X.Len)
	if !choosesPoints(r.space.Model) {
		tolerance := fineTolerance * max(1, rows/100)
		err := a.run(ctx, tolerance, maxSteps)
		if r.screening.usesAllRows() {
			a.Polish(ctx, tolerance)
		}
		return a, err
	}
	const rounds = 4
	tolerance := roughTolerance / 100
	if !r.screening.usesAllRows() {
		tolerance = tolerancePerRow * rows
	}
	for round := 1; ; round++ {
		if err := a.run(ctx, tolerance, maxSteps); err != nil || round == rounds {
			return a, err
		}
		next, err := r.startOnAllRows(ctx, a.values())
		if err != nil || next.logEvidence() < a.logEvidence()+10*tolerance {
			return a, nil
		}
		next.inherit(a)
		a = next
	}
}

// choosesPoints reports whether m leaves its inducing points to be chosen.
func choosesPoints(m gp.Model) bool {
	inducing, ok := m.Solver.(gp.Inducing)
	return ok && (inducing.Points == nil || inducing.Count > 0)
}
