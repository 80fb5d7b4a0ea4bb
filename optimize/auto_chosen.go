package optimize

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/choice"
	"example.com/covary/internal/fitting/levels"
)

// chooseOrSimplify is choose, and again with even Gaussian noise if a richer kind won its trial and then could not be fitted.
func (a *auto) chooseOrSimplify(ctx context.Context) error {
	simpler := *a
	err := a.choose(ctx)
	choseNoise := slices.ContainsFunc(a.result.Reasons, func(w Warning) bool { return w.Kind == choice.Noise || w.Kind == choice.Likelihood })
	if !errors.Is(err, gp.ErrModel) || !choseNoise {
		return err
	}
	*a = simpler
	a.KeepLikelihood, a.KeepNoise = true, true
	a.explain(choice.Likelihood, "plain Gaussian noise, as the kind that predicted better on trial could not be fitted to all the rows")
	return a.choose(ctx)
}

// choose finds the whole model, and conditions it on all the rows.
func (a *auto) choose(ctx context.Context) error {
	request := a.observeOutputs(ctx, choice.Request{
		Model: a.Model, Bounds: a.bounds, Effort: int(a.Effort), Settings: a.Settings,
		OpenLikelihood: !a.KeepLikelihood, OpenScale: !a.KeepScale, OpenNoise: !a.KeepNoise, OpenBounds: !a.Unbounded,
		Single: a.Marginalize != nil && *a.Marginalize || a.Priors != nil,
	})
	chosen, err := choice.Choose(ctx, a.data, request)
	if err != nil {
		return err
	}
	a.bounds, a.result.Reasons, a.result.Warnings = chosen.Bounds, append(a.result.Reasons, chosen.Reasons...), chosen.Warnings
	a.data = chosen.Data
	if !chosen.Start {
		return a.average(ctx, chosen.Members)
	}
	m := chosen.Members[0].Model
	m.Solver = a.Model.Solver
	m, err = a.withSolver(ctx, m)
	if err == nil {
		m, err = a.tryTwoScales(ctx, m, chosen.TwoScales)
	}
	if err != nil {
		return err
	}
	if chosen.Warm {
		a.Starts = cmp.Or(a.Starts, 1)
	}
	if levels.OutputColumn(a.data.Labels) >= 0 && a.Effort != Thorough {
		a.Starts = cmp.Or(a.Starts, outputStarts)
	}
	err = a.fit(ctx, m)
	// A parameter on a bound is a hint on how to write the kernel, which the caller did not.
	a.result.Warnings = slices.DeleteFunc(a.result.Warnings, func(w Warning) bool { return w.Kind == AtBound })
	return err
}

// tryTwoScales returns m, or the kernel with a rough term added if the data are a large
// field that shows both. One length cannot describe the detail and also reach across gaps.
func (a *auto) tryTwoScales(ctx context.Context, m gp.Model, kernel string) (gp.Model, error) {
	const large = 5000
	if gp.TraitsOf(m.Solver).Neighbors == 0 || len(a.data.Y) <= large {
		return m, nil
	}
	twoScales, err := CompleteWith(kernel, m, a.data)
	if err != nil {
		return m, err
	}
	best, m, err := Screen(ctx, []gp.Model{m, twoScales}, a.data, &a.Settings)
	if best > 0 {
		a.explain(ChoseKernel, "a subsample clearly favours two scales over %s alone; %v overrides that", choice.DefaultKernel, fault.Use("Kernel", ""))
	}
	a.Starts = 1
	return m, err
}

// average conditions models whose parameters are settled.
func (a *auto) average(ctx context.Context, chosen []choice.Member) error {
	solver := a.Model.Solver
	if solver == nil {
		solver, a.result.WhySolver = ascent.SolverForFitted(ctx, chosen[0].Model, a.data)
	}
	members := make([]gp.Member, len(chosen))
	step := ascent.Stage(a.Settings, "conditioning", len(chosen))
	for i, member := range chosen {
		member.Model.Solver = solver
		posterior, err := member.Model.Condition(ctx, a.data)
		if err != nil {
			return err
		}
		members[i] = gp.Member{Posterior: posterior, Weight: member.Weight}
		step()
	}
	a.take(unfitted(members[0].Posterior))
	if len(members) == 1 {
		return nil
	}
	stack, err := gp.NewStack(members...)
	a.result.Predictor = stack
	return err
}

// unfitted returns a posterior as the result of a fit that took no step.
func unfitted(p *gp.Posterior) *Result {
	r := &Result{Posterior: p}
	for _, param := range p.Model().Params() {
		r.Params = append(r.Params, Estimate{Param: param})
	}
	return r
}
