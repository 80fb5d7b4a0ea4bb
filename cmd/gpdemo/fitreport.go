package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

// Nobody reads a longer table, or a longer kernel that was not their own. --json has them whole.
const mostParameters, longestKernel = 40, 400

// describeFit puts a model's report into words.
func describeFit(m *tabular.Model, isWritten bool) *report {
	r, f, best := &report{}, m.Report, m.Predictor.Members()[0].Posterior
	r.describeData(f)
	if f.Models != nil {
		r.field("Model", "an average of %d Gaussian processes, which --json lists; what follows is the heaviest, of weight %.2f", len(f.Models), f.Models[0].Weight)
	}
	if len(f.ShortKernel) <= longestKernel || isWritten {
		r.unbroken("Kernel", f.ShortKernel)
	}
	r.field("Trend", "%s", f.Trend)
	r.describeObservation(f)
	r.field("Solver", "%s%s", cmp.Or(f.SolverReason, f.Solver), strings.TrimPrefix(best.Solver().Describe(), f.Solver))
	if f.Tried > 0 {
		r.field("Search", "tried %s", safetext.Count(f.Tried, "model"))
	}
	for i, part := range f.Summands {
		r.field(fmt.Sprintf("Part %d", i+1), "%s", part.Description)
	}
	r.describeParameters(f)
	r.field("Log evidence", "%.3f%s", f.LogEvidence, qualify(best.Evidence()))
	if f.Integrated != nil {
		r.field("Integrated", "%.3f ± %s over the parameters; predictions average %s", *f.Integrated, twoDigits(f.IntegratedError), safetext.Count(len(m.Predictor.Members()), "model"))
	}
	for _, finding := range f.Findings {
		r.field(map[gp.WarningKind]string{optimize.SetAside: "Set aside", optimize.ChoseNoise: "Noise"}[finding.Kind], "%s", say(finding))
	}
	if v := f.Variogram; v != nil {
		r.field("Variogram", "of %s: %s; --plot draws it beside the empirical one", v.Of, v)
	}
	r.describeScores(f, "Held out")
	r.describeCorrelations(f.Outputs)
	if len(f.Categories) > 0 {
		r.field("Suggestion", "for the effect of each level, and which inputs matter, run gpdemo effects on the saved model, with --plot")
	}
	for _, suggestion := range f.Suggestions {
		r.field("Suggestion", "%s", say(suggestion))
	}
	return r
}

// describeData says what was read, and what was chosen from it.
func (r *report) describeData(f *tabular.Report) {
	r.describe(f.Summary)
	if f.NoiseSD != "" {
		r.field("Error bars", "%s", f.NoiseSD)
	}
	if f.Exposure != "" {
		r.field("Exposure", "%s", f.Exposure)
	}
	r.gap()
	for _, choice := range f.Choices {
		if choice.Kind == optimize.ChoseIntegration {
			r.field("Chosen", "an average over the parameters, %s", say(choice))
		} else {
			r.field("Chosen", "%s", say(choice))
		}
	}
	r.gap()
}

func (r *report) describeObservation(f *tabular.Report) {
	if f.Transform != gp.NoTransform.String() {
		r.field("Scale", "%s", f.Transform)
	}
	switch {
	case f.Likelihood == "bernoulli":
		r.field("Likelihood", "%s: predictions are the probability that %s is %s", f.Likelihood, f.Target, safetext.Shorten(slices.Concat(f.Classes, []string{"0", "1"})[1], 30))
	case f.Classes != nil:
		r.field("Likelihood", "%s: %s", f.Likelihood, safetext.Some(f.Classes))
	case f.Likelihood != "":
		r.field("Likelihood", "%s", f.Likelihood)
	}
}

