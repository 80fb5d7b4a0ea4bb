package tabular

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/gp/spatial"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// assess completes the report of a model that has just been fitted.
func (m *Model) assess(ctx context.Context, spec *Spec, choice *optimize.Choice) error {
	r, d := m.Report, m.fitted
	r.Summary, r.Trend, r.SolverReason, r.Choices = d.summary(), spec.trend(), choice.WhySolver, d.located(choice.Reasons...)
	r.Warnings = append(r.Warnings, slices.Concat(d.Warnings, d.located(choice.Warnings...))...)
	r.Parameters = m.parameters(choice)
	if in := choice.Integral; in != nil {
		r.Integrated, r.IntegratedError = (*frame.Float)(&in.LogEvidence), in.StandardError
	} else if members := m.Predictor.Members(); len(members) > 1 {
		for _, member := range members {
			model := member.Posterior.Model()
			r.Models = append(r.Models, Member{frame.Float(member.Weight), fmt.Sprint(model.Kernel), model.Transform.String(), model.Traits().Likelihood})
		}
	}
	if choice.Search != nil {
		r.Tried, r.Interrupted = choice.Search.Tried, choice.Search.Interrupted
	}
	if err := m.checkResiduals(ctx, spec); err != nil {
		return err
	}
	if m.held != nil {
		m.scoreHoldout()
	}
	if plane, err := spatial.PlaneOf(m.Predictor); err == nil && plane.Named {
		r.Variogram, _ = spatial.NewVariogram(ctx, m.Predictor) // counts and labels have none
	}
	if spec.isWritten() {
		m.explain(ctx, spec, choice)
	}
	return ctx.Err()
}

func (r *Report) warn(kind gp.WarningKind, format string, args ...any) {
	r.Warnings = append(r.Warnings, fault.Warn(kind, format, args...))
}

// checkResiduals predicts each row from the others, and reports what that shows.
func (m *Model) checkResiduals(ctx context.Context, spec *Spec) (err error) {
	r, d := m.Report, m.fitted
	if m.residuals, err = m.Predictor.LeaveOneOut(ctx); err != nil {
		r.warn(NoScore, "there is no leave-one-out score: %v", d.locate(err, 0))
		return ctx.Err()
	}
	r.addScores(m.residuals, d.Data, leftOut)
	m.warnOfSeason(spec)
	m.warnOfRepeats(ctx)
	if traitsOf(m.Predictor).VaryingNoise {
		r.Findings = append(r.Findings, m.noiseRange())
	}
	warnings, err := optimize.DiagnoseResiduals(m.Predictor, m.residuals)
	for _, w := range d.located(warnings...) {
		if w.Kind != optimize.SetAside {
			r.Warnings = append(r.Warnings, w)
			continue
		}
		r.Findings = append(r.Findings, w) // they are a result, and no doubt
		for _, row := range w.Rows() {
			r.SetAside = append(r.SetAside, d.frame.Line(row))
		}
	}
	return err
}

// noiseRange says how far a varying noise ranges over the rows.
func (m *Model) noiseRange() gp.Warning {
	sds := make([]float64, len(m.residuals.Mean))
	for i := range sds {
		sds[i] = math.Sqrt(max(0, m.residuals.ObservedVar[i]-m.residuals.LatentVar[i]))
	}
	least, most := floats.MinIdx(sds), floats.MaxIdx(sds)
	return fault.Warn(optimize.ChoseNoise, "its sd ranges from %s (%s) to %s (%s)",
		digits.Text(sds[least], 4), m.fitted.place(least), digits.Text(sds[most], 4), m.fitted.place(most))
}

// warnOfSeason says if a fit on one input has missed a season.
func (m *Model) warnOfSeason(spec *Spec) {
	if len(m.Inputs) != 1 || isCategory(m.Inputs[0]) || traitsOf(m.Predictor).Labels {
		return
	}
	z := func(i int) float64 { return m.residuals.Z(i, m.data.Y[i]) }
	season, found := seasons.InResiduals(mat.Col(nil, 0, m.data.X), m.data.Y, z, m.Inputs[0].Kind == gp.DateColumn)
	if !found {
		return
	}
	if !spec.isWritten() && m.hasPeriod(season.Period) {
		m.Report.warn(MissedSeason, "the residuals still repeat with the season, as they do if its shape drifts: forecast the series instead")
		return
	}
	period := digits.Text(season.Period, 6)
	if season.Name != "" { // the calendar knows it exactly
		period = "fixed(" + period + ")"
	}
	m.Report.warn(MissedSeason, "the residuals hold a %s season, so predictions beyond the data will miss it: "+
		"forecast the series instead, or add seasonal(period=%s) to the kernel", cmp.Or(season.Name, "regular"), period)
}

// hasPeriod reports whether the kernel has that period, as nearly as a spectrum can tell.
func (m *Model) hasPeriod(period float64) bool {
	const nearly = 0.01
	return slices.ContainsFunc(m.Predictor.Members()[0].Posterior.Model().Params(), func(p kernels.Param) bool {
		return p.Kind == kernels.Period && math.Abs(p.Value/period-1) < nearly
	})
}

// explain describes the parts of a kernel that the caller wrote or had searched for, and suggests a better scale.
func (m *Model) explain(ctx context.Context, spec *Spec, choice *optimize.Choice) {
	r, best := m.Report, choice.Fit.Posterior
	if choice.Search != nil || len(kernels.Summands(best.Model().Kernel)) > 1 {
		parts, err := optimize.Explain(ctx, best)
		if err != nil {
			r.warn(NoScore, "the kernel's parts cannot be described: %v", m.fitted.locate(err, 0))
		}
		for _, part := range parts {
			r.Summands = append(r.Summands, Summand{fmt.Sprint(part.Kernel), frame.Float(part.Share), part.Sentence})
		}
	}
	if spec.Transform != "" || spec.NoOptimize || choice.Search != nil {
		return
	}
	const clearGain = 5                                                                // in log evidence
	if gain, err := optimize.LogAdvantage(ctx, best); err == nil && gain > clearGain { // if the log scale cannot be fitted, there is nothing to suggest
		r.Suggestions = append(r.Suggestions, fault.Warn(Suggestion, "try %v, which raises the log evidence by about %.0f or more", fault.Use("Transform", "log"), gain))
	}
}

// Residuals returns each row that was fitted, with its target, its line and its prediction from all
// the other rows. Only a model from [Fit] has them. The warnings name any column that had to be renamed.
func (m *Model) Residuals() (*frame.Frame, []gp.Warning, error) {
	if m.residuals == nil {
		return nil, nil, fault.Errorf(gp.ErrUnsupported, "the model has no leave-one-out predictions")
	}
	d, name := m.fitted, m.schema.Output.Name
	given, err := d.echo(true)
	if err != nil {
		return nil, nil, err
	}
	if m.outputs() != nil {
		name = "value"
	}
	target := frame.Numbers(name, d.Y)
	if m.Classes != nil {
		target = words(name, m.Classes, d.Y)
	}
	lines := numbers("line", len(d.origin), func(i int) float64 { return float64(d.frame.Line(d.origin[i])) })
	return columns.Beside(append(given, target, lines), d.results(m.residuals, new(Questions).level()))
}
