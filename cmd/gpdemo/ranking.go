package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/optimize"
)

// ranking is the outcome of compare.
type ranking struct {
	*dataset
	*optimize.Comparison
	trend string
}

func (k ranking) report(saved string) *report {
	r := &report{}
	k.describe(r)
	r.field("Trend", "%s", k.trend)
	rows := [][]string{{"model", "probability", "integrated", "maximised", "cost of fitting", "Bayes factor"}}
	for _, m := range k.Ranking {
		evidence := m.Integral.Fit.Posterior.Evidence()
		bound := ""
		if evidence.LowerBound {
			bound = "≥ "
		} else if evidence.Approximate {
			bound = "≈ "
		}
		cost := "none fitted"
		if len(m.Integral.Intervals) > 0 {
			cost = fmt.Sprintf("%.1f", -m.Integral.LogOccam)
		}
		rows = append(rows, []string{
			safetext.Shorten(m.Name, 48), fmt.Sprintf("%.3f", m.Probability), fmt.Sprintf("%s%.3f", bound, m.Integral.LogEvidence),
			fmt.Sprintf("%s%.3f", bound, evidence.Log), cost, bayesFactor(m.LogBayesFactor), m.Reading,
		})
	}
	r.table(rows)
	r.line("Models rank by their log evidence, integrated over the parameters that were fitted. The cost of")
	r.line("fitting is how far that lies below the maximised one; both already pay for the model's flexibility.")
	r.line("The Bayes factor is the first model's evidence over each one's.")
	r.gap()
	best := k.Ranking[0].Integral.Fit.Posterior.Model()
	r.unbroken("Best kernel", k.named(rounded(best.Kernel)))
	if best.Noise != nil {
		r.field("Its noise", "%s", short(k.noiseVariance(best)))
	}
	if best.Likelihood != nil {
		r.field("Its likelihood", "%s", likelihoodName(best))
	}
	if saved != "" {
		r.field("Saved", "%s, the average of the models by their probabilities", saved)
	}
	return r
}

// bayesFactor prints exp(log), which may be far beyond a float64.
func bayesFactor(log float64) string {
	if decades := log / math.Ln10; math.Abs(decades) >= 3 {
		return fmt.Sprintf("1e%.0f", decades)
	}
	return digits.Text(math.Exp(log), 3)
}

// doubts returns the warnings that bear on the ranking, and those about the best model's fit.
func (k ranking) doubts() []string {
	all := messages(k.Warnings)
	for _, failure := range k.Failures {
		all = append(all, fmt.Sprintf("%s is left out: %v", failure.Name, k.locate(failure.Err)))
	}
	best := k.Ranking[0]
	for _, w := range best.Integral.Fit.Warnings {
		if w.Kind != optimize.WrongScale { // here a variance is fixed on purpose, as by --alpha
			all = append(all, best.Name+": "+w.Naming(k.lineName))
		}
	}
	return all
}

type compareSummary struct {
	dataSummary
	Trend    string        `json:"trend"`
	Models   []rankedModel `json:"models"`
	Failures []failedModel `json:"failures"`
	Warnings []string      `json:"warnings"`
}

type rankedModel struct {
	Name           string   `json:"name"`
	Kernel         string   `json:"kernel"`
	NoiseVariance  number   `json:"noise_variance"`
	Solver         string   `json:"solver"`
	LogEvidence    number   `json:"log_evidence"`
	Integrated     number   `json:"log_integrated_evidence"`
	LowerBound     bool     `json:"lower_bound"`
	Approximate    bool     `json:"approximate,omitempty"`
	LogOccam       number   `json:"log_occam_factor"`
	Probability    number   `json:"probability"`
	LogBayesFactor number   `json:"log_bayes_factor"`
	Reading        string   `json:"reading"`
	Warnings       []string `json:"warnings"`
}

type failedModel struct {
	Name  string `json:"name"`
	Error string `json:"error"`
}

func (k ranking) summary() compareSummary {
	s := compareSummary{
		dataSummary: k.summarise(len(k.y)), Trend: k.trend, Failures: []failedModel{}, Warnings: orEmpty(slices.Concat(k.warnings, k.doubts())),
	}
	for _, m := range k.Ranking {
		p := m.Integral.Fit.Posterior
		s.Models = append(s.Models, rankedModel{
			Name: m.Name, Kernel: fmt.Sprint(p.Model().Kernel), NoiseVariance: number(k.noiseVariance(p.Model())), Solver: p.Solver().String(),
			LogEvidence: number(p.Evidence().Log), Integrated: number(m.Integral.LogEvidence), LowerBound: p.Evidence().LowerBound,
			Approximate: p.Evidence().Approximate,
			LogOccam:    number(m.Integral.LogOccam), Probability: number(m.Probability), LogBayesFactor: number(m.LogBayesFactor),
			Reading: m.Reading, Warnings: orEmpty(k.messages(slices.Concat(m.Integral.Fit.Warnings, m.Integral.Warnings))),
		})
	}
	for _, failure := range k.Failures {
		s.Failures = append(s.Failures, failedModel{failure.Name, k.locate(failure.Err).Error()})
	}
	return s
}

func (k ranking) draw(ctx context.Context, path string) error {
	var models []gpplot.Ranked
	for _, m := range k.Ranking {
		models = append(models, gpplot.Ranked{Name: m.Name, LogEvidence: m.Integral.LogEvidence, Probability: m.Probability})
	}
	picture, err := gpplot.Ranking(models, &gpplot.Settings{Title: "Models of " + k.target.name})
	if err != nil {
		return err
	}
	return picture.Save(ctx, path)
}
