package optimize

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/numeric/parallel"
)

// round tries the neighbours of the best model, giving more effort to fewer of
// them at each stage, and reports whether one of them is better.
func (s *search) round(ctx context.Context) bool {
	const briefSteps, shortlist, finalists = 12, 16, 4
	s.grammar.cycles = proposeCycles(ctx, s.best)
	candidates := s.neighbours(ctx)
	candidates = candidates[:min(len(candidates), shortlist, s.budget-s.Tried)]
	s.Tried += len(candidates)
	candidates = advance(ctx, candidates, func(ctx context.Context, c *candidate) error {
		defer s.step()
		return c.ascend(ctx, briefSteps)
	})
	candidates = advance(ctx, candidates[:min(len(candidates), finalists)], func(ctx context.Context, c *candidate) error { return c.finish(ctx) })
	if len(candidates) == 0 || candidates[0].score <= s.best.score+0.1 {
		return false
	}
	s.accept(candidates[0])
	return true
}

// neighbours returns the models one step from the best, the most promising first.
func (s *search) neighbours(ctx context.Context) []*candidate {
	type proposal struct {
		structure structure
		model     gp.Model
		stats     *datastats.Summary
	}
	var proposals []proposal
	seen := map[string]bool{}
	propose := func(p proposal) {
		key := p.structure.key() + p.stats.Transform.String()
		if !s.visited[key] && !seen[key] {
			proposals, seen[key] = append(proposals, p), true
		}
	}
	best := s.best.fitted()
	for _, stats := range s.scales {
		if stats == s.best.Stats {
			continue
		}
		space, err := hyper.New(best, s.best.Stats)
		if err == nil {
			space, err = onOtherScale(space, stats)
		}
		if err == nil {
			propose(proposal{s.best.structure.withValues(space.Given(), stats), space.Model, stats})
		}
	}
	for _, structure := range s.grammar.neighbours(s.best.structure) {
		propose(proposal{structure, best, s.best.Stats})
	}
	candidates := make([]*candidate, len(proposals))
	_ = parallel.For(ctx, len(proposals), func(ctx context.Context, i int) error { // a failed candidate stays nil
		rng := rand.New(rand.NewPCG(s.seed, uint64(len(s.Steps)<<20+i)))
		candidates[i], _ = newCandidate(ctx, proposals[i].structure, proposals[i].model, proposals[i].stats, rng)
		return nil
	})
	return ranked(candidates)
}

// advance applies a stage to each candidate, and returns those that
// came through it, best first.
func advance(ctx context.Context, candidates []*candidate, stage func(context.Context, *candidate) error) []*candidate {
	survivors := make([]*candidate, len(candidates))
	_ = parallel.For(ctx, len(candidates), func(ctx context.Context, i int) error { // cancellation leaves the rest nil
		if stage(ctx, candidates[i]) == nil {
			survivors[i] = candidates[i]
		}
		return nil
	})
	return ranked(survivors)
}

func ranked(candidates []*candidate) []*candidate {
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c == nil || math.IsInf(c.score, -1) })
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	return candidates
}
