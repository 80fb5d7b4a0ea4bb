package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// fitted is a model with all that is known about it.
type fitted struct {
	*dataset
	seen, unseen gp.Data
	trend        string

	best        *gp.Posterior // at the best parameters
	predictor   gp.Predictor  // what is saved and drawn
	params      []optimize.Estimate
	whySolver   string
	whyKernel   string              // unless empty, why it is not the default
	search      *optimize.Discovery // nil unless the kernel was searched for
	integral    *optimize.Integral  // nil unless the parameters were integrated out
	whyIntegral string              // unless empty, why they were, unasked
	warnings    []string

	residuals            *gp.Marginals // each row as the others predict it; nil where that does not exist
	leaveOneOut, heldOut *scores
	parts                []optimize.Explanation
	suggestions          []string
	setAside             optimize.Warning // of no kind unless Student's t has set rows aside
}

func (c *fitCommand) fit(cmd *cobra.Command, d *dataset) (f *fitted, err error) {
	f = &fitted{dataset: d, trend: c.model.trend}
	f.seen, f.unseen, err = d.split(c.holdout)
	if err != nil {
		return nil, err
	}
	if err := checkOutputRows(f.seen, d.outputs()); err != nil {
		return nil, err
	}
	if levelsOf(d.columns()) != nil {
		f.suggestions = append(f.suggestions, "for the effect of each level, and which inputs matter, run gpdemo effects on the saved model, with --plot")
	}
	if c.holdout > 0 && descends(f.seen) {
		f.warnings = append(f.warnings, "the rows run from latest to earliest, so --holdout scores the earliest, which is no forecast")
	}
	base, err := c.model.base()
	if err != nil {
		return nil, err
	}
	base, err = forTarget(base, d, f.seen)
	if err != nil {
		return nil, err
	}
	settings, done := c.model.settings(cmd)
	defer done()
	ctx := cmd.Context()
	switch {
	case c.noOptimize:
		err = f.condition(ctx, c.kernel, base)
	case c.searches():
		err = f.find(ctx, base, settings, c.averaging(cmd))
	default:
		var m gp.Model
		m, err = f.complete(ctx, c.kernel, base, settings, cmd.Flags().Changed("kernel"))
		if err == nil {
			err = f.optimize(ctx, m, settings, c.averaging(cmd))
		}
	}
	if err != nil {
		return nil, d.locate(err)
	}
	if base.Solver == nil { // the fitted values may suit another exact solver than the start values did
		f.whySolver = cmp.Or(f.best.Solver().Traits().Reason, f.whySolver)
	}
	return f, nil
}

// averaging is when to integrate over the parameters, and not take the best of them.
type averaging int

const (
	withFewRows averaging = iota
	always
	never
)

func (c *fitCommand) averaging(cmd *cobra.Command) averaging {
	switch {
	case c.marginalize:
		return always
	case cmd.Flags().Changed("marginalize"):
		return never
	}
	return withFewRows
}

// isDue reports whether to integrate. That repeats the fit, which is cheap where the rows are few.
func (a averaging) isDue(maximum *optimize.Result) bool {
	fewRows := slices.ContainsFunc(maximum.Warnings, func(w optimize.Warning) bool { return w.Kind == optimize.FewRows })
	return a == always || a == withFewRows && fewRows
}

// complete returns the model to fit, with its solver. A kernel that the user named stays as it is.
func (f *fitted) complete(ctx context.Context, kernel string, base gp.Model, s *optimize.Settings, named bool) (gp.Model, error) {
	m, err := optimize.CompleteWith(kernel, base, f.seen)
	if err != nil {
		return m, err
	}
	m, f.whySolver, err = withSolver(m, f.seen)
	if err != nil || named {
		return m, err
	}
	return f.tryTwoScales(ctx, m, base, s)
}

func (f *fitted) optimize(ctx context.Context, m gp.Model, s *optimize.Settings, when averaging) error {
	if when == always {
		return f.integrate(ctx, m, s, when)
	}
	maximum, err := optimize.Fit(ctx, m, f.seen, s)
	if err != nil {
		return err
	}
	if when.isDue(maximum) {
		return f.integrate(ctx, m, s, when)
	}
	f.take(maximum)
	return nil
}

