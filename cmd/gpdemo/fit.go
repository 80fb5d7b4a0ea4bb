package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/files/table"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/internal/score"
)

const defaultKernel = "matern52"

type fitCommand struct {
	data                          dataFlags
	model                         modelFlags
	kernel                        string
	noOptimize, marginalize, json bool
	holdout                       float64
	output, residuals, plot       string
}

func newFitCommand() *cobra.Command {
	var c fitCommand
	cmd := &cobra.Command{
		Use:   "fit DATA",
		Short: "Fit a model to a data file, and report it",
		Long: `Fit a Gaussian process to a data file (CSV or other text, xlsx, gzip) by maximising
its evidence. Start values come from the data, so nothing needs rescaling.`,
		Example: `  gpdemo fit sales.csv -o model.json --plot fit.png
  gpdemo fit sales.csv --kernel auto --holdout 0.1
  gpdemo fit soil.xlsx --x east,north --y zinc --transform log
  gpdemo fit claims.csv --y claims --likelihood poisson --exposure-column years
  gpdemo fit daily.csv --kernel 'matern32 + periodic(period=fixed(365.25))'`,
		Args: arguments("DATA"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "save the `MODEL`, for predict and update")
	plotFlag(cmd, &c.plot, "the fit")
	flags.StringVar(&c.residuals, "residuals", "", "write each row's leave-one-out score to `FILE`, as CSV")
	flags.BoolVar(&c.json, "json", false, "print the report as JSON")
	flags.Float64Var(&c.holdout, "holdout", 0, "leave out this `FRACTION` (or number) of the last rows, and score them")
	flags.StringVar(&c.kernel, "kernel", defaultKernel, "the kernel `EXPR` (see gpdemo kernels), or auto to search for one")
	completeKernels(cmd, "auto\tsearch for a kernel")
	flags.BoolVar(&c.noOptimize, "no-optimize", false, "take the kernel and the noise as written")
	flags.BoolVar(&c.marginalize, "marginalize", false, "average over the parameters, and give an interval for each (the default with few rows)")
	c.model.register(cmd, &c.data)
	c.data.registerLevels(cmd)
	return cmd
}

func (c *fitCommand) searches() bool { return strings.EqualFold(strings.TrimSpace(c.kernel), "auto") }

func (c *fitCommand) check() error {
	if !(c.holdout >= 0) || c.holdout > 1 && c.holdout != math.Floor(c.holdout) {
		return usagef("--holdout takes a fraction below 1, or a whole number of rows")
	}
	if c.noOptimize && (c.marginalize || c.searches()) {
		return usagef("--no-optimize does not go with --marginalize or --kernel auto")
	}
	if err := inputs.Check(c.kernel); err != nil && !c.searches() {
		return usagef("--kernel: %w", err)
	}
	_, err := c.model.base()
	return err
}

func (c *fitCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(); err != nil {
		return err
	}
	if err := c.model.configureTarget(&c.data); err != nil {
		return err
	}
	if err := checkOutputPaths(cmd, args, c.output, c.residuals, c.plot); err != nil {
		return err
	}
	d, err := c.data.load(cmd, args[0])
	if err != nil {
		return err
	}
	warn(cmd, d.warnings...)
	f, err := c.fit(cmd, d)
	if err != nil {
		return err
	}
	// The model is saved first, and the report precedes the files, so that a later failure loses little.
	if err := saveModel(cmd, c.output, f.predictor); err != nil {
		return err
	}
	if err := c.assess(cmd.Context(), f); err != nil {
		return err
	}
	if c.json {
		err = printJSON(cmd, f.summary())
	} else {
		r := f.report()
		if c.output != "" {
			r.gap()
			r.unbroken("Saved", c.output)
		}
		err = r.print(cmd)
	}
	warn(cmd, f.warnings...)
	if err != nil {
		return err
	}
	if err := c.writeResiduals(cmd, f); err != nil {
		return err
	}
	return c.draw(cmd.Context(), f)
}

// draw shows the summands if a search found several.
func (c *fitCommand) draw(ctx context.Context, f *fitted) error {
	draw, settings := gpplot.Prediction, &gpplot.Settings{Unseen: f.unseen}
	if f.search != nil && len(f.parts) > 1 {
		draw = gpplot.Components
		for _, part := range f.parts {
			settings.Captions = append(settings.Captions, part.Sentence)
		}
	}
	return savePlot(ctx, c.plot, draw, f.predictor, settings)
}

func (c *fitCommand) writeResiduals(cmd *cobra.Command, f *fitted) error {
	if c.residuals == "" {
		return nil
	}
	if f.residuals == nil {
		return fmt.Errorf("cannot write %s without leave-one-out predictions", c.residuals)
	}
	out := predictions{
		Marginals: f.residuals, points: &points{x: mat.DenseCopyOf(f.seen.X), y: f.seen.Y}, inputs: f.inputs, target: f.target, level: score.Level,
		extra: []givenColumn{
			f.targetColumn(),
			{"line", func(w *table.Writer, row, _ int) { w.Number(float64(f.line(row))) }},
		},
	}
	return outfile.Write(cmd.Context(), c.residuals, func(w io.Writer) error { return out.write(cmd, w) })
}
