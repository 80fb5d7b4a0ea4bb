package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"example.com/covary/forecast"
	"example.com/covary/forecast/forecastplot"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/holidays"
)

type forecastCommand struct {
	spec                       forecast.Spec
	file                       fileFlags
	seasons                    []string
	events, effort, likelihood string
	bounds                     string
	backtest                   int
	output, plot               string
	json                       bool
}

func newForecastCommand() *cobra.Command {
	c := forecastCommand{effort: "normal"}
	cmd := &cobra.Command{
		Use:   "forecast DATA",
		Short: "Forecast a series, or many, as CSV",
		Long: `Forecast a series by an average of Gaussian processes. The step and the seasons
come from the calendar; the scale, the trend, level shifts and anomalies from the values.

The output has the --by columns, the time, and then mean, median, lower and upper.
An account of the model, and of how it would have done, goes to standard error.`,
		Example: `  gpdemo forecast sales.csv --ahead 12 --plot forecast.png
  gpdemo forecast shops.csv --by shop --ahead 28 --holidays US
  gpdemo forecast sales.csv --regressors price --ahead 6 --backtest 5 --json`,
		Args: arguments("DATA"),
		RunE: c.run,
	}
	flags, s := cmd.Flags(), &c.spec
	flags.SortFlags = false
	flags.IntVar(&s.Ahead, "ahead", 0, "forecast `H` steps past the last value")
	flags.StringArrayVar(&s.By, "by", nil, "forecast a series for each value of these `COLUMNS`")
	flags.StringArrayVar(&c.seasons, "season", nil, "a `PERIOD` that the calendar does not imply: a number, or for dates 12h, 14d, 6mo")
	flags.StringArrayVar(&s.Regressors, "regressors", nil, "`COLUMNS` of known inputs; the last rows give their future, and have no target")
	flags.StringVar(&c.events, "events", "", "a `FILE` of days that differ, each row with a date and a name")
	flags.StringVar(&s.Holidays, "holidays", "", "take the national holidays of a `COUNTRY`, such as US or DE, as events")
	completeWith(cmd, "holidays", holidays.Countries()...)
	flags.StringVar(&s.Every, "every", "", "gather the rows into periods of one `STEP`, such as 1d, 1w or 1mo")
	choiceFlag(cmd, &s.Aggregate, "aggregate", "what a period holds of its rows (default: sum)", "sum", "mean", "count")
	choiceFlag(cmd, &s.Absent, "absent", "what a step with no row means (default: as the values show)", "zero", "unknown")
	flags.BoolVar(&s.Totals, "totals", false, "with --by A,B: also the sums over B, and over all")
	flags.BoolVar(&s.Alone, "alone", false, "forecast each series by itself, with nothing learned from the others")
	flags.StringVar(&c.bounds, "bounds", "", "the values lie within `LO:HI`; either may be left out, and none infers none")
	flags.StringVar(&s.Angles, "angles", "", "the target's `COLUMN`, if it holds degrees on a circle")
	flags.IntVar(&s.Holdout, "holdout", 0, "forecast the last `N` rows from the others, and score that")
	flags.IntVar(&c.backtest, "backtest", 0, "score `K` earlier origins (default: 1 to 3 for a single series without --holdout)")
	choiceFlag(cmd, &c.effort, "effort", "how much work to spend", "quick", "normal", "thorough")
	flags.StringVar(&c.likelihood, "likelihood", "", "what the values are, by `NAME`: gaussian, student (with outliers), poisson or negbin (counts)")
	completeWith(cmd, "likelihood", "gaussian", "student", "poisson", "negbin")
	flags.Float64Var(&s.Level, "level", 0.95, "the `PROBABILITY` between lower and upper")
	(*quantileList)(&s.Quantiles).register(cmd)
	plotFlag(cmd, &c.plot, "the forecast and its parts")
	flags.StringVarP(&c.output, "output", "o", "", "save the `MODEL`, for predict and update")
	flags.BoolVar(&c.json, "json", false, "print everything as JSON")
	flags.StringVar(&s.X, "x", "", "the `COLUMN` of times (default: the dates, or the numbers that are in order)")
	flags.StringVar(&s.Y, "y", "", "the `COLUMNS` to forecast (default: the last one of numbers)")
	c.file.register(cmd)
	return cmd
}

