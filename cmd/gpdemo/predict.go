package main

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/files/table"
	"example.com/covary/optimize"
)

type predictCommand struct {
	pointFlags
	questions        questionFlags
	level            float64
	samples          int
	seed             uint64
	covariance, plot string
	maxMemory        byteSize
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
	c.register(cmd)
	flags := cmd.Flags()
	flags.Float64Var(&c.level, "level", 0.95, "the `PROBABILITY` between lower and upper")
	c.questions.register(cmd)
	flags.IntVar(&c.samples, "samples", 0, "add `K` joint draws of the function as the last columns")
	flags.Uint64Var(&c.seed, "seed", 0, "the `SEED` of the draws")
	flags.StringVar(&c.covariance, "covariance", "", "write the latent covariance of the points to `FILE`, as bare CSV")
	plotFlag(cmd, &c.plot, "the prediction")
	c.maxMemory.register(cmd)
	c.fileFlags.register(cmd)
	return cmd
}

func (c *predictCommand) check(cmd *cobra.Command, args []string) error {
	switch {
	case !(c.level > 0 && c.level < 1):
		return usagef("--level is a probability between 0 and 1, such as 0.95")
	case c.samples < 0 || c.samples > table.MaxColumns:
		return usagef("--samples takes a count up to %d", table.MaxColumns)
	case c.questions.total && (c.samples > 0 || c.questions.slope != ""):
		return usagef("--total writes one row for all the points, so it does not go with --samples or --slope")
	case len(args) == 2 && args[0] == "-" && args[1] == "-":
		return usagef("only one of the model and the points can come from standard input")
	}
	if err := c.pointFlags.check(cmd, len(args) == 2); err != nil {
		return err
	}
	return checkOutputPaths(cmd, args, c.covariance, c.plot)
}

func (c *predictCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(cmd, args); err != nil {
		return err
	}
	ctx := cmd.Context()
	m, err := loadModel(cmd, args[0], c.maxMemory)
	if err != nil {
		return err
	}
	at, err := c.points(cmd, append(args, "")[1], m)
	if err != nil {
		return err
	}
	inputs, err := at.forOutputs(m, c.output)
	if err != nil {
		return err
	}
	asked := m.companion.attach(gp.Data{X: at.x}, at.companions)
	// The joint results go first, as it is they that may be refused as too large.
	out := predictions{points: at, inputs: inputs, target: m.target, level: c.level}
	if c.samples > 0 {
		out.samples, err = m.Sample(ctx, at.x, c.samples, c.seed)
		if err != nil {
			return err
		}
		timesExposure(out.samples, asked.Exposure)
	}
	if err := c.writeCovariance(ctx, m, asked); err != nil {
		return err
	}
	out.Marginals, err = predictAt(ctx, m, asked)
	if err != nil {
		return err
	}
	if at.companions == nil && m.companion.name != "" {
		warn(cmd, fmt.Sprintf("the data had %s, but these points have no column %s, so they are %s",
			m.companion.noun(), m.companion.name, m.companion.fallback()))
	}
	if !c.questions.total {
		out.answers, err = c.questions.columns(ctx, m, asked, out.Marginals)
		if err != nil {
			return err
		}
	}
	doubts, err := optimize.DiagnosePredictions(ctx, m.Predictor, at.x, out.Marginals)
	if err != nil {
		return err
	}
	warn(cmd, messages(doubts)...)
	if err := savePlot(ctx, c.plot, gpplot.Prediction, m.Predictor, &gpplot.Settings{Level: c.level, Reach: at.x, Unseen: at.observed()}); err != nil {
		return err
	}
	if c.questions.total {
		return c.writeTotals(cmd, m, asked)
	}
	return out.write(cmd, cmd.OutOrStdout())
}

func (c *predictCommand) writeCovariance(ctx context.Context, p gp.Predictor, at gp.Data) error {
	if c.covariance == "" {
		return nil
	}
	joint, err := p.Joint(ctx, at.X)
	if err != nil {
		return err
	}
	return outfile.Write(ctx, c.covariance, func(file io.Writer) error {
		w, row := table.NewWriter(file), make([]float64, len(joint.Mean))
		for i := range row {
			mat.Row(row, i, joint.LatentCov)
			for j, exposure := range at.Exposure {
				row[j] *= at.Exposure[i] * exposure
			}
			w.Number(row...)
			if err := w.EndRow(); err != nil {
				return err
			}
		}
		return w.Flush()
	})
}

// observed returns the points at which the target is known.
func (p *points) observed() gp.Data {
	var x, y []float64
	for i, v := range p.y {
		if !math.IsNaN(v) {
			x, y = append(x, p.x.RawRowView(i)...), append(y, v)
		}
	}
	if len(y) == 0 {
		return gp.Data{}
	}
	return gp.Data{X: mat.NewDense(len(y), len(x)/len(y), x), Y: y}
}
