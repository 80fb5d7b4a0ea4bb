package main

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp/gpplot"
	"example.com/covary/gp/spatial"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/files/table"
	"example.com/covary/tabular"
)

type predictCommand struct {
	savedFlags
	tabular.Questions
	grid                           []string
	ahead                          int
	step, output, covariance, plot string
	raster                         string
	cell                           float64
	cells                          *spatial.Grid
	above                          float64
	total                          bool
}

func newPredictCommand() *cobra.Command {
	var c predictCommand
	cmd := &cobra.Command{
		Use:   "predict MODEL [POINTS]",
		Short: "Predict from a saved model, as CSV",
		Long: `Predict from a saved model: at the rows of a file, on a grid, or steps ahead.

The output has the inputs, the file's other columns, and then mean, latent_sd (of
the function), observed_sd (of a new observation), and lower and upper (which
hold --level of new observations). If the file has the target, z and log_density
say how surprising each value is. For counts and yes-or-no labels, mean is the
expected count or the probability, and link_mean and link_sd follow. For classes,
the output has the predicted class and the probability of each instead.`,
		Example: `  gpdemo predict model.json --ahead 12 --plot forecast.png
  gpdemo predict model.json --grid x=0:10:101 --grid depth=5:5:1
  gpdemo predict model.json --ahead 12 --total
  gpdemo predict model.json new.csv > scored.csv`,
		Args: arguments("MODEL", "[POINTS]"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.grid, "grid", nil, "predict on a `GRID`: N over the data's range, or [NAME=]FROM:TO:N once per input")
	flags.IntVar(&c.ahead, "ahead", 0, "forecast `N` steps past the last input")
	flags.StringVar(&c.step, "step", "", "the `STEP` of --ahead: a number, or for dates 6h, 1d, 2w, 1mo, 1y (default: the data's)")
	flags.Float64Var(&c.cell, "cell", 0, "predict a map on square cells of this `SIZE`; --grid holds any other input")
	flags.StringVar(&c.raster, "raster", "", "write those cells to `FILE` as a GeoTIFF, in place of the CSV")
	flags.StringVar(&c.output, "output", "", "predict only the output with this `NAME`, of a model that has several")
	flags.Float64Var(&c.Level, "level", 0.95, "the `PROBABILITY` between lower and upper")
	(*quantileList)(&c.Quantiles).register(cmd)
	flags.Float64Var(&c.above, "above", 0, "add p_above, the chance that a new observation exceeds this `VALUE`")
	flags.StringVar(&c.Slope, "slope", "", "add the slope of the mean by the input `NAME`, and its sd; a date counts in days")
	flags.BoolVar(&c.total, "total", false, "write one row instead: the sum of new observations at the points, with its interval")
	flags.IntVar(&c.Samples, "samples", 0, "add `K` joint draws of the function as the last columns")
	flags.Uint64Var(&c.Seed, "seed", 0, "the `SEED` of the draws")
	flags.StringVar(&c.covariance, "covariance", "", "write the latent covariance of the points to `FILE`, as bare CSV")
	plotFlag(cmd, &c.plot, "the prediction")
	c.register(cmd)
	return cmd
}

func (c *predictCommand) check(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	ways := slices.DeleteFunc([]bool{len(args) > 1, given("grid") || given("cell"), given("ahead")}, func(taken bool) bool { return !taken })
	if given("above") {
		c.Above = &c.above
	}
	switch {
	case len(ways) != 1:
		return usagef("say where to predict in exactly one way: a file of points, --grid or --ahead, or --cell for a map")
	case c.step != "" && !given("ahead"):
		return usagef("--step goes with --ahead")
	case c.raster != "" && (!given("cell") || c.total):
		return usagef("--raster needs --cell, the size of its cells, and does not go with --total")
	case c.Level == 0:
		return usagef("--level is a probability between 0 and 1, such as 0.95")
	case math.IsNaN(c.above) || math.IsInf(c.above, 0):
		return usagef("--above takes a finite number, in the units of the target")
	case c.total && (c.Samples > 0 || c.Slope != ""):
		return usagef("--total writes one row for all the points, so it does not go with --samples or --slope")
	case len(args) == 2 && args[0] == "-" && args[1] == "-":
		return usagef("only one of the model and the points can come from standard input")
	}
	if err := c.Check(); err != nil {
		return err
	}
	return checkOutputPaths(cmd, args, c.covariance, c.plot, c.raster)
}

func (c *predictCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(cmd, args); err != nil {
		return err
	}
	ctx := cmd.Context()
	m, err := c.load(cmd, args[0])
	if err == nil && c.output != "" {
		m, err = m.Output(c.output)
	}
	if err != nil {
		return err
	}
	points, err := c.points(cmd, args[1:], m)
	if err != nil {
		return err
	}
	at, err := m.Predict(ctx, points)
	if err != nil {
		return err
	}
	results, err := c.results(cmd, at)
	if err != nil {
		return err
	}
	if err := c.writeCovariance(ctx, at); err != nil {
		return err
	}
	warn(cmd, at.Warnings...)
	if err := savePlot(ctx, c.plot, gpplot.Prediction, m.Predictor, &gpplot.Settings{Level: c.Level, Reach: at.X, Unseen: at.Observed()}); err != nil {
		return err
	}
	if c.raster != "" {
		return outfile.Write(ctx, c.raster, func(w io.Writer) error { return at.WriteRaster(ctx, w, c.cells, &c.Questions) })
	}
	return results.WriteCSV(ctx, cmd.OutOrStdout())
}

func (c *predictCommand) points(cmd *cobra.Command, paths []string, m *tabular.Model) (points *frame.Frame, err error) {
	switch {
	case len(paths) > 0:
		return c.frame(cmd, paths[0], false)
	case cmd.Flags().Changed("cell"):
		points, c.cells, err = m.Cells(c.cell, c.grid...)
		return points, err
	case c.grid != nil:
		return m.Grid(c.grid...)
	}
	return m.Ahead(c.ahead, c.step)
}

func (c *predictCommand) results(cmd *cobra.Command, at *tabular.Predictions) (*frame.Frame, error) {
	if c.raster != "" {
		return nil, nil
	}
	answer := at.Table
	if c.total {
		answer = at.Total
	}
	results, warnings, err := answer(cmd.Context(), &c.Questions)
	warn(cmd, warnings...)
	return results, err
}

func (c *predictCommand) writeCovariance(ctx context.Context, at *tabular.Predictions) error {
	if c.covariance == "" {
		return nil
	}
	covariance, err := at.Covariance(ctx)
	if err != nil {
		return err
	}
	return outfile.Write(ctx, c.covariance, func(file io.Writer) error {
		w := table.NewWriter(file)
		for i := range at.Mean {
			w.Number(mat.Row(nil, i, covariance)...)
			if err := w.EndRow(); err != nil {
				return err
			}
		}
		return w.Flush()
	})
}
