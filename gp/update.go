package gp

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
)

// Update returns the posterior given d as well. To rounding, it is the one that
// conditioning on all the rows gives. The parameters stay as they are. The noise
// of d is independent of the earlier rows'.
//
// A row costs O(N²) under [Dense], and O(1) under [StateSpace] if it is later
// than all before it. Both are amortised: each time the rows have doubled, the
// model is conditioned afresh, and a solver or inducing points that were left
// open are chosen again. So are inducing points as soon as the variance that
// they miss has doubled, as it does when new rows lie beyond them. Saving and
// loading in between changes none of that. Under a [Likelihood] or [VaryingNoise],
// every call conditions afresh. Censored rows turn Gaussian noise into [Tobit].
//
// The notes, clocks and markers in d's labels are added to the model's, and so are new levels; levels
// that both name are matched by name. Once d itself has passed its checks,
// an error counts its rows after those of p.
func (p *Posterior) Update(ctx context.Context, d Data) (*Posterior, error) {
	more, err := d.view()
	if err != nil {
		return nil, err
	}
	if more.x.Len == 0 {
		return p, nil
	}
	if err := p.checkInputs(more.x.Set); err != nil {
		return nil, err
	}
	if old, given := p.data.labels.Inputs, more.labels.Inputs; len(old) > 0 && len(given) > 0 && !slices.EqualFunc(old, given, Column.is) {
		return nil, fmt.Errorf("%w: the new rows have the inputs %v and the model %v; put the columns in the model's order", ErrData, given, old)
	}
	old := p.data
	old.labels.Levels, err = old.labels.mergeLevels(more.labels, more.x.Set)
	if err != nil {
		return nil, err
	}
	all := old.append(more)
	if p.model.Likelihood == nil && d.HasCensored() {
		censoring := *p
		censoring.model.Likelihood = Tobit()
		return censoring.recondition(ctx, all)
	}
	if p.hasDoubled(all.x.Len) {
		return p.recondition(ctx, all)
	}
	updated, err := p.extend(ctx, all, more)
	if err != nil && p.model.Solver == nil && !p.solver.Traits().HoldsRows { // the new rows may call for another choice
		return p.recondition(ctx, all)
	}
	if err != nil {
		return nil, err
	}
	if choosesPoints(p.solver) && updated.choiceNow().Penalty > 2*p.chosen.Penalty+1 {
		return p.recondition(ctx, all)
	}
	return updated, nil
}

// choice is how things stood when a solver chose its points: the number of rows,
// and what the variance that the points miss cost the evidence.
type choice struct {
	Rows    int     `json:"rows"`
	Penalty float64 `json:"penalty"`
}

func (p *Posterior) choiceNow() choice {
	return choice{Rows: p.Len(), Penalty: p.inner.Functions[0].Summary().Penalty}
}

// hasDoubled reports whether growing to so many rows calls for a fresh start.
// Unless points were chosen, it goes by powers of two, which a file need not remember.
func (p *Posterior) hasDoubled(rows int) bool {
	if choosesPoints(p.solver) {
		return rows >= 2*p.chosen.Rows
	}
	return bits.Len(uint(rows)) > bits.Len(uint(p.Len()))
}

// extend conditions on all the rows, of which more are new, with p's solver as it is.
func (p *Posterior) extend(ctx context.Context, all, more dataset) (*Posterior, error) {
	if p.inner.Iterative() {
		return p.conditionAgain(ctx, all)
	}
	problem, err := p.inner.Append(all.rows(), more.rows())
	if err != nil { // conditioning fails alike, and counts the rows as it always does
		return p.conditionAgain(ctx, all)
	}
	// Looking for repeats takes O(N) time. If the solver finds them itself, it is done only to name the rows.
	if !p.solver.Traits().Series {
		if err := latent.CheckRepeats(problem.Gaussian(), p.Len()); err != nil {
			return nil, err
		}
	}
	inner, err := problem.Extend(ctx, p.inner)
	if err != nil {
		return nil, cmp.Or(latent.CheckRepeats(problem.Gaussian(), p.Len()), err)
	}
	return &Posterior{model: p.model, solver: p.solver, data: all, inner: inner, chosen: p.chosen}, nil
}

// conditionAgain conditions afresh, and keeps the solver's choices.
func (p *Posterior) conditionAgain(ctx context.Context, data dataset) (*Posterior, error) {
	again, err := p.model.condition(ctx, data, p.solver)
	if err != nil {
		return nil, err
	}
	again.chosen = p.chosen
	return again, nil
}

// recondition conditions afresh, and makes again the choices that the model leaves open.
func (p *Posterior) recondition(ctx context.Context, data dataset) (*Posterior, error) {
	if p.model.Solver == nil {
		return p.model.condition(ctx, data, nil)
	}
	return p.model.condition(ctx, data, p.model.Solver.Afresh())
}

// KeepLast returns the posterior given only the last n rows, conditioned afresh.
// Calling it whenever a stream has reached 2n rows bounds its memory.
func (p *Posterior) KeepLast(ctx context.Context, n int) (*Posterior, error) {
	if n < 0 {
		return nil, fmt.Errorf("%w: cannot keep %d rows", ErrData, n)
	}
	if n >= p.Len() {
		return p, nil
	}
	return p.recondition(ctx, p.data.pick(points.UpTo(p.Len())[p.Len()-n:]))
}

// Update is [Posterior.Update] for any predictor. In a mixture, each weight is
// multiplied by how well its member predicted d. If d is far outside what every
// member allows, as a mistyped value is, the weights stay as they are. So do those of a stack.
func Update(ctx context.Context, p Predictor, d Data) (Predictor, error) {
	return rebuild(p, true, func(member *Posterior) (*Posterior, error) { return member.Update(ctx, d) })
}

// KeepLast is [Posterior.KeepLast] for any predictor. A mixture keeps its weights.
func KeepLast(ctx context.Context, p Predictor, n int) (Predictor, error) {
	return rebuild(p, false, func(member *Posterior) (*Posterior, error) { return member.KeepLast(ctx, n) })
}
