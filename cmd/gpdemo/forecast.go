package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"example.com/covary/forecast"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/calendar/holidays"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/optimize"
)

type forecastCommand struct {
	data                     dataFlags
	by, regressors, seasons  []string
	events, holidays, effort string
	ahead, holdout, backtest int
	level                    float64
	likelihoods              likelihoodList
	quantiles                quantileList
	output, plot             string
	json                     bool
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
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&c.ahead, "ahead", 0, "forecast `H` steps past the last value")
	flags.StringArrayVar(&c.by, "by", nil, "forecast a series for each value of these `COLUMNS`")
	flags.StringArrayVar(&c.seasons, "season", nil, "a `PERIOD` that the calendar does not imply: a number, or for dates 12h, 14d, 6mo")
	flags.StringArrayVar(&c.regressors, "regressors", nil, "`COLUMNS` of known inputs; the last rows give their future, and have no target")
	flags.StringVar(&c.events, "events", "", "a `FILE` of days that differ, each row with a date and a name")
	flags.StringVar(&c.holidays, "holidays", "", "take the national holidays of a `COUNTRY`, such as US or DE, as events")
	completeWith(cmd, "holidays", holidays.Countries()...)
	flags.IntVar(&c.holdout, "holdout", 0, "forecast the last `N` rows from the others, and score that")
	flags.IntVar(&c.backtest, "backtest", 0, "score `K` earlier origins (default: 1 to 3 for a single series without --holdout)")
	choiceFlag(cmd, &c.effort, "effort", "how much work to spend", "quick", "normal", "thorough")
	c.likelihoods.register(cmd)
	flags.Lookup("likelihood").Usage = "what the values are: gaussian, student (with outliers), poisson or negbin (counts)"
	flags.Float64Var(&c.level, "level", 0.95, "the `PROBABILITY` between lower and upper")
	c.quantiles.register(cmd)
	plotFlag(cmd, &c.plot, "the forecast and its parts")
	flags.StringVarP(&c.output, "output", "o", "", "save the `MODEL`, for predict and update")
	flags.BoolVar(&c.json, "json", false, "print everything as JSON")
	c.data.register(cmd)
	flags.Lookup("x").Usage = "the `COLUMN` of times (default: the dates, or the numbers that are in order)"
	return cmd
}

// mostOrigins limits --backtest, which fits once for each.
const mostOrigins = 1000

func (c *forecastCommand) check(cmd *cobra.Command, path string) error {
	changed := cmd.Flags().Changed
	switch {
	case changed("ahead") && (c.ahead < 1 || c.ahead > axis.MaxPoints):
		return usagef("--ahead takes from 1 to %d steps", axis.MaxPoints)
	case changed("holdout") && c.holdout < 1:
		return usagef("--holdout takes a number of rows, at least 1")
	case c.ahead == 0 && c.holdout == 0:
		return usagef("say how far to forecast with --ahead, or score the last rows with --holdout")
	case c.backtest < 0 || c.backtest > mostOrigins:
		return usagef("--backtest takes from 0 to %d origins", mostOrigins)
	case !(c.level > 0 && c.level < 1):
		return usagef("--level is a probability between 0 and 1, such as 0.95")
	case path == "-" && c.events == "-":
		return usagef("only one of the data and the events can come from standard input")
	}
	return checkOutputPaths(cmd, []string{path, c.events}, c.output, c.plot)
}

func (c *forecastCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(cmd, args[0]); err != nil {
		return err
	}
	in, err := c.load(cmd, args[0])
	if err != nil {
		return err
	}
	warn(cmd, in.warnings...)
	if c.output != "" && len(in.series) > 1 {
		return usagef("-o saves one model, and the file has %d series: forecast the one to save on its own", len(in.series))
	}
	if points := float64(len(in.series)) * float64(c.ahead); points > axis.MaxPoints {
		return usagef("%d series of %d steps pass the limit of %d rows: forecast fewer", len(in.series), c.ahead, axis.MaxPoints)
	}
	settings, err := c.settings(cmd, in)
	if err != nil {
		return err
	}
	outcomes, err := c.forecastAll(cmd, in, settings)
	if err != nil {
		return err
	}
	if len(c.by) == 0 && outcomes[0].err != nil {
		return fmt.Errorf("%s: %w", in.source, outcomes[0].err)
	}
	return c.deliver(cmd, in, outcomes)
}

// deliver saves and draws, and then prints, as a reader may close the pipe.
// It fails if no series has a forecast.
func (c *forecastCommand) deliver(cmd *cobra.Command, in *collection, outcomes []seriesOutcome) (err error) {
	good := succeeded(outcomes)
	if len(good) > 0 && c.output != "" {
		if err := saveModel(cmd, c.output, good[0].model.Predictor); err != nil {
			return err
		}
	}
	drawn := c.draw(cmd, in, good) // if this fails, the forecast is still printed
	if c.json {
		err = printJSON(cmd, in.summary(outcomes))
	} else if err = c.writeCSV(cmd, in, good); err == nil {
		err = c.account(in, outcomes).printTo(cmd.ErrOrStderr())
	}
	warn(cmd, warningsOfSeries(outcomes)...)
	switch {
	case err != nil:
		return err
	case len(good) == 0:
		return errors.New("no series could be forecast")
	}
	return drawn
}

// mostShown is how many series keep their models, to be described and drawn.
const mostShown = 12

func (c *forecastCommand) forecastAll(cmd *cobra.Command, in *collection, s *forecast.Settings) ([]seriesOutcome, error) {
	origins := c.backtest
	byDefault := !cmd.Flags().Changed("backtest") && c.holdout == 0 && len(in.series) == 1
	if byDefault {
		origins = defaultOrigins(len(in.series[0].Times), c.ahead)
	}
	outcomes := make([]seriesOutcome, len(in.series))
	bar, done, mutex := progress{to: cmd.ErrOrStderr()}, 0, new(sync.Mutex)
	defer bar.clear()
	err := parallel.For(cmd.Context(), len(outcomes), func(ctx context.Context, i int) error {
		o := &outcomes[i]
		o.keyedSeries = in.series[i]
		o.err = c.forecastOne(ctx, o, s)
		if o.err == nil && origins > 0 {
			c.backtestOne(ctx, o, s, origins, byDefault)
		}
		o.summary = c.summarise(in, o)
		if i >= mostShown {
			o.release()
		}
		mutex.Lock()
		defer mutex.Unlock()
		if done++; len(outcomes) > 1 {
			bar.show(optimize.Progress{Stage: "forecasting", Done: done, Total: len(outcomes)})
		}
		return ctx.Err()
	})
	return outcomes, err
}

// defaultOrigins is 3 where one would score only a few rows, and more cost little.
func defaultOrigins(rows, ahead int) int {
	if ahead < 12 && rows >= 12*ahead && rows <= 600 {
		return 3
	}
	return 1
}