func (r *report) describeParameters(f *tabular.Report) {
	if len(f.Parameters) > mostParameters {
		r.field("Parameters", "%d, which --json lists with the kernel", len(f.Parameters))
		return
	}
	rows := [][]string{{"parameter", "value"}}
	if f.Integrated != nil {
		rows[0] = []string{"parameter", "median", "95% interval"}
	}
	for _, p := range f.Parameters {
		row, status := []string{p.Name, short(float64(p.Value))}, ""
		switch {
		case p.Lower != p.Upper:
			row = []string{p.Name, short(float64(p.Median)), short(float64(p.Lower)) + " to " + short(float64(p.Upper))}
		case f.Integrated != nil:
			row = append(row, "")
		}
		if p.Fixed {
			status = "fixed"
		} else if p.AtBound && p.Lower == p.Upper {
			status = "at a bound"
		}
		rows = append(rows, append(row, p.Meaning, status))
	}
	r.table(rows)
}

func qualify(e gp.Evidence) string {
	switch {
	case e.LowerBound && e.Unexplained >= 1e-4:
		return fmt.Sprintf(" (a lower bound; the inducing points miss %s%% of the prior variance)", twoDigits(100*e.Unexplained))
	case e.LowerBound:
		return " (a lower bound)"
	case e.Approximate:
		return " (an approximation)"
	}
	return ""
}

// describeScores gives several outputs a line each, as their errors are in different units.
func (r *report) describeScores(f *tabular.Report, heldLabel string) {
	list := func(label string, whole *optimize.Score, own func(tabular.Output) *optimize.Score) {
		if whole != nil && f.Outputs == nil {
			r.field(label, "%s", scoreText(whole))
		}
		for _, o := range f.Outputs {
			if own(o) != nil {
				r.field(label, "%s: %s", o.Name, scoreText(own(o)))
				label = ""
			}
		}
	}
	list("Leave-one-out", f.LeaveOneOut, func(o tabular.Output) *optimize.Score { return o.LeaveOneOut })
	if f.Outputs != nil && f.LeaveOneOut != nil {
		r.field("", "each value is predicted knowing the other outputs of its row")
	}
	list(heldLabel, f.Holdout, func(o tabular.Output) *optimize.Score { return o.Holdout })
	if f.Holdout != nil && f.Holdout.Naive != "" {
		r.field("", "against %s; these rows are predicted by a model of the others", baseline(f.Holdout))
	}
}

func scoreText(s *optimize.Score) string {
	if s.Labels {
		return fmt.Sprintf("%.1f%% of %s mislabelled, where the model expected %.1f%%; calibration error %.3f; mean log probability %.3f",
			100*s.ErrorRate, safetext.Count(s.Rows, "row"), 100*s.ExpectedErrorRate, s.CalibrationError, s.LogDensity)
	}
	text := fmt.Sprintf("RMSE %s; %.1f%% of %s inside their 95%% intervals", short(s.RMSE), 100*s.Coverage, safetext.Count(s.Rows, "row"))
	if s.Discrete {
		text += fmt.Sprintf("; mean log probability %.3f", s.LogDensity)
	}
	return text
}

// baseline says how a method without a model did on the same rows.
func baseline(s *optimize.Score) string {
	if s.Labels {
		return fmt.Sprintf("%.1f%% for %s", 100*s.NaiveErrorRate, s.Naive)
	}
	return fmt.Sprintf("RMSE %s for %s", short(s.NaiveRMSE), s.Naive)
}

func (r *report) describeCorrelations(outputs []tabular.Output) {
	if outputs == nil {
		return
	}
	r.gap()
	r.field("Together", "the correlations of the outputs' functions, without their noise")
	rows := [][]string{{""}}
	for _, o := range outputs {
		rows[0] = append(rows[0], o.Name)
		row := []string{o.Name}
		for _, c := range o.Correlations {
			row = append(row, fmt.Sprintf("%5.2f", c))
			if math.IsNaN(float64(c)) { // an output with no signal
				row[len(row)-1] = "    -"
			}
		}
		rows = append(rows, row)
	}
	r.table(rows)
}
