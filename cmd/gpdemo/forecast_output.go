package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/covary/forecast"
	"example.com/covary/internal/files/table"
	"example.com/covary/kernels"
)

type forecastSummary struct {
	dataSummary
	Series   []seriesSummary `json:"series"`
	Warnings []string        `json:"warnings"`
}

// seriesSummary has an error, or else the rest.
type seriesSummary struct {
	Key   map[string]string `json:"key"`
	Error string            `json:"error,omitempty"`
	*seriesResults
}

type seriesResults struct {
	Forecast  []forecastRow    `json:"forecast"`
	Seasons   []seasonSummary  `json:"seasons"`
	Effects   []effectInterval `json:"effects"`
	Shifts    []shiftSummary   `json:"shifts"`
	Anomalies []anomalySummary `json:"anomalies"`
	Holdout   *forecastScores  `json:"holdout,omitempty"`
	Backtest  *forecastScores  `json:"backtest,omitempty"`
	Models    []memberSummary  `json:"models"`
	Warnings  []string         `json:"warnings"`
}

// moment is a time: text for a date, and otherwise a number.
type moment struct {
	text   string
	number float64
}

func (m moment) MarshalJSON() ([]byte, error) {
	if m.text != "" {
		return json.Marshal(m.text)
	}
	return json.Marshal(m.number)
}

func (m moment) String() string {
	if m.text != "" {
		return m.text
	}
	return fmt.Sprintf("%.10g", m.number)
}

type forecastRow struct {
	Time      moment            `json:"time"`
	Mean      number            `json:"mean"`
	Median    number            `json:"median"`
	Lower     number            `json:"lower"`
	Upper     number            `json:"upper"`
	Quantiles map[string]number `json:"quantiles,omitempty"`
}

type seasonSummary struct {
	Period number `json:"period"`
}

type effectInterval struct {
	Name  string `json:"name"`
	Mean  number `json:"mean"`
	Lower number `json:"lower"`
	Upper number `json:"upper"`
}

type shiftSummary struct {
	Time moment `json:"time"`
	Size number `json:"size"`
}

type anomalySummary struct {
	From moment `json:"from"`
	To   moment `json:"to"`
	Z    number `json:"z"`
}

type forecastScores struct {
	Origins   int    `json:"origins"`
	Rows      int    `json:"rows"`
	RMSE      number `json:"rmse"`
	MASE      number `json:"mase"`
	Coverage  number `json:"coverage"`
	NaiveRMSE number `json:"naive_rmse"`
}

type memberSummary struct {
	Weight    number `json:"weight"`
	Transform string `json:"transform"`
	Kernel    string `json:"kernel"`
	// Observation has the parameters after the kernel's, such as the noise.
	Observation map[string]number `json:"observation"`
}

func (in *collection) summary(outcomes []seriesOutcome) forecastSummary {
	s := forecastSummary{dataSummary: in.summarise(len(in.y)), Warnings: orEmpty(in.warnings)}
	for _, o := range outcomes {
		s.Series = append(s.Series, o.summary)
	}
	return s
}

func (c *forecastCommand) summarise(in *collection, o *seriesOutcome) seriesSummary {
	s := seriesSummary{Key: map[string]string{}}
	for j, name := range in.by {
		s.Key[name] = o.key[j]
	}
	if o.err != nil {
		s.Error = o.err.Error()
		return s
	}
	m, f := o.model, o.forecast
	times := slices.Concat(m.Series.Times, f.Times)
	momentOf := in.moments(times)
	past := func(t float64) moment { return momentOf(slices.Index(times, t)) }
	s.seriesResults = &seriesResults{
		Seasons: []seasonSummary{}, Effects: []effectInterval{}, Shifts: []shiftSummary{}, Anomalies: []anomalySummary{},
		Holdout: scoresOfForecast(o.holdout), Backtest: scoresOfForecast(o.backtest), Models: summariseMembers(m), Warnings: orEmpty(o.warnings),
	}
	for i := range f.Times {
		s.Forecast = append(s.Forecast, c.row(f, i, momentOf(len(m.Series.Times)+i)))
	}
	for _, season := range m.Seasons {
		s.Seasons = append(s.Seasons, seasonSummary{number(season.Period)})
	}
	for _, e := range m.Effects {
		s.Effects = append(s.Effects, effectInterval{e.Name, number(e.Mean), number(e.Lower), number(e.Upper)})
	}
	for _, shift := range m.Shifts {
		s.Shifts = append(s.Shifts, shiftSummary{past(shift.Time), number(shift.Size)})
	}
	for _, a := range m.Anomalies {
		s.Anomalies = append(s.Anomalies, anomalySummary{past(a.From), past(a.To), number(a.Z)})
	}
	return s
}

// moments returns a function that writes each of the times as the file would.
func (in *collection) moments(times []float64) func(i int) moment {
	if !in.time.isDate {
		return func(i int) moment { return moment{number: times[i]} }
	}
	offsets, format := in.time.calendar.Clock.Offsets(times), in.time.calendar.Formatter(times)
	return func(i int) moment { return moment{text: format(times[i], offsets[i])} }
}

func (c *forecastCommand) row(f *forecast.Forecast, i int, time moment) forecastRow {
	lower, upper := f.Interval(i, c.level)
	row := forecastRow{Time: time, Mean: number(f.Mean[i]), Median: number(f.Quantile(i, 0.5)), Lower: number(lower), Upper: number(upper)}
	for k, name := range c.quantiles.names() {
		if k == 0 {
			row.Quantiles = map[string]number{}
		}
		row.Quantiles[name] = number(f.Quantile(i, c.quantiles[k]))
	}
	return row
}

func scoresOfForecast(s *forecast.Score) *forecastScores {
	if s == nil {
		return nil
	}
	return &forecastScores{s.Origins, s.Rows, number(s.RMSE), number(s.MASE), number(s.Coverage), number(s.NaiveRMSE)}
}

func summariseMembers(m *forecast.Model) (members []memberSummary) {
	for _, member := range m.Predictor.Members() {
		model := member.Posterior.Model()
		s := memberSummary{number(member.Weight), model.Transform.String(), fmt.Sprint(model.Kernel), map[string]number{}}
		for _, p := range model.Params()[len(kernels.Params(model.Kernel)):] {
			s.Observation[p.Name] = number(p.Value)
		}
		members = append(members, s)
	}
	return members
}

func (c *forecastCommand) writeCSV(cmd *cobra.Command, in *collection, outcomes []seriesOutcome) error {
	w, quantiles := table.NewWriter(cmd.OutOrStdout()), c.quantiles.names()
	given, results := append(slices.Clone(in.by), in.time.name), append([]string{"mean", "median", "lower", "upper"}, quantiles...)
	for j := range given {
		for slices.Contains(results, given[j]) || slices.Index(given, given[j]) < j {
			given[j] = "given_" + given[j]
		}
	}
	w.Text(slices.Concat(given, results)...)
	if err := w.EndRow(); err != nil {
		return err
	}
	for _, o := range outcomes {
		for _, row := range o.summary.Forecast {
			w.Text(o.key...)
			if row.Time.text != "" {
				w.Text(row.Time.text)
			} else {
				w.Number(row.Time.number)
			}
			w.Number(float64(row.Mean), float64(row.Median), float64(row.Lower), float64(row.Upper))
			for _, name := range quantiles {
				w.Number(float64(row.Quantiles[name]))
			}
			if err := w.EndRow(); err != nil {
				return err
			}
		}
	}
	return w.Flush()
}
