package main

import (
	"context"
	"fmt"
	"math"

	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/tabular"
)

func describeRanking(c *tabular.Comparison, saved string) *report {
	r := &report{}
	r.describe(c.Summary)
	r.field("Trend", "%s", c.Trend)
	rows := [][]string{{"model", "probability", "integrated", "maximised", "cost of fitting", "Bayes factor"}}
	for _, m := range c.Models {
		bound := ""
		if m.LowerBound {
			bound = "≥ "
		} else if m.Approximate {
			bound = "≈ "
		}
		cost := "none fitted"
		if m.Fitted > 0 {
			cost = fmt.Sprintf("%.1f", -m.LogOccam)
		}
		rows = append(rows, []string{
			safetext.Shorten(m.Name, 48), fmt.Sprintf("%.3f", m.Probability), fmt.Sprintf("%s%.3f", bound, m.Integrated),
			fmt.Sprintf("%s%.3f", bound, m.LogEvidence), cost, bayesFactor(float64(m.LogBayesFactor)), m.Reading,
		})
	}
	r.table(rows)
	r.line("Models rank by their log evidence, integrated over the parameters that were fitted. The cost of")
	r.line("fitting is how far that lies below the maximised one; both already pay for the model's flexibility.")
	r.line("The Bayes factor is the first model's evidence over each one's.")
	r.gap()
	best := c.Models[0]
	r.unbroken("Best kernel", best.ShortKernel)
	if best.NoiseVariance > 0 {
		r.field("Its noise", "%s", short(float64(best.NoiseVariance)))
	}
	if best.Likelihood != "gaussian" {
		r.field("Its likelihood", "%s", best.Likelihood)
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

func drawRanking(ctx context.Context, c *tabular.Comparison, path string) error {
	var models []gpplot.Ranked
	for _, m := range c.Models {
		models = append(models, gpplot.Ranked{Name: m.Name, LogEvidence: float64(m.Integrated), Probability: float64(m.Probability)})
	}
	picture, err := gpplot.Ranking(models, &gpplot.Settings{Title: "Models of " + c.Target})
	if err != nil {
		return err
	}
	return picture.Save(ctx, path)
}
