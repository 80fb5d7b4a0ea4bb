package neighbors

import (
	"context"

	"example.com/covary/internal/numeric/lanes"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/solver"
)

// term is what the gradient needs of one row's regression.
type term struct {
	regression
	solved linalg.Matrix // C_set⁻¹·y for each column y of Y, by rows
}

// terms holds those of all the rows, so that the gradient need not solve the regressions again.
type terms struct {
	rows    []term
	numbers linalg.Matrix // what their slices refer to
}

// termSize is how many numbers a term of p refers to.
func (s Solver) termSize(p solver.Problem) int { return s.width(p) * (1 + p.Y.Dim) }

// roomForTerms returns space for the terms of p, or none if they would take too much memory.
func (w *workspace) roomForTerms(p solver.Problem) terms {
	const mostBytes, perTerm = 256 << 20, 16
	size := w.solver.termSize(p)
	if 8*float64(p.X.Len)*float64(size+perTerm) > float64(min(mostBytes, p.Memory/4)) {
		return terms{}
	}
	w.terms = terms{resized(w.terms.rows, p.X.Len), linalg.Wrap(p.X.Len, size, resized(w.terms.numbers.Data, p.X.Len*size))}
	return w.terms
}

// keep stores the batch's terms in dst, one for each lane, and their numbers in the rows of room.
func (b *batch) keep(dst []term, room linalg.Matrix, members sets) {
	y := b.problem.Y
	for lane, r := range b.regressions {
		size := len(r.members)
		r.members, r.coefficients = members.of(r.index), append(room.Row(lane)[:0], r.coefficients...)
		dst[lane] = term{r, linalg.Wrap(y.Dim, size, room.Row(lane)[size:])}
	}
	for c := range y.Dim {
		clear(b.vector)
		for lane, r := range b.regressions {
			column := y.Column(c)
			for j, member := range r.members {
				b.vector[j][lane] = column[member]
			}
		}
		b.factor.Forward(b.vector)
		b.factor.Backward(b.vector)
		for lane := range b.regressions {
			b.extract(dst[lane].solved.Row(c), lane)
		}
	}
}

// eachTerm shows visit the terms of all the rows, those of one task in order.
func (s *solution) eachTerm(ctx context.Context, visit func(*batch, *term)) error {
	n, sets := s.problem.X.Len, s.layout.earlier
	if s.kept.rows == nil {
		return s.covariance().regress(ctx, n, sets.choose, func(b *batch) {
			var solved [lanes.Count]term
			room := linalg.Borrow(lanes.Count, s.solver.termSize(s.problem))
			defer room.Release()
			b.keep(solved[:], room.Matrix, sets)
			for lane := range b.regressions {
				visit(b, &solved[lane])
			}
		})
	}
	return parallel.For(ctx, tasksFor(n), func(_ context.Context, task int) error {
		b := batch{covariance: s.covariance(), task: task, scratch: tile.Borrow()}
		defer b.scratch.Release()
		for i := task * taskSize; i < min(n, (task+1)*taskSize); i++ {
			visit(&b, &s.kept.rows[i])
		}
		return nil
	})
}
