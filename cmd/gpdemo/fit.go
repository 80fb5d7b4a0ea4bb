package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/tabular"
)

type fitCommand struct {
	modelFlags
	marginalize, json       bool
	output, residuals, plot string
}

func newFitCommand() *cobra.Command {
	var c fitCommand
	cmd := &cobra.Command{
		Use:   "fit DATA",
		Short: "Fit a model to a data file, and report it",
		Long: `Model one column of a data file by the others. Words are categories, and an empty
input loses no row. The likelihood, the scale and the kernel are chosen by how well
they predict; a flag overrules its own choice, and --kernel EXPR all of them.`,
		Example: `  gpdemo fit houses.csv --y price -o model.json --plot fit.png
  gpdemo fit sales.csv --kernel auto --holdout 0.1
  gpdemo fit soil.xlsx --x east,north --y zinc
  gpdemo fit claims.csv --y claims --exposure-column years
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
	flags.Float64Var(&c.Holdout, "holdout", 0, "also score this `FRACTION` (or number) of the last rows, by a model of the others")
	flags.StringVar(&c.Bounds, "bounds", "", "the target lies within `LO:HI`; either may be left out, and none infers none")
	flags.StringVar(&c.Kernel, "kernel", "", "the kernel `EXPR` (see gpdemo kernels), or auto to search for one")
	completeKernels(cmd, "auto\tsearch for a kernel")
	flags.BoolVar(&c.NoOptimize, "no-optimize", false, "take the kernel and the noise as written")
	flags.BoolVar(&c.marginalize, "marginalize", false, "average over the parameters, and give an interval for each (the default with few rows)")
	c.register(cmd)
	return cmd
}

func (c *fitCommand) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("marginalize") {
		c.Marginalize = &c.marginalize
	}
	data, err := c.load(cmd, args[0], c.output, c.residuals, c.plot)
	if err != nil {
		return err
	}
	bar, release := &progress{to: cmd.ErrOrStderr()}, func() {}
	c.Progress = bar.show
	if strings.EqualFold(strings.TrimSpace(c.Kernel), "auto") { // Ctrl-C ends a search, and not the command
		c.Stop, release = absorbInterrupt(cmd.Context())
	}
	m, err := tabular.Fit(cmd.Context(), data, &c.Spec)
	release()
	bar.clear()
	if err != nil {
		return err
	}
	// The model is saved first, and the report precedes the files, so that a later failure loses little.
	if err := saveModel(cmd, c.output, m.Predictor); err != nil {
		return err
	}
	err = c.print(cmd, m)
	warn(cmd, m.Report.Warnings...)
	if err != nil {
		return err
	}
	if err := c.writeResiduals(cmd, m); err != nil {
		return err
	}
	return c.draw(cmd.Context(), m)
}

func (c *fitCommand) print(cmd *cobra.Command, m *tabular.Model) error {
	if c.json {
		return printJSON(cmd, m.Report)
	}
	r := describeFit(m, c.Kernel != "")
	if c.output != "" {
		r.gap()
		r.unbroken("Saved", c.output)
	}
	return r.print(cmd)
}

// draw shows the rows held out beside the model that had not seen them, and the summands if a search found several.
func (c *fitCommand) draw(ctx context.Context, m *tabular.Model) error {
	if held := m.Holdout(); held != nil {
		return savePlot(ctx, c.plot, gpplot.Prediction, held.Model.Predictor, &gpplot.Settings{Unseen: held.Observed()})
	}
	draw, settings := gpplot.Prediction, &gpplot.Settings{}
	if m.Report.Tried > 0 && len(m.Report.Summands) > 1 {
		draw = gpplot.Components
		for _, part := range m.Report.Summands {
			settings.Captions = append(settings.Captions, part.Description)
		}
	}
	return savePlot(ctx, c.plot, draw, m.Predictor, settings)
}

func (c *fitCommand) writeResiduals(cmd *cobra.Command, m *tabular.Model) error {
	if c.residuals == "" {
		return nil
	}
	table, renamed, err := m.Residuals()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", c.residuals, err)
	}
	warn(cmd, renamed...)
	return outfile.Write(cmd.Context(), c.residuals, func(w io.Writer) error { return table.WriteCSV(cmd.Context(), w) })
}
