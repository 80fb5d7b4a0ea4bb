// Package search grows a kernel from simple parts, by the integrated evidence (Duvenaud et al., 2013).
package search

import (
	"cmp"
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/kernels"
)

// Discovery is the outcome of Search.
type Discovery struct {
	// Fit is the best model found, fitted to all rows.
	Fit *ascent.Result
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

// Search is optimize.Search, which documents it.
func Search(ctx context.Context, base gp.Model, d gp.Data, s *ascent.Settings) (*Discovery, error) {
	settings, err := ascent.Checked(s)
	if err != nil {
		return nil, err
	}
	if err := d.Check(); err != nil {
		return nil, err
	}
	base = complete.WithLikelihood(base, d)
	base.Trend = levels.Trend(base.Trend, d)
	lasting := context.WithoutCancel(ctx)
	run, err := newSearch(lasting, base, d, settings)
	if err != nil {
		return nil, err
	}
	for better := true; better && run.Tried < run.budget; {
		better = run.round(ctx)
	}
	m := run.best.fitted()
	m.Solver = base.Solver
	if m.Solver == nil {
		m, _, err = ascent.ChooseSolver(ctx, m, d)
		if err != nil {
			return nil, err
		}
	}
	stats, err := run.whole.For(lasting, m)
	if err != nil {
		return nil, err
	}
	space, err := hyper.New(m, stats, settings.Priors)
	if err != nil {
		return nil, err
	}
	settings.Starts = cmp.Or(settings.Starts, 1)
	run.Fit, err = ascent.Maximize(ctx, space, settings)
	run.Interrupted = ctx.Err() != nil
	if run.Interrupted {
		run.Fit, err = ascent.NewResult(lasting, space, m)
	}
	if err != nil {
		return nil, err
	}
	if run.Interrupted {
		run.Fit.Warnings = append(run.Fit.Warnings, fault.Warn(diagnosis.Interrupted, "the search was stopped after %d models; this is the best so far", run.Tried))
	}
	return &run.Discovery, nil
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
	priors  map[string]hyper.Prior
	step    func()
}

func newSearch(ctx context.Context, base gp.Model, d gp.Data, settings ascent.Settings) (*search, error) {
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
	bothScales := !settings.KeepScale && hyper.CanSwitchScale(base, d)
	if err := s.start(ctx, base, rows, bothScales); err != nil {
		return nil, rows.Renumber(err)
	}
	s.step = ascent.Stage(settings, "searching", s.budget)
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
	base = complete.WithTotalNoise(base, stats)
	space, err := hyper.New(base, stats, s.priors)
	if err != nil {
		return err
	}
	distinct, err := ascent.WithoutCopies(ctx, space)
	if err != nil {
		return err
	}
	stats = distinct.Space.Stats
	s.scales = []*datastats.Summary{stats}
	if bothScales {
		other, err := stats.For(ctx, hyper.SwitchScale(base, stats.Data))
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
