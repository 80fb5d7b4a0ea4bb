package gp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/covary/internal/solver"
)

// Update returns the posterior given d as well. To rounding, it is the one that
// conditioning on all the rows gives. The parameters stay as they are. The noise
// of d is independent of the earlier rows'.
//
// A row costs O(N²) under [Dense], and O(1) under [StateSpace] if it is later
// than all before it. Both are amortised: each time the rows have doubled, the
// model is conditioned afresh, and a solver or inducing points that were left
// open are chosen again. So are inducing points as soon as the variance that
// they miss has doubled, as it does when new rows lie beyond them. Once d itself
// has passed its checks, an error counts its rows after those of p.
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
	if old, given := p.system.data.labels.Inputs, more.labels.Inputs; len(old) > 0 && len(given) > 0 && !slices.Equal(old, given) {
		return nil, fmt.Errorf("%w: the new rows have the inputs %q and the model %q; put the columns in the model's order", ErrData, given, old)
	}
	if p.Len()+more.x.Len >= 2*p.system.framed {
		return p.recondition(ctx, p.system.data.append(more))
	}
	system, err := p.system.append(p.model, more)
	if err != nil { // conditioning fails alike, and counts the rows as it always does
		return p.recondition(ctx, p.system.data.append(more))
	}
	problem := system.problem(p.model)
	solution, err := p.extend(ctx, problem)
	if err != nil && p.model.Solver == nil && p.solver != (Dense{}) { // the new rows may call for another choice
		return p.recondition(ctx, system.data)
	} else if err != nil {
		return nil, err
	}
	if sparse, ok := p.solver.(Inducing); ok && sparse.Count > 0 && solution.Summary().Penalty > 2*p.firstPenalty+1 {
		return p.recondition(ctx, system.data)
	}
	updated, err := newPosterior(ctx, p.model, p.solver, system, solution)
	if err != nil {
		return nil, err
	}
	updated.firstPenalty = p.firstPenalty
	return updated, nil
}

// extend looks for repeats first, unless the solver is a filter. That cannot
// miss one, and looking would take O(N) time, so it is done only to name the rows.
func (p *Posterior) extend(ctx context.Context, problem solver.Problem) (solver.Solution, error) {
	if _, filters := p.solver.(StateSpace); !filters {
		if err := checkRepeats(problem, p.Len()); err != nil {
			return nil, err
		}
	}
	solution, err := p.solution.Extend(ctx, problem)
	if err != nil {
		return nil, cmp.Or(checkRepeats(problem, p.Len()), err)
	}
	return solution, nil
}

func (p *Posterior) recondition(ctx context.Context, data dataset) (*Posterior, error) {
	s := p.model.Solver
	if sparse, ok := s.(Inducing); ok && sparse.Count > 0 {
		s = Inducing{Count: sparse.Count}
	}
	return p.model.condition(ctx, data, s)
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
	last := make([]int, n)
	for i := range last {
		last[i] = p.Len() - n + i
	}
	return p.recondition(ctx, p.system.data.pick(last))
}

// Update is [Posterior.Update] for any predictor. In a mixture, each weight is
// multiplied by how well its member predicted d.
func Update(ctx context.Context, p Predictor, d Data) (Predictor, error) {
	return rebuild(p, true, func(member *Posterior) (*Posterior, error) { return member.Update(ctx, d) })
}

// KeepLast is [Posterior.KeepLast] for any predictor. A mixture keeps its weights.
func KeepLast(ctx context.Context, p Predictor, n int) (Predictor, error) {
	return rebuild(p, false, func(member *Posterior) (*Posterior, error) { return member.KeepLast(ctx, n) })
}
