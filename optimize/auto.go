package optimize

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/choice"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/target"
)

// Spec is what the caller of [Auto] knows or wants. Whatever it leaves open is chosen from the data.
type Spec struct {
	// Kernel is an expression, as for [Complete]. "" leaves the choice to Auto, and "auto" asks for a [Search].
	Kernel string
	// Model has the other parts that are settled; its Kernel is ignored. A nil Trend is a constant, unless NoTrend is set.
	Model   gp.Model
	NoTrend bool
	// KeepLikelihood and KeepNoise say that a nil one in Model is meant: Gaussian,
	// and even. Settings.KeepScale says the same of the scale.
	KeepLikelihood, KeepNoise bool
	// Min and Max are bounds on y. Unbounded stops Auto from inferring any.
	Min, Max  *float64
	Unbounded bool
	// Effort is how much is tried.
	Effort Effort
	// NoOptimize takes the kernel and the noise as they are written.
	NoOptimize bool
	// Marginalize says whether to integrate over the parameters. nil: when the rows are few for them.
	Marginalize *bool
	// Stop, unless nil, ends a search, which then returns its best model so far.
	Stop context.Context
	Settings
}

// Effort trades time against accuracy.
type Effort int

// The levels of effort.
const (
	Normal Effort = iota
	Quick
	Thorough
)

// Choice is the outcome of [Auto].
type Choice struct {
	// Predictor is the answer: a posterior, or an average of several.
	Predictor gp.Predictor
	// Fit is that of the heaviest model in it.
	Fit *Result
	// Integral is nil unless the parameters were integrated out, and Search unless the kernel was searched for.
	Integral *Integral
	Search   *Discovery
	// WhySolver is empty if the caller named the solver.
	WhySolver string
	// Reasons say what was chosen and what it beat. Their kinds are [ChoseKernel] and those beside it.
	Reasons []Warning
	// Warnings include those of Fit and Integral.
	Warnings []Warning
}

// The kinds of reason in a [Choice].
const (
	ChoseKernel                  = choice.Kernel
	ChoseLikelihood              = choice.Likelihood
	ChoseScale                   = choice.Scale
	ChoseBounds                  = choice.Bounds
	ChoseNoise                   = choice.Noise
	ChoseIntegration WarningKind = "integration"
)

// Auto builds and fits the model that an expert would, and is what gpdemo fit does.
// By how well each predicts, it chooses the likelihood, the scale, bounds, the noise, and a kernel or an
// average of several. Each of several outputs gets its own scale and bounds, unless Model.Scales gives
// them. With a kernel in the spec it chooses none of those. It always chooses a solver, takes y
// for labels if d.Labels has classes, and integrates over the parameters if the rows are few. A nil spec gives the defaults.
func Auto(ctx context.Context, d gp.Data, spec *Spec) (*Choice, error) {
	a, err := newAuto(d, spec)
	if err != nil {
		return nil, err
	}
	switch {
	case a.NoOptimize:
		err = a.takeAsWritten(ctx)
	case a.searches():
		err = a.growKernel(ctx)
	case a.Kernel != "":
		err = a.fitExpression(ctx)
	default:
		err = a.chooseOrSimplify(ctx)
	}
	if err == nil && a.bounds != target.Open {
		a.result.Predictor, err = gp.Within(a.result.Predictor, a.bounds)
	}
	if err != nil {
		return nil, err
	}
	if a.Model.Solver == nil { // the fitted values may suit another exact solver than the start values did
		a.result.WhySolver = cmp.Or(a.result.Fit.Posterior.Solver().Traits().Reason, a.result.WhySolver)
	}
	return &a.result, nil
}

// auto is a call of Auto under way.
type auto struct {
	Spec
	data   gp.Data
	bounds gp.Bounds
	result Choice
}

func newAuto(d gp.Data, spec *Spec) (a *auto, err error) {
	a = &auto{data: d}
	if spec != nil {
		a.Spec = *spec
	}
	if _, err := ascent.Checked(&a.Settings); err != nil {
		return nil, err
	}
	if a.NoOptimize && (a.searches() || a.Marginalize != nil && *a.Marginalize) {
		return nil, fault.Errorf(gp.ErrModel, "%v does not go with %v or %v",
			fault.Use("NoOptimize", ""), fault.Use("Marginalize", ""), fault.Use("Kernel", "auto"))
	}
	if err := d.Check(); err != nil {
		return nil, err
	}
	if a.Model.Trend == nil && !a.NoTrend {
		a.Model.Trend = gp.ConstantTrend()
	}
	a.bounds = gp.Bounds{Low: *cmp.Or(a.Min, &target.Open.Low), High: *cmp.Or(a.Max, &target.Open.High)}
	a.Model, err = forClasses(a.Model, d)
	return a, err
}

func (a *auto) searches() bool { return strings.EqualFold(strings.TrimSpace(a.Kernel), "auto") }

func (a *auto) explain(kind WarningKind, format string, args ...any) {
	a.result.Reasons = append(a.result.Reasons, fault.Warn(kind, format, args...))
}

// take makes a fit the answer.
func (a *auto) take(fit *Result) {
	a.result.Fit, a.result.Predictor = fit, fit.Posterior
	a.result.Warnings = append(a.result.Warnings, fit.Warnings...)
}

// withSolver gives m a solver, and notes why, unless it has one.
func (a *auto) withSolver(ctx context.Context, m gp.Model) (_ gp.Model, err error) {
	if m.Solver == nil {
		m, a.result.WhySolver, err = ascent.ChooseSolver(ctx, m, a.data)
	}
	return m, err
}

// shouldIntegrate reports whether to integrate after all. That repeats the fit, which is cheap where the rows are few.
func (a *auto) shouldIntegrate(maximum *Result) bool {
	if a.Marginalize != nil {
		return *a.Marginalize
	}
	return slices.ContainsFunc(maximum.Warnings, func(w Warning) bool { return w.Kind == FewRows })
}

func (a *auto) integrate(ctx context.Context, m gp.Model) error {
	over, err := Marginalize(ctx, m, a.data, &a.Settings)
	if err != nil {
		return err
	}
	if a.Marginalize == nil {
		a.explain(ChoseIntegration, "because %s are too few to settle %d parameters; %v takes the best ones alone",
			diagnosis.Counted(len(a.data.Y), diagnosis.RowNoun(a.data.Labels)), len(over.Intervals), fault.Use("Marginalize", "false"))
	}
	a.take(over.Fit)
	a.result.Integral, a.result.Predictor = over, over.Predictor
	a.result.Warnings = append(a.result.Warnings, over.Warnings...)
	return nil
}
