package optimize

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/parallel"
)

// round tries the neighbours of the best model, giving more effort to fewer of
// them at each stage, and reports whether one of them is better.
func (s *search) round(ctx context.Context) bool {
	const briefly, climbers, finalists = 12, 16, 4
	s.grammar.cycles = proposeCycles(ctx, s.best)
	attempts := s.neighbours(ctx)
	attempts = attempts[:min(len(attempts), climbers, s.budget-s.Tried)]
	s.Tried += len(attempts)
	attempts = advance(ctx, attempts, func(ctx context.Context, a *attempt) error {
		defer s.step()
		return a.climb(ctx, briefly)
	})
	attempts = advance(ctx, attempts[:min(len(attempts), finalists)], func(ctx context.Context, a *attempt) error { return a.finish(ctx) })
	if len(attempts) == 0 || attempts[0].score <= s.best.score+0.1 {
		return false
	}
	s.accept(attempts[0])
	return true
}

// neighbours returns attempts at the models one step from the best, the most promising first.
func (s *search) neighbours(ctx context.Context) []*attempt {
	type move struct {
		structure structure
		model     gp.Model
		data      *survey
	}
	var moves []move
	seen := map[string]bool{}
	propose := func(m move) {
		if key := m.structure.key() + m.data.transform.String(); !s.visited[key] && !seen[key] {
			moves, seen[key] = append(moves, m), true
		}
	}
	best := s.best.fitted()
	for _, data := range s.scales {
		if data == s.best.survey {
			continue
		}
		sp, err := newSpace(best, s.best.survey)
		if err == nil {
			sp, err = sp.onOtherScale(data)
		}
		if err == nil {
			propose(move{s.best.structure.withValues(sp.given(), data), sp.model, data})
		}
	}
	for _, structure := range s.grammar.neighbours(s.best.structure) {
		propose(move{structure, best, s.best.survey})
	}
	attempts := make([]*attempt, len(moves))
	_ = parallel.For(ctx, len(moves), func(ctx context.Context, i int) error { // a failed attempt stays nil
		rng := rand.New(rand.NewPCG(s.seed, uint64(len(s.Steps)<<20+i)))
		attempts[i], _ = newAttempt(ctx, moves[i].structure, moves[i].model, moves[i].data, rng)
		return nil
	})
	return ranked(attempts)
}

// advance applies a stage to each attempt, and returns those that
// came through it, best first.
func advance(ctx context.Context, attempts []*attempt, stage func(context.Context, *attempt) error) []*attempt {
	through := make([]*attempt, len(attempts))
	_ = parallel.For(ctx, len(attempts), func(ctx context.Context, i int) error { // cancellation leaves the rest nil
		if stage(ctx, attempts[i]) == nil {
			through[i] = attempts[i]
		}
		return nil
	})
	return ranked(through)
}

func ranked(attempts []*attempt) []*attempt {
	attempts = slices.DeleteFunc(attempts, func(a *attempt) bool { return a == nil || math.IsInf(a.score, -1) })
	slices.SortStableFunc(attempts, func(a, b *attempt) int { return cmp.Compare(b.score, a.score) })
	return attempts
}
