package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/forecast"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/files/safetext"
)

// mostDescribed is the most series that are described one by one.
const mostDescribed = 12

// account says in words what was found in each series or, of many, in all together.
func (c *forecastCommand) account(all *forecast.Report) string {
	r, good := new(report), all.Forecasted()
	r.describe(all.Summary)
	for i := 0; len(all.Series) <= mostDescribed && i < len(good); i++ {
		r.gap()
		if len(good[i].Key) > 0 {
			r.field("Series", "%s", good[i].Key)
		}
		describeSeries(r, all, good[i].Findings)
	}
	if len(all.Series) > 1 {
		r.gap()
		r.field("Forecast", "%d of %d series; --json describes each", len(good), len(all.Series))
		describeUrgent(r, all.ByUrgency())
		describeScores(r, "Held out", all, func(s *forecast.Result) *forecast.Score { return s.Holdout })
		describeScores(r, "Backtest", all, func(s *forecast.Result) *forecast.Score { return s.Backtest })
	}
	if c.output != "" && len(good) > 0 {
		r.gap()
		r.unbroken("Saved", c.output)
	}
	return strings.TrimRight(r.text.String(), "\n") + "\n"
}

// describeUrgent names the first few series that need a look, and counts the rest.
func describeUrgent(r *report, series []*forecast.Result) {
	series = slices.DeleteFunc(series, func(s *forecast.Result) bool { return s.NeedsALook == "" })
	r.field("Need a look", "%d series", len(series))
	for _, s := range series[:min(mostDescribed, len(series))] {
		r.field("", "%s: %s", s.Key, s.NeedsALook)
	}
}

func describeSeries(r *report, all *forecast.Report, f *forecast.Findings) {
	const mostAnomalies = 5
	var seasons, shifts, anomalies []string
	for _, season := range f.Seasons {
		seasons = append(seasons, cmp.Or(season.Name, "every "+axis.Duration(season.Period, f.Past.Dates)))
	}
	for _, shift := range f.Shifts {
		shifts = append(shifts, fmt.Sprintf("%s from %s", signed(float64(shift.Size)), shift.Time))
	}
	for _, a := range f.Anomalies[:min(mostAnomalies, len(f.Anomalies))] {
		anomalies = append(anomalies, a.String())
	}
	if more := len(f.Anomalies) - mostAnomalies; more > 0 {
		anomalies = append(anomalies, fmt.Sprintf("and %d more, which --json lists", more))
	}
	for _, choice := range f.Choices {
		r.field("Values", "%s", say(choice))
	}
	r.field("Step", "%s", axis.Duration(f.Step, f.Past.Dates))
	r.field("Seasons", "%s", cmp.Or(strings.Join(seasons, ", "), "none"))
	r.field("Level shifts", "%s", cmp.Or(strings.Join(shifts, "; "), "none"))
	r.field("Anomalies", "%s", cmp.Or(strings.Join(anomalies, "; "), "none"))
	if len(f.Outliers) > 0 {
		r.field("", "The fit leaves out the %s farthest out.", safetext.Count(len(f.Outliers), "value"))
	}
	describeAverage(r, f.Models)
	describeScore(r, "Held out", f.Holdout, f.Past.Dates, all.Level)
	describeScore(r, "Backtest", f.Backtest, f.Past.Dates, all.Level)
	if len(f.Effects) > 0 {
		rows := [][]string{{"Effect of", "on " + all.Target, fmt.Sprintf("%.4g%% interval", 100*all.Level)}}
		for _, e := range f.Effects {
			rows = append(rows, []string{safetext.Shorten(e.Name, 40), signed(e.Mean), signed(e.Lower) + " to " + signed(e.Upper)})
		}
		r.table(rows)
	}
}

func describeAverage(r *report, members []forecast.Member) {
	var scales []string
	for _, m := range members {
		name, _, _ := strings.Cut(m.Transform, "(")
		scales = append(scales, strings.Replace(name, "none", "plain", 1))
	}
	slices.Sort(scales)
	how := "on the " + strings.Join(slices.Compact(scales), " and the ") + " scale"
	if likelihood := members[0].Likelihood; likelihood != "gaussian" {
		how = "with the " + likelihood + " likelihood"
	}
	if len(members) == 1 {
		r.field("Model", "a Gaussian process %s", how)
	} else {
		r.field("Model", "an average of %d Gaussian processes %s; --json gives their kernels", len(members), how)
	}
}

func describeScore(r *report, label string, s *forecast.Score, dates bool, level float64) {
	if s == nil {
		return
	}
	rows, naive := "the last "+safetext.Count(s.Rows, "row"), "value"
	if s.Origins > 1 {
		rows = fmt.Sprintf("%s from each of %d origins", safetext.Count(s.Rows/s.Origins, "row"), s.Origins)
	}
	if s.NaivePeriod > 0 && dates {
		naive = strings.TrimPrefix(axis.Duration(s.NaivePeriod, dates), "1 ")
	} else if s.NaivePeriod > 0 {
		naive = "season"
	}
	r.field(label, "on %s, RMSE %s, where repeating the last %s has %s; %.0f%% lie inside their %.4g%% intervals",
		rows, short(s.RMSE), naive, short(s.NaiveRMSE), 100*s.Coverage, 100*level)
}

// describeScores gives the means of the scores over the series.
func describeScores(r *report, label string, all *forecast.Report, scoreOf func(*forecast.Result) *forecast.Score) {
	var scored, scaled, better, mase, coverage float64
	for _, result := range all.Forecasted() {
		s := scoreOf(result)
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
		r.field(label, "mean MASE %.3f; %.1f%% of rows lie inside their %.4g%% intervals; %.0f of %.0f series beat repeating the last season",
			mase/scaled, 100*coverage/scored, 100*all.Level, better, scored)
	}
}

func signed(v float64) string {
	if v > 0 {
		return "+" + short(v)
	}
	return short(v)
}
