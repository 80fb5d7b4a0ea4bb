package search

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

// stages are the stages of a round: so many of the best candidates take so many more steps.
var stages = []struct{ candidates, steps int }{{16, 3}, {8, 3}, {4, 5}, {3, 80}}

// round races the neighbours of the best model, giving more effort to fewer of
// them in each stage, and reports whether one of them is better.
func (s *search) round(ctx context.Context) bool {
	s.grammar.cycles = proposeCycles(ctx, s.best)
	candidates := s.neighbours(ctx)
	candidates = candidates[:min(len(candidates), stages[0].candidates, s.budget-s.Tried)]
	s.Tried += len(candidates)
	for n, stage := range stages {
		candidates = advance(ctx, candidates[:min(len(candidates), stage.candidates)], func(ctx context.Context, c *candidate) error {
			if n == 0 {
				defer s.step()
			}
			return c.ascend(ctx, stage.steps, s.best)
		})
		candidates = s.hopeful(candidates)
	}
	candidates = advance(ctx, candidates, func(ctx context.Context, c *candidate) error { return c.finish(ctx) })
	if len(candidates) == 0 || candidates[0].score <= s.best.score+0.1 {
		return false
	}
	s.accept(candidates[0])
	return true
}

// hopeful drops the ranked candidates that have no prospect of beating both the
// first of them and the best model so far.
func (s *search) hopeful(candidates []*candidate) []*candidate {
	const margin = 4 // about the most by which the curvature changes their order
	if len(candidates) == 0 {
		return nil
	}
	target := max(candidates[0].guess, s.best.guess) - margin
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return c.guess+c.mayGain < target })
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
		space, err := hyper.New(best, s.best.Stats, s.priors)
		if err == nil {
			space, err = hyper.OnOtherScale(space, stats)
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
		candidates[i], _ = s.newCandidate(ctx, proposals[i].structure, proposals[i].model, proposals[i].stats, rng)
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
