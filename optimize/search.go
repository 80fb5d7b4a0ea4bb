package optimize

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/parallel"
	"example.com/covary/kernels"
)

// Discovery is the outcome of [Search].
type Discovery struct {
	// Fit is the best model found, fitted to all rows.
	Fit *Result
	// Steps are the models that the search moved through, from noise alone.
	Steps []Step
	// Tried is how much of the budget it used.
	Tried int
	// Interrupted says that the context ended the search early. The parameters
	// are then those that the search had reached, and were not refined.
	Interrupted bool
}

// Step is a model that was the best so far.
type Step struct {
	Kernel    kernels.Kernel
	Transform gp.Transform
	// LogEvidence is the Laplace approximation to the integrated one, on the
	// rows that the search used.
	LogEvidence float64
}

// Search finds a kernel for d. From noise alone it adds, multiplies, swaps and
// removes smooth, rough, periodic and linear parts, per column where there are
// several, for as long as that raises the integrated evidence. Periods come from
// periodograms of the data and of the residuals. If y is positive it also tries
// the other of the plain and log scales, unless Settings.KeepScale is set.
//
// Everything but the kernel is base's, and noise is fitted if base has none; so
// the usual base is gp.Model{Trend: gp.ConstantTrend()}. Above 700 rows the search
// uses a subsample, and only its result is fitted to all rows, with the solver of
// [ChooseSolver] if base names none.
//
// If ctx ends, Search returns the best model so far and no error, after the time
// that it takes to condition on the data once. A nil s gives the defaults.
func Search(ctx context.Context, base gp.Model, d gp.Data, s *Settings) (*Discovery, error) {
	settings, err := s.checked()
	if err != nil {
		return nil, err
	}
	lasting := context.WithoutCancel(ctx)
	search, err := newSearch(lasting, base, d, settings)
	if err != nil {
		return nil, err
	}
	for better := true; better && search.Tried < search.budget; {
		better = search.round(ctx)
	}
	m := search.best.fitted()
	if m.Solver = base.Solver; m.Solver == nil {
		if m, _, err = ChooseSolver(m, d); err != nil {
			return nil, err
		}
	}
	sp, err := examine(lasting, m, d)
	if err != nil {
		return nil, err
	}
	settings.Starts = cmp.Or(settings.Starts, 1)
	if search.Fit, err = sp.fit(ctx, settings); ctx.Err() != nil {
		search.Interrupted = true
		if search.Fit, err = sp.result(lasting, m, true); err == nil {
			search.Fit.Warnings = append(search.Fit.Warnings, warn(Interrupted, "the search was stopped after %d models; this is the best so far", search.Tried))
		}
	}
	if err != nil {
		return nil, err
	}
	return &search.Discovery, nil
}

type search struct {
	Discovery
	grammar grammar
	scales  []*survey // of the rows in use, on each scale to try
	best    *attempt
	visited map[string]bool
	budget  int
	seed    uint64
	step    func()
}

func newSearch(ctx context.Context, base gp.Model, d gp.Data, settings Settings) (*search, error) {
	const mostRows = 700
	s := &search{budget: cmp.Or(settings.Budget, 150), seed: settings.Seed, visited: map[string]bool{}}
	data, err := newSurvey(ctx, base, d)
	if err != nil {
		return nil, err
	}
	s.grammar = newGrammar(base, data)
	canSwitch := !settings.KeepScale && canSwitchScale(base, d)
	if d = data.data; data.x.Len > mostRows {
		if d, err = data.subsampler()(mostRows); err != nil {
			return nil, err
		}
	}
	for _, transform := range []gp.Transform{gp.NoTransform, gp.LogTransform} {
		if m := base; transform == base.Transform || canSwitch {
			m.Transform = transform
			if data, err = newSurvey(ctx, m, d); err != nil {
				return nil, err
			}
			s.scales = append(s.scales, data)
		}
	}
	data = s.scales[slices.IndexFunc(s.scales, func(scale *survey) bool { return scale.transform == base.Transform })]
	if base.Solver = nil; base.Noise == nil {
		base.Noise = gp.NoiseVariance(data.variance)
	}
	first, err := newAttempt(ctx, nil, base, data, nil)
	if err == nil {
		err = first.finish(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.accept(first)
	s.step = settings.stage("searching", s.budget)
	return s, nil
}

func newGrammar(base gp.Model, data *survey) grammar {
	g := grammar{smooth: "rbf", columns: []int{allColumns}}
	if data.x.Dim > 1 {
		g.columns = append(g.columns, upTo(data.x.Dim)...)
		return g
	}
	base.Kernel = kernels.RBF()
	if _, series := base.Solver.(gp.StateSpace); series || (base.Solver == nil && !denseWithin(affordableGradient/4, base, data.data)) {
		g.smooth, g.stationary = "matern52", true
	}
	return g
}

func (s *search) accept(a *attempt) {
	s.best = a
	s.visited[a.structure.key()+a.model.Transform.String()] = true
	s.Steps = append(s.Steps, Step{a.fitted().Kernel, a.model.Transform, a.logEvidence})
}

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
	for _, data := range s.scales {
		sp, err := newSpace(s.best.fitted(), s.best.survey)
		if err == nil && data != s.best.survey {
			if sp, err = sp.onOtherScale(data); err == nil {
				propose(move{s.best.structure.withValues(sp.given(), data), sp.model, data})
			}
		}
	}
	for _, structure := range s.grammar.neighbours(s.best.structure) {
		propose(move{structure, s.best.fitted(), s.best.survey})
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
