package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/covary/experiment"
	"example.com/covary/experiment/experimentplot"
	"example.com/covary/frame"
)

type suggestCommand struct {
	fileFlags
	experiment.Spec
	ranges, choices, limits []string
	from, plot              string
	json                    bool
}

func newSuggestCommand() *cobra.Command {
	var c suggestCommand
	cmd := &cobra.Command{
		Use:   "suggest RUNS",
		Short: "Suggest the next experiment, given those so far",
		Long: `Choose the next experiment, and print it as CSV: its inputs, and then the mean and
95% interval of its result. The reasons go to standard error.

RUNS has a column for each input and each result, and may hold only its header. Add
each run to it: with an empty result while it is under way, and with the word failed
if it gave none. Nothing else is kept between calls.`,
		Example: `  gpdemo suggest runs.csv --maximize yield --range temp=20:90 --choices solvent=water,ethanol
  gpdemo suggest runs.csv --minimize loss --range rate=1e-5:1:log --range depth=1:12:int --count 4
  gpdemo suggest runs.csv --maximize strength --subject-to "shrinkage<=5" --from recipes.csv
  gpdemo suggest runs.csv --maximize speed --minimize memory --plot front.png`,
		Args: arguments("RUNS"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.Minimize, "minimize", nil, "the `RESULTS` to lower; with several goals, their Pareto front is sought")
	flags.StringArrayVar(&c.Maximize, "maximize", nil, "the `RESULTS` to raise")
	flags.StringArrayVar(&c.ranges, "range", nil, "a numeric input, as `NAME=LO:HI`, which :log or :int may follow (default: the range of the runs)")
	flags.StringArrayVar(&c.choices, "choices", nil, "an input with levels, as `NAME=a,b,c` (default: the levels of the runs)")
	flags.StringVar(&c.from, "from", "", "choose among the rows of this `FILE`, and none that has been run")
	flags.StringArrayVar(&c.limits, "subject-to", nil, "a `LIMIT` on a measured column, such as \"cost<=5\" or \"purity>=99\"; may be repeated")
	flags.StringArrayVar(&c.Exclude, "exclude", nil, "`COLUMNS` that are no inputs")
	flags.IntVar(&c.Count, "count", 1, "suggest `K` runs, to go side by side")
	flags.Uint64Var(&c.Seed, "seed", 0, "the `SEED` of the search")
	flags.BoolVar(&c.json, "json", false, "print the suggestions and the reasons as JSON")
	plotFlag(cmd, &c.plot, "the progress and a slice through each input, or the front")
	c.register(cmd)
	return cmd
}

func (c *suggestCommand) run(cmd *cobra.Command, args []string) error {
	runs, err := c.load(cmd, args[0])
	if err != nil {
		return err
	}
	found, err := experiment.Suggest(cmd.Context(), runs, &c.Spec)
	if err != nil {
		return err
	}
	err = c.print(cmd, found)
	if warn(cmd, found.Warnings...); err != nil || c.plot == "" {
		return err
	}
	return experimentplot.Save(cmd.Context(), c.plot, found)
}

// load completes the spec, and reads the runs.
func (c *suggestCommand) load(cmd *cobra.Command, path string) (runs *frame.Frame, err error) {
	if c.Range, err = parseEach(c.ranges, experiment.ParseRange); err != nil {
		return nil, err
	}
	if c.Choices, err = parseEach(c.choices, experiment.ParseChoices); err != nil {
		return nil, err
	}
	if c.SubjectTo, err = parseEach(c.limits, experiment.ParseLimit); err != nil {
		return nil, err
	}
	switch {
	case c.Count < 1:
		return nil, usagef("--count must be at least 1")
	case path == "-" && c.from == "-":
		return nil, usagef("only one of the runs and --from can be standard input")
	}
	if err := cmp.Or(c.Check(), checkOutputPaths(cmd, []string{path, c.from}, c.plot)); err != nil {
		return nil, err
	}
	c.names = c.Names()
	if runs, err = c.frame(cmd, path, false); err != nil || c.from == "" {
		return runs, err
	}
	c.names = frame.Names(runs.Columns())
	c.From, err = c.frame(cmd, c.from, false)
	return runs, err
}

func parseEach[T any](texts []string, parse func(string) (T, error)) (values []T, err error) {
	values = make([]T, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		values[i], err = parse(texts[i])
	}
	return values, err
}

func (c *suggestCommand) print(cmd *cobra.Command, found *experiment.Report) error {
	if c.json {
		return printJSON(cmd, found)
	}
	table, renamed, err := found.Table()
	if err != nil {
		return err
	}
	cmd.PrintErr(describeRuns(found).text.String())
	warn(cmd, renamed...)
	return unlessUnread(table.WriteCSV(cmd.Context(), cmd.OutOrStdout()))
}