// check finishes the spec, as far as the flags alone allow.
func (c *forecastCommand) check(cmd *cobra.Command, path string) (err error) {
	s := &c.spec
	s.Effort = map[string]forecast.Effort{"quick": forecast.Quick, "thorough": forecast.Thorough}[c.effort]
	if cmd.Flags().Changed("backtest") {
		s.Backtest = &c.backtest
	}
	if s.KeepLikelihood = c.likelihood != ""; s.KeepLikelihood {
		s.Likelihood, err = gp.ParseLikelihood(c.likelihood)
	}
	var wrongBounds error
	s.Bounds, wrongBounds = forecast.ParseBounds(c.bounds)
	switch err = cmp.Or(err, wrongBounds, s.Check()); {
	case err != nil:
		return usagef("%s", explain(err))
	case s.Level == 0:
		return usagef("--level is a probability between 0 and 1, such as 0.95")
	case path == "-" && c.events == "-":
		return usagef("only one of the data and the events can come from standard input")
	}
	return checkOutputPaths(cmd, []string{path, c.events}, c.output, c.plot)
}

// read returns the series, and gives the spec what is in the units of their times.
func (c *forecastCommand) read(cmd *cobra.Command, path string) (*forecast.Collection, error) {
	data, err := c.file.frame(cmd, path, false)
	if err != nil {
		return nil, err
	}
	all, err := forecast.Gather(data, &c.spec)
	if err != nil {
		return nil, err
	}
	dates := all.Series[0].Dates
	for _, text := range c.seasons {
		period, err := forecast.ParsePeriod(text, dates)
		if err != nil {
			return nil, usagef("--season: %w", err)
		}
		c.spec.Seasons = append(c.spec.Seasons, period)
	}
	if c.events != "" {
		own := fileFlags{dateOrder: c.file.dateOrder, weeks: c.file.weeks, timeZone: c.file.timeZone} // its layout is its own
		if data, err = own.frame(cmd, c.events, false); err == nil {
			c.spec.Events, err = forecast.ReadEvents(data, dates)
		}
	}
	return all, err
}

func (c *forecastCommand) run(cmd *cobra.Command, args []string) error {
	defer runtime.KeepAlive(ballast())
	if err := c.check(cmd, args[0]); err != nil {
		return err
	}
	all, err := c.read(cmd, args[0])
	if err != nil {
		return err
	}
	warn(cmd, all.Warnings...)
	ctx, release := cmd.Context(), func() {}
	if len(all.Series) > 1 || c.spec.Totals {
		if c.output != "" {
			return usagef("-o saves one model, and the file has %d series: forecast the one to save on its own", len(all.Series))
		}
		ctx, release = absorbInterrupt(ctx)
	}
	bar := progress{to: cmd.ErrOrStderr()}
	c.spec.Progress = bar.show
	r, err := all.Forecast(ctx, &c.spec)
	bar.clear()
	release()
	if errors.Is(err, context.Canceled) && r != nil && len(r.Series) > 0 {
		return cmp.Or(c.deliver(cmd, r), fmt.Errorf("interrupted: only %d of the %d series were forecast", len(r.Series), len(all.Series)))
	} else if err != nil {
		return err
	}
	warn(cmd, r.Warnings[len(all.Warnings):]...)
	return c.deliver(cmd, r)
}

// deliver saves and draws, and then prints, as a reader may close the pipe.
// It fails if no series has a forecast.
func (c *forecastCommand) deliver(cmd *cobra.Command, r *forecast.Report) (err error) {
	good := r.Forecasted()
	if len(good) > 0 && c.output != "" {
		if err := saveModel(cmd, c.output, good[0].Model.Predictor); err != nil {
			return err
		}
	}
	var drawn error // if the picture fails, the forecast is still printed
	if c.plot != "" {
		drawn = forecastplot.Save(cmd.Context(), c.plot, r)
	}
	for _, s := range r.Series {
		if s.Err != nil {
			s.Error = explain(s.Err)
		}
	}
	if c.json {
		err = printJSON(cmd, r)
	} else if err = r.WriteCSV(cmd.OutOrStdout()); err == nil {
		_, err = fmt.Fprint(cmd.ErrOrStderr(), c.account(r))
	}
	warnOfSeries(cmd, r)
	if err == nil && len(good) == 0 {
		return errors.New("no series could be forecast")
	}
	return cmp.Or(err, drawn)
}

// warnOfSeries names a handful of the series that failed, and of those in doubt, and counts the rest.
func warnOfSeries(cmd *cobra.Command, r *forecast.Report) {
	failed, doubtful := 0, 0
	for _, s := range r.Series {
		name := s.Key.String()
		if name != "" {
			name += ": "
		}
		if s.Err != nil {
			if failed++; failed <= handful {
				warnf(cmd, "%sno forecast: %s", name, s.Error)
			}
		} else if len(s.Warnings) > 0 {
			doubtful++
			for i := 0; doubtful <= handful && i < len(s.Warnings); i++ {
				warnf(cmd, "%s%s", name, say(s.Warnings[i]))
			}
		}
	}
	if failed > handful {
		warnf(cmd, "no forecast for %d more series; --json gives the reason for each", failed-handful)
	}
	if doubtful > handful {
		warnf(cmd, "there are warnings for %d more series; --json lists them", doubtful-handful)
	}
}
