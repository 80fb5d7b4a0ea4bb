package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/covary/forecast"
	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
)

// printTo is print for a command whose standard output holds a table.
func (r *report) printTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimRight(r.text.String(), "\n")+"\n")
	return err
}

// account says in words what was found in each series or, of many, in all together.
func (c *forecastCommand) account(in *collection, outcomes []seriesOutcome) *report {
	r, good := new(report), succeeded(outcomes)
	in.describe(r)
	for i := 0; len(outcomes) <= mostShown && i < len(good); i++ {
		r.gap()
		if good[i].name != "" {
			r.field("Series", "%s", good[i].name)
		}
		c.describeSeries(r, in, &good[i])
	}
	if len(outcomes) > 1 {
		r.gap()
		c.describeAll(r, good, len(outcomes))
	}
	if c.output != "" && len(good) > 0 {
		r.gap()
		r.unbroken("Saved", c.output)
	}
	return r
}

func (c *forecastCommand) describeSeries(r *report, in *collection, o *seriesOutcome) {
	const mostAnomalies = 5
	m, s := o.model, o.summary
	r.field("Step", "%s", in.duration(m.Step))
	var seasons, shifts, anomalies []string
	for _, season := range m.Seasons {
		seasons = append(seasons, in.seasonName(season))
	}
	r.field("Seasons", "%s", listOrNone(seasons, ", "))
	for _, shift := range s.Shifts {
		shifts = append(shifts, fmt.Sprintf("%s from %s", signed(shift.Size), shift.Time))
	}
	r.field("Level shifts", "%s", listOrNone(shifts, "; "))
	for _, a := range s.Anomalies[:min(mostAnomalies, len(s.Anomalies))] {
		span := a.From.String()
		if a.To != a.From {
			span += " to " + a.To.String()
		}
		anomalies = append(anomalies, fmt.Sprintf("%s (%s)", span, map[bool]string{true: "high", false: "low"}[a.Z > 0]))
	}
	if more := len(s.Anomalies) - mostAnomalies; more > 0 {
		anomalies = append(anomalies, fmt.Sprintf("and %d more, which --json lists", more))
	}
	r.field("Anomalies", "%s", listOrNone(anomalies, "; "))
	if len(m.Outliers) > 0 {
		r.field("", "The fit leaves out the %s farthest out.", count(len(m.Outliers), "value"))
	}
	describeAverage(r, m.Predictor)
	c.describeScore(r, in, "Held out", o.holdout)
	c.describeScore(r, in, "Backtest", o.backtest)
	if len(s.Effects) > 0 {
		rows := [][]string{{"Effect of", "on " + in.target.name, fmt.Sprintf("%.4g%% interval", 100*c.level)}}
		for _, e := range s.Effects {
			rows = append(rows, []string{safetext.Shorten(e.Name, 40), signed(e.Mean), signed(e.Lower) + " to " + signed(e.Upper)})
		}
		r.table(rows)
	}
}

func describeAverage(r *report, p gp.Predictor) {
	members, onLog := p.Members(), 0
	for _, m := range members {
		if m.Posterior.Model().Transform == gp.LogTransform {
			onLog++
		}
	}
	scale := "on the plain and log scales"
	switch onLog {
	case 0:
		scale = "on the plain scale"
	case len(members):
		scale = "on the log scale, as swings grow with the level"
	}
	if model := members[0].Posterior.Model(); model.Likelihood != nil {
		scale = "with the " + likelihoodName(model) + " likelihood"
	}
	if len(members) == 1 {
		r.field("Model", "a Gaussian process %s", scale)
	} else {
		r.field("Model", "an average of %d Gaussian processes %s; --json gives their kernels", len(members), scale)
	}
}

func (c *forecastCommand) describeScore(r *report, in *collection, label string, s *forecast.Score) {
	if s == nil {
		return
	}
	rows, naive := "the last "+count(s.Rows, "row"), "value"
	if s.Origins > 1 {
		rows = fmt.Sprintf("%s from each of %d origins", count(s.Rows/s.Origins, "row"), s.Origins)
	}
	if s.NaivePeriod > 0 {
		naive = "season"
	}
	if s.NaivePeriod > 0 && in.time.isDate {
		naive = strings.TrimPrefix(in.duration(s.NaivePeriod), "1 ")
	}
	r.field(label, "on %s, RMSE %s, where repeating the last %s has %s; %.0f%% lie inside their %.4g%% intervals",
		rows, short(s.RMSE), naive, short(s.NaiveRMSE), 100*s.Coverage, 100*c.level)
}

// describeAll gives the means of the scores over the series.
func (c *forecastCommand) describeAll(r *report, good []seriesOutcome, all int) {
	r.field("Forecast", "%d of %d series; --json describes each", len(good), all)
	describe := func(label string, scoresOf func(*seriesResults) *forecastScores) {
		var scored, scaled, better int
		var mase, coverage number
		for _, o := range good {
			s := scoresOf(o.summary.seriesResults)
			if s == nil {
				continue
			}
			scored, coverage = scored+1, coverage+s.Coverage
			if s.MASE < math.MaxFloat64 {
				scaled, mase = scaled+1, mase+s.MASE
			}
			if s.RMSE < s.NaiveRMSE {
				better++
			}
		}
		if scored > 0 {
			r.field(label, "mean MASE %.3f; %.1f%% of rows lie inside their %.4g%% intervals; %d of %d series beat repeating the last season",
				mase/number(scaled), 100*coverage/number(scored), 100*c.level, better, scored)
		}
	}
	describe("Held out", func(s *seriesResults) *forecastScores { return s.Holdout })
	describe("Backtest", func(s *seriesResults) *forecastScores { return s.Backtest })
}

func (in *collection) seasonName(s forecast.Season) string {
	if s.Name != "" {
		return s.Name
	}
	return "every " + in.duration(s.Period)
}

// duration words a length of time in the largest unit of which it is about a whole number.
func (in *collection) duration(length float64) string {
	if !in.time.isDate {
		return short(length)
	}
	for _, unit := range []struct {
		name        string
		days, slack float64
	}{{"year", 365.25, 0.003}, {"month", 365.25 / 12, 0.05}, {"week", 7, 0}, {"day", 1, 0}, {"hour", 1.0 / 24, 0}, {"minute", 1.0 / 1440, 0}} {
		if n := math.Round(length / unit.days); n > 0 && math.Abs(length/unit.days-n) < unit.slack+1e-4 {
			return count(int(n), unit.name)
		}
	}
	if length < 1.0/24 {
		return short(length*86400) + " seconds"
	}
	return short(length) + " days"
}

func signed(v number) string {
	if v > 0 {
		return "+" + short(float64(v))
	}
	return short(float64(v))
}

func listOrNone(items []string, separator string) string {
	if len(items) == 0 {
		return "none"
	}
	return strings.Join(items, separator)
}
