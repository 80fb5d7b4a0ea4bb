package optimize

import (
	"cmp"
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/levels"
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
// periodograms of the data and of the residuals. With one input it also tries change
// points, and with categories an effect or a function for each level. If y is positive it also tries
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
	if err := d.Check(); err != nil {
		return nil, err
	}
	base = withLikelihood(base, d)
	base.Trend = levels.Trend(base.Trend, d)
	lasting := context.WithoutCancel(ctx)
	search, err := newSearch(lasting, base, d, settings)
	if err != nil {
		return nil, err
	}
	for better := true; better && search.Tried < search.budget; {
		better = search.round(ctx)
	}
	m := search.best.fitted()
	m.Solver = base.Solver
	if m.Solver == nil {
		m, _, err = chooseSolver(ctx, m, d)
		if err != nil {
			return nil, err
		}
	}
	stats, err := search.whole.For(lasting, m)
	if err != nil {
		return nil, err
	}
	space, err := hyper.New(m, stats, settings.Priors)
	if err != nil {
		return nil, err
	}
	settings.Starts = cmp.Or(settings.Starts, 1)
	search.Fit, err = maximize(ctx, space, settings)
	search.Interrupted = ctx.Err() != nil
	if search.Interrupted {
		search.Fit, err = newResult(lasting, space, m)
	}
	if err != nil {
		return nil, err
	}
	if search.Interrupted {
		search.Fit.Warnings = append(search.Fit.Warnings, warn(Interrupted, "the search was stopped after %d models; this is the best so far", search.Tried))
	}
	return &search.Discovery, nil
}

type search struct {
	Discovery
	grammar grammar
	whole   *datastats.Summary   // of all rows
	scales  []*datastats.Summary // of the rows in use, on each scale to try
	best    *candidate
	visited map[string]bool
	budget  int
	seed    uint64
	priors  map[string]Prior
	step    func()
}

func newSearch(ctx context.Context, base gp.Model, d gp.Data, settings Settings) (*search, error) {
	const mostRows = 700
	s := &search{budget: cmp.Or(settings.Budget, 150), seed: settings.Seed, priors: settings.Priors, visited: map[string]bool{}}
	whole, err := datastats.New(ctx, base, d)
	if err != nil {
		return nil, err
	}
	s.whole, s.grammar = whole, newGrammar(base, whole)
	rows := datastats.Subsample{Data: whole.Data}
	if whole.X.Len > mostRows {
		rows, err = whole.Subsample(mostRows)
		if err != nil {
			return nil, err
		}
	}
	bothScales := !settings.KeepScale && canSwitchScale(base, d)
	if err := s.start(ctx, base, rows, bothScales); err != nil {
		return nil, rows.Renumber(err)
	}
	s.step = settings.stage("searching", s.budget)
	return s, nil
}

// start summarises the rows on each scale to try, and fits noise alone to them.
func (s *search) start(ctx context.Context, base gp.Model, rows datastats.Subsample, bothScales bool) (err error) {
	stats := s.whole
	if rows.Origin != nil {
		stats, err = datastats.New(ctx, base, rows.Data)
		if err != nil {
			return err
		}
	}
	base.Kernel, base.Solver = kernels.Constant(0), nil
	base = withTotalNoise(base, stats)
	space, err := hyper.New(base, stats, s.priors)
	if err != nil {
		return err
	}
	distinct, err := withoutCopies(ctx, space)
	if err != nil {
		return err
	}
	stats = distinct.space.Stats
	s.scales = []*datastats.Summary{stats}
	if bothScales {
		other, err := stats.For(ctx, switchScale(base, stats.Data))
		if err != nil {
			return err
		}
		s.scales = append(s.scales, other)
	}
	first, err := s.newCandidate(ctx, nil, base, stats, nil)
	if err != nil {
		return err
	}
	if err := first.finish(ctx); err != nil {
		return err
	}
	s.accept(first)
	return nil
}

func (s *search) accept(a *candidate) {
	s.best = a
	s.visited[a.structure.key()+a.Model.Transform.String()] = true
	s.Steps = append(s.Steps, Step{a.fitted().Kernel, a.Model.Transform, a.logEvidence})
}
