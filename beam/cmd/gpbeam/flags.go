package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/covary/beam/beamforecast"
	"example.com/covary/forecast"
	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
)

// job is what the command line asks for.
type job struct {
	input, output, problems string
	shards                  int
	columns                 beamforecast.Columns
	options                 frame.Options
	spec                    forecast.Spec
	seasons                 []string
	events                  string
}

// list returns the setter of a flag that takes values with commas between, and may be repeated.
func list(values *[]string) func(string) error {
	return func(text string) error {
		*values = append(*values, strings.Split(text, ",")...)
		return nil
	}
}

// oneOf returns the setter of a flag that takes one of a few words.
func oneOf[T any](value *T, words map[string]T) func(string) error {
	return func(word string) error {
		chosen, known := words[word]
		if !known {
			return errors.New("it is none of the words that this flag takes")
		}
		*value = chosen
		return nil
	}
}

func (j *job) register(flags *flag.FlagSet) {
	s, o := &j.spec, &j.options
	flags.StringVar(&j.input, "input", "", "the CSV or Parquet files, as a `GLOB` in quotes")
	flags.StringVar(&j.output, "output", "", "the CSV `FILE` of forecasts")
	flags.IntVar(&j.shards, "shards", 1, "split the output into `N` files, which are written side by side")
	flags.StringVar(&j.problems, "problems", "", "the CSV `FILE` of bad rows, bad series and warnings (default: the output's name, with -problems)")

	flags.Func("by", "forecast a series for each value of these `COLUMNS`", list(&j.columns.By))
	flags.StringVar(&j.columns.Time, "x", "", "the `COLUMN` of times (default: the dates of the first file)")
	flags.StringVar(&j.columns.Value, "y", "", "the `COLUMN` to forecast (default: its last one of numbers)")
	flags.Func("regressors", "`COLUMNS` of known inputs; the last rows give their future, and have no target", list(&j.columns.Regressors))

	flags.IntVar(&s.Ahead, "ahead", 0, "forecast `H` steps past the last value")
	flags.Float64Var(&s.Level, "level", 0.95, "the `PROBABILITY` between lower and upper")
	flags.Func("quantiles", "add a column for each of these `PROBABILITIES`", func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			p, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
			if s.Quantiles = append(s.Quantiles, p); err != nil {
				return err
			}
		}
		return nil
	})
	flags.Func("season", "a `PERIOD` that the calendar does not imply: a number, or for dates 12h, 14d, 6mo", list(&j.seasons))
	flags.StringVar(&j.events, "events", "", "a local `FILE` of days that differ, each row with a date and a name")
	flags.StringVar(&s.Holidays, "holidays", "", "take the national holidays of a `COUNTRY`, such as US or DE, as events")
	flags.StringVar(&s.Every, "every", "", "gather the rows into periods of one `STEP`, such as 1d, 1w or 1mo")
	flags.StringVar(&s.Aggregate, "aggregate", "", "what a period holds of its rows: `sum|mean|count` (default: sum)")
	flags.StringVar(&s.Absent, "absent", "", "what a step with no row means: `zero|unknown` (default: as the values show)")
	flags.BoolVar(&s.Alone, "alone", false, "forecast each series by itself, with nothing learned from the others")
	flags.Func("effort", "how much work to spend: `quick|normal|thorough`",
		oneOf(&s.Effort, map[string]forecast.Effort{"quick": forecast.Quick, "normal": forecast.Normal, "thorough": forecast.Thorough}))
	flags.Func("bounds", "the values lie within `LO:HI`; either may be left out, and none infers none", func(text string) (err error) {
		s.Bounds, err = forecast.ParseBounds(text)
		return err
	})
	flags.Func("likelihood", "what the values are, by `NAME`: gaussian, student, poisson or negbin", func(text string) (err error) {
		s.KeepLikelihood = true
		s.Likelihood, err = gp.ParseLikelihood(text)
		return err
	})

	flags.StringVar(&o.Encoding, "encoding", "", "the `NAME` of the text files' encoding (default: UTF-8)")
	flags.StringVar(&o.DateOrder, "date-order", "", "the order in dates such as 01/02/03: `dmy|mdy|ymd`")
	flags.Func("decimal", "the decimal mark, where 1,234 could mean two things: `point|comma`", oneOf(&o.Decimal, map[string]rune{"point": '.', "comma": ','}))
	flags.Func("missing", "a `TEXT` or number that marks a missing value, besides NA; may be repeated", func(text string) error {
		o.Missing = append(o.Missing, text)
		return nil
	})
	flags.BoolVar(&o.Weeks, "weeks", false, "read 202352 and 2023-52 as ISO weeks")
	flags.Func("time-zone", "the `NAME` of the zone whose clock the data follow (default: their offsets)", func(name string) (err error) {
		o.TimeZone, err = dates.LoadZone(name)
		return err
	})
}

// complete checks the job, and fills in what depends on the files.
func (j *job) complete(ctx context.Context) error {
	if j.input == "" || j.output == "" || j.spec.Ahead == 0 {
		return errors.New("--input, --output, --by and --ahead are needed: see --help")
	}
	if j.shards < 1 || j.shards > mostShards {
		return fmt.Errorf("--shards takes from 1 to %d", mostShards)
	}
	j.problems = cmp.Or(j.problems, strings.TrimSuffix(j.output, ".csv")+"-problems.csv")
	if err := cmp.Or(beamforecast.Check(&j.spec), j.checkOutputs(ctx)); err != nil {
		return err
	}
	var areDates bool
	var err error
	if j.columns, areDates, err = j.columns.Complete(ctx, j.input, &j.options); err != nil {
		return err
	}
	for _, text := range j.seasons {
		period, err := forecast.ParsePeriod(text, areDates)
		if err != nil {
			return fmt.Errorf("--season: %w", err)
		}
		j.spec.Seasons = append(j.spec.Seasons, period)
	}
	if j.events == "" {
		return nil
	}
	events, err := frame.ReadFile(ctx, j.events, &frame.Options{DateOrder: j.options.DateOrder, Weeks: j.options.Weeks, TimeZone: j.options.TimeZone})
	if err == nil {
		j.spec.Events, err = forecast.ReadEvents(events, areDates)
	}
	return err
}

// remedy matches a setting as the library's messages write it: {DateOrder: "dmy"}.
var remedy = regexp.MustCompile(`\{([A-Z][a-z]*)([A-Z][a-z]+)?(?:: ("(?:[^"\\]|\\.)*"))?\}`)

// withFlags respells those as flags. It goes by the text, as that is all that comes back from a worker.
func withFlags(message string) string {
	return remedy.ReplaceAllStringFunc(message, func(setting string) string {
		parts := remedy.FindStringSubmatch(setting)
		name := "--" + strings.ToLower(strings.TrimSuffix(parts[1]+"-"+parts[2], "-"))
		if value, err := strconv.Unquote(parts[3]); err == nil {
			return name + " '" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
		return name
	})
}
