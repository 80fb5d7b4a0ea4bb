package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/equivalence"
	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/kernels"
)

// bothSpaces is what the equivalence command found.
type bothSpaces struct {
	*equivalence.Result
	source                frame.Summary
	basis                 string
	givenAlpha, givenBeta precision
	sums                  []float64 // at every input
	compared              gp.Data
	verdict               *equivalence.Report
	twins                 []equivalence.Twin
	warnings              []gp.Warning
}

func (b *bothSpaces) failure() error {
	switch {
	case b.verdict.Passed && !slices.ContainsFunc(b.twins, func(twin equivalence.Twin) bool { return !twin.Passed }):
		return nil
	case b.verdict.IllConditioned:
		return errors.New("too ill-conditioned to compare: try --flat-bias, a larger --alpha or a smaller --beta; " +
			"for a polynomial, centre and scale the inputs")
	}
	return errors.New("weight space and function space disagree")
}

func (b *bothSpaces) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, b.object())
	}
	var r report
	r.describe(b.source)
	r.field("Basis", "%s, %s", b.basis, safetext.Count(len(b.Posterior.WeightMean()), "function"))
	r.table(b.weightTable())
	// A lone flat bias has no use for alpha, and leaves a kernel of zero, which has no text.
	kernel, err := kernels.Format(b.Regression.Model().Kernel)
	if err == nil {
		r.field("Kernel", "%s", kernel)
		r.field("Alpha", "%s (%s)", short(b.Alpha), origin(b.givenAlpha, b.AlphaDiverged))
	}
	r.field("Beta", "%s (%s), a noise variance of %s", short(b.Beta), origin(b.givenBeta, b.BetaDiverged), short(1/b.Beta))
	evidence, occam := b.Posterior.Evidence(), b.Posterior.Occam()
	if evidence.Restricted {
		r.field("Trend", "constant, for the flat bias; the evidence is the restricted one")
	}
	r.field("Log evidence", "%.4f, of which fit %.4f and Occam factor %.4f", evidence.Log, occam.LogFit, occam.LogFactor)
	r.field("Gamma", "%.2f weights are determined by the data", b.Posterior.EffectiveParameters())
	r.gap()
	for line := range strings.SplitSeq(b.verdict.String(), "\n") {
		r.line("%s", line)
	}
	r.gap()
	r.line("Other kernels, questions and likelihoods have twins in weight space too. On the ranks of these rows:")
	r.table(b.twinTable())
	return r.print(cmd)
}

func (b *bothSpaces) twinTable() [][]string {
	rows := [][]string{{"twin", "gap", "tolerance"}}
	for _, twin := range b.twins {
		status := "DIFFERS"
		if twin.Passed {
			status = "ok"
		}
		rows = append(rows, []string{twin.Statement, fmt.Sprintf("%.1e", twin.Gap.Measured), fmt.Sprintf("%.1e", twin.Gap.Tolerance), status})
	}
	return rows
}

// weightTable lists the posterior of each weight, in the order of the basis functions.
func (b *bothSpaces) weightTable() [][]string {
	rows := [][]string{{"weight", "posterior mean", "sd"}}
	sd := b.Posterior.WeightSD()
	for j, mean := range b.Posterior.WeightMean() {
		rows = append(rows, []string{"w" + strconv.Itoa(j), short(mean), short(sd[j])})
	}
	return rows
}

// demoEquivalence adds the equivalence, in brief, to the end of the demo's report.
func demoEquivalence(ctx context.Context, r *report) error {
	d, source := sinusoid(0)
	b, err := (&equivalenceCommand{flatBias: true}).compare(ctx, d, source)
	if err != nil {
		return err
	}
	v := b.verdict
	r.gap()
	r.line("A kernel is a set of basis functions with their weights integrated out. On a noisy sinusoid,")
	r.line("regression on nine Gaussian bumps and the Gaussian process that they imply differ by %.0e in the", v.Mean.Measured)
	r.line("mean, %.0e in the covariance and %.0e in the log evidence. The equivalent kernel sums to one", v.Covariance.Measured, v.LogEvidence.Measured)
	r.line("within %.0e. See 'gpdemo equivalence' and 'gpdemo figures'.", v.Sums.Measured)
	return b.failure()
}

func origin(given precision, diverged bool) string {
	switch {
	case given > 0:
		return "given"
	case diverged:
		return "diverges; stopped at its bound"
	}
	return "re-estimated"
}

func (b *bothSpaces) object() map[string]any {
	gaps, tolerances := map[string]number{}, map[string]number{}
	v := b.verdict
	for name, gap := range map[string]equivalence.Gap{
		"mean": v.Mean, "covariance": v.Covariance, "log_evidence": v.LogEvidence,
		"equivalent_kernel": v.EquivalentKernel, "weight_sums": v.Sums,
	} {
		gaps[name], tolerances[name] = number(gap.Measured), number(gap.Tolerance)
	}
	twins := map[string]any{}
	for _, twin := range b.twins {
		twins[twin.Name] = map[string]any{"gap": number(twin.Gap.Measured), "tolerance": twin.Gap.Tolerance, "passed": twin.Passed}
	}
	return map[string]any{
		"passed": v.Passed, "ill_conditioned": v.IllConditioned, "condition_number": number(v.Condition),
		"gaps": gaps, "tolerances": tolerances, "rows": b.source.Rows, "rows_compared": len(b.compared.Y),
		"basis": b.basis, "alpha": b.Alpha, "beta": b.Beta, "alpha_diverged": b.AlphaDiverged, "beta_diverged": b.BetaDiverged,
		"log_evidence": b.Posterior.Evidence().Log, "effective_parameters": b.Posterior.EffectiveParameters(),
		"weight_mean": b.Posterior.WeightMean(), "weight_sd": b.Posterior.WeightSD(), "weight_sums": b.sums, "sums_to_one": v.SumsToOne,
		"twins": twins, "warnings": append([]gp.Warning{}, b.warnings...),
	}
}
