package optimize

import (
	"cmp"
	"context"
	"slices"

	"example.com/covary/gp"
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
