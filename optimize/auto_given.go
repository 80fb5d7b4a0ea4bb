package optimize

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/choice"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
)

// fitExpression fits the kernel that the caller wrote.
func (a *auto) fitExpression(ctx context.Context) error {
	m, err := CompleteWith(a.Kernel, a.Model, a.data)
	if err == nil {
		m, err = a.withSolver(ctx, m)
	}
	if err != nil {
		return err
	}
	return a.fit(ctx, m)
}

// fit takes the best parameters of m, or integrates over them.
func (a *auto) fit(ctx context.Context, m gp.Model) error {
	if a.Marginalize != nil && *a.Marginalize {
		return a.integrate(ctx, m)
	}
	maximum, err := Fit(ctx, m, a.data, &a.Settings)
	if err != nil {
		return err
	}
	if a.shouldIntegrate(maximum) {
		return a.integrate(ctx, m)
	}
	a.take(maximum)
	return nil
}

// growKernel searches for a kernel.
func (a *auto) growKernel(ctx context.Context) error {
	searching, stop := context.WithCancel(ctx)
	defer stop()
	if a.Stop != nil {
		defer context.AfterFunc(a.Stop, stop)()
	}
	found, err := Search(searching, a.Model, a.data, &a.Settings)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	a.result.Search = found
	best := found.Fit.Posterior
	if a.Model.Solver == nil && !best.Solver().Traits().Exact {
		again, why, err := ascent.ChooseSolver(ctx, best.Model(), a.data)
		if err != nil {
			return err
		}
		if again.Solver != nil && again.Solver.String() == best.Solver().String() { // else the fit has changed the answer
			a.result.WhySolver = why
		}
	}
	if a.shouldIntegrate(found.Fit) && !found.Interrupted {
		a.Starts = 1
		return a.integrate(ctx, best.Model())
	}
	a.take(found.Fit)
	return nil
}

// takeAsWritten conditions on the data without fitting anything.
func (a *auto) takeAsWritten(ctx context.Context) error {
	kernel := cmp.Or(a.Kernel, choice.DefaultKernel)
	m, err := a.withWrittenNoise(kernel)
	if err != nil {
		return err
	}
	kernel, err = inputs.Arrange(kernel, levels.Columns(a.data))
	if err != nil {
		return err
	}
	m.Kernel, err = kernels.Parse(kernel)
	if err != nil {
		return err
	}
	m.Trend = levels.Trend(m.Trend, a.data)
	m, err = a.withSolver(ctx, m)
	if err != nil {
		return err
	}
	posterior, err := m.Condition(ctx, a.data)
	if err != nil {
		return err
	}
	r := unfitted(posterior)
	r.Warnings, err = Diagnose(ctx, posterior)
	a.take(r)
	return err
}

// withWrittenNoise returns the caller's model, with a guess at the noise if it needs one and has none.
func (a *auto) withWrittenNoise(kernel string) (gp.Model, error) {
	m := a.Model
	switch {
	case m.Traits().VaryingNoise:
		return m, fault.Errorf(gp.ErrModel, "%v is learned from the data, so it does not go with %v",
			fault.Use("Noise", "varying"), fault.Use("NoOptimize", ""))
	case m.Noise != nil || m.Traits().Discrete:
		return m, nil
	case len(a.data.NoiseVar) > 0 || a.data.NoiseCov != nil:
		m.Noise = gp.FixedNoise(0)
		return m, nil
	}
	m, err := CompleteWith(kernel, m, a.data)
	if err == nil {
		a.result.Warnings = append(a.result.Warnings, fault.Warn(GuessedNoise, "no %v was given, so its variance is a guess from the data: %s",
			fault.Use("Noise", ""), digits.Text(m.Noise.At(mat.Row(nil, 0, a.data.X)), 4)))
	}
	return m, err
}

// forClasses returns m with the likelihood that y needs, if the labels of d say that it holds classes.
func forClasses(m gp.Model, d gp.Data) (gp.Model, error) {
	classes, name := d.Labels.Classes, cmp.Or(d.Labels.Output.Name, "y")
	if classes == nil {
		return m, nil
	}
	for code, class := range classes {
		if !slices.Contains(d.Y, float64(code)) {
			return m, fault.Errorf(gp.ErrData, "no row to fit has %q for %q, so nothing would be known of it: "+
				"remove its rows, or shuffle them so that %v leaves some", class, name, fault.Use("Holdout", ""))
		}
	}
	switch {
	case len(classes) < 2:
		return m, fault.Errorf(gp.ErrData, "%q has the same label in every row, so there is nothing to tell apart", name)
	case len(classes) > 2 && m.Likelihood == gp.Bernoulli():
		return m, fault.Errorf(gp.ErrData, "%q has %d different labels, and bernoulli takes two: use %v",
			name, len(classes), fault.Use("Likelihood", "classes"))
	case len(classes) == 2 && (m.Likelihood == nil || m.Likelihood == gp.Bernoulli()):
		m.Likelihood = gp.Bernoulli()
	default:
		m.Likelihood = gp.Classes(len(classes))
	}
	return m, nil
}