func (f *fitted) integrate(ctx context.Context, m gp.Model, s *optimize.Settings, when averaging) (err error) {
	f.integral, err = optimize.Marginalize(ctx, m, f.seen, s)
	if err != nil {
		return err
	}
	if when == withFewRows {
		f.whyIntegral = fmt.Sprintf("because %s are too few to settle %d parameters; --marginalize=false takes the best ones alone",
			count(len(f.seen.Y), "row"), len(f.integral.Intervals))
	}
	f.take(f.integral.Fit)
	f.predictor = f.integral.Predictor
	f.warnings = append(f.warnings, messages(f.integral.Warnings)...)
	return nil
}

// find searches for a kernel. Ctrl-C ends the search, and not the command.
func (f *fitted) find(ctx context.Context, base gp.Model, s *optimize.Settings, when averaging) (err error) {
	searching, release := absorbInterrupt(ctx)
	f.search, err = optimize.Search(searching, base, f.seen, s)
	release()
	if err != nil {
		return err
	}
	m := f.search.Fit.Posterior.Model()
	if base.Solver == nil && !f.search.Fit.Posterior.Solver().Traits().Exact {
		again, why, err := optimize.ChooseSolver(m, f.seen)
		if err != nil {
			return err
		}
		if again.Solver != nil && again.Solver.String() == f.search.Fit.Posterior.Solver().String() { // else the fit has changed the answer
			f.whySolver = why
		}
	}
	if when.isDue(f.search.Fit) && !f.search.Interrupted {
		s.Starts = 1
		return f.integrate(ctx, m, s, when)
	}
	f.take(f.search.Fit)
	return nil
}

func (f *fitted) take(r *optimize.Result) {
	f.best, f.predictor, f.params = r.Posterior, r.Posterior, r.Params
	f.warnings = append(f.warnings, f.messages(r.Warnings)...)
}

// condition takes the kernel as written.
func (f *fitted) condition(ctx context.Context, kernel string, m gp.Model) (err error) {
	switch {
	case m.Traits().VaryingNoise:
		return usagef("--noise varying is learned from the data, so it does not go with --no-optimize")
	case m.Noise != nil || m.Traits().Discrete:
	case f.companion.name != "":
		m.Noise = gp.FixedNoise(0)
	default:
		m, err = optimize.CompleteWith(kernel, m, f.seen)
		if err != nil {
			return err
		}
		f.warnings = append(f.warnings, fmt.Sprintf("no --noise was given, so its variance is a guess from the data: %s", short(f.noiseVariance(m))))
	}
	kernel, err = inputs.Arrange(kernel, levels.Columns(f.seen))
	if err != nil {
		return err
	}
	m.Kernel, err = kernels.Parse(kernel)
	if err != nil {
		return err
	}
	m.Trend = levels.Trend(m.Trend, f.seen)
	m, f.whySolver, err = withSolver(m, f.seen)
	if err != nil {
		return err
	}
	r := &optimize.Result{}
	r.Posterior, err = m.Condition(ctx, f.seen)
	if err != nil {
		return err
	}
	for _, p := range m.Params() {
		r.Params = append(r.Params, optimize.Estimate{Param: p})
	}
	r.Warnings, err = optimize.Diagnose(ctx, r.Posterior)
	f.take(r)
	return err
}

// tryTwoScales returns m, which has the default kernel, or that kernel with a
// rough term added if the data are a large field that shows both. One length cannot
// describe the detail and also reach across gaps.
func (f *fitted) tryTwoScales(ctx context.Context, m, base gp.Model, s *optimize.Settings) (gp.Model, error) {
	const large = 5000
	if gp.TraitsOf(m.Solver).Neighbors == 0 || len(f.seen.Y) <= large {
		return m, nil
	}
	base.Solver = m.Solver
	twoScales, err := optimize.CompleteWith(defaultKernel+" + matern12", base, f.seen)
	if err != nil {
		return m, err
	}
	best, m, err := optimize.Screen(ctx, []gp.Model{m, twoScales}, f.seen, s)
	if best > 0 {
		f.whyKernel = "a subsample clearly favours two scales over " + defaultKernel + " alone; --kernel overrides that"
	}
	s.Starts = 1
	return m, err
}
