package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/cmd/gpdemo/internal/figures"
	"example.com/covary/equivalence"
	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/kernels/basis"
)

// Function space takes cubic time, so the two sides are compared on at most so
// many rows, and at so many of their inputs.
const (
	mostComparedRows   = 4000
	mostComparedPoints = 500
)

type equivalenceCommand struct {
	data             numberFlags
	basis, plot      string
	alpha, beta      precision
	flatBias, asJSON bool
	seed             uint64
}

func newEquivalenceCommand() *cobra.Command {
	var c equivalenceCommand
	cmd := &cobra.Command{
		Use:   "equivalence [DATA]",
		Short: "Show that regression on a basis and its Gaussian process agree",
		Long: `Fits Bayesian linear regression on a basis twice: over its weights, and as the
Gaussian process whose kernel the basis implies. Prints the gap between the two in
each property, and whether the equivalent kernel sums to one. It then checks the
twins in weight space of categories, change points, slopes, labels and counts.
Without DATA it uses a noisy sinusoid. Exits 1 if the two sides differ, or if
rounding leaves too few digits to tell.

Bases: polynomial(degree), gaussian(count, min, max, width), sigmoid(count, min, max,
width), fourier(harmonics, period) and radial(centers, width), joined by +. Each starts
with a constant, the bias, unless given bias=false. Omitted ranges come from the data.`,
		Example: `  gpdemo equivalence
  gpdemo equivalence data.csv --basis 'gaussian(count=12)' --flat-bias --plot both.png
  gpdemo equivalence data.csv --basis 'polynomial(degree=3)' --alpha 0.005 --beta 11.1 --json`,
		Args: arguments("[DATA]"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.basis, "basis", "", "the basis, as an `EXPRESSION` (default: gaussian, or polynomial(degree=1) for several inputs)")
	flags.Var(&c.alpha, "alpha", "precision (1/variance) of each weight's prior (default: re-estimated)")
	flags.Var(&c.beta, "beta", "precision (1/variance) of the noise (default: re-estimated)")
	flags.BoolVar(&c.flatBias, "flat-bias", false, "give the bias a flat prior, which makes the equivalent kernel sum to one")
	plotFlag(cmd, &c.plot, "both sides and their difference")
	flags.Uint64Var(&c.seed, "seed", 0, "the `SEED` of the sinusoid")
	flags.BoolVar(&c.asJSON, "json", false, "print one JSON object")
	c.data.register(cmd)
	return cmd
}

func (c *equivalenceCommand) run(cmd *cobra.Command, args []string) error {
	if err := checkOutputPaths(cmd, args, c.plot); err != nil {
		return err
	}
	d, source := sinusoid(c.seed)
	if len(args) > 0 {
		var err error
		d, source, err = c.data.load(cmd, args[0])
		if err != nil {
			return err
		}
	}
	if c.plot != "" && len(source.Inputs) > 1 {
		return usagef("--plot draws one input, and there are %d: choose one with --x", len(source.Inputs))
	}
	result, err := c.compare(cmd.Context(), d, source)
	if err != nil {
		return err
	}
	result.twins, err = equivalence.Twins(cmd.Context(), d)
	if err != nil {
		return err
	}
	warn(cmd, result.warnings...)
	if err := result.print(cmd, c.asJSON); err != nil {
		return err
	}
	if c.plot != "" && result.verdict.Failure == nil {
		format := strings.ToLower(strings.TrimPrefix(filepath.Ext(c.plot), "."))
		err = outfile.Write(cmd.Context(), c.plot, func(w io.Writer) error {
			return figures.DrawBothSpaces(cmd.Context(), w, format, result.Regression, result.compared)
		})
	} else if c.plot != "" {
		warnf(cmd, "%s is not drawn, since function space gave no answer", c.plot)
	}
	return errors.Join(err, result.failure())
}

func sinusoid(seed uint64) (gp.Data, frame.Summary) {
	d := figures.Sinusoid(seed)
	d.Labels = gp.Labels{Inputs: []gp.Column{{Name: "x"}}, Output: gp.Column{Name: "y"}}
	return d, frame.Summary{Source: "sin(2πx) plus noise", Rows: len(d.Y), Inputs: []string{"x"}, Target: "y"}
}

func (c *equivalenceCommand) compare(ctx context.Context, data gp.Data, source frame.Summary) (*bothSpaces, error) {
	r, text, err := c.regression(data)
	if err != nil {
		return nil, err
	}
	result := &bothSpaces{source: source, basis: text, givenAlpha: c.alpha, givenBeta: c.beta}
	result.Result, err = r.Reestimate(ctx, data, &equivalence.Settings{FixAlpha: c.alpha > 0})
	if err != nil {
		return nil, err
	}
	result.Beta = cmp.Or(float64(c.beta), result.Beta) // as typed, not through its reciprocal
	result.warnings = result.Warnings
	if len(data.Y) > mostComparedRows {
		result.warnings = append(result.warnings, fault.Warn(fault.Reading,
			"the two sides are compared on %d of the %d rows, since function space takes cubic time; the rest of the report uses them all",
			mostComparedRows, len(data.Y)))
	}
	result.sums, err = result.Posterior.WeightSums(ctx, data.X)
	if err != nil {
		return nil, err
	}
	result.compared, err = spread(data, mostComparedRows)
	if err != nil {
		return nil, err
	}
	at, err := spread(result.compared, mostComparedPoints)
	if err != nil {
		return nil, err
	}
	result.verdict, err = equivalence.Verify(ctx, result.Regression, result.compared, at.X)
	return result, err
}

// regression returns the model that the flags ask for, and the text of its basis.
func (c *equivalenceCommand) regression(d gp.Data) (r equivalence.Regression, text string, err error) {
	text = cmp.Or(c.basis, "gaussian")
	if len(d.Labels.Inputs) > 1 {
		text = cmp.Or(c.basis, "polynomial(degree=1)")
	}
	r.Basis, err = basis.Complete(text, d.X)
	if err != nil {
		return r, "", usagef("--basis: %w", err)
	}
	text, err = basis.Format(r.Basis)
	if err != nil {
		return r, "", err
	}
	r.Prior.Alpha, r.Noise = cmp.Or(float64(c.alpha), 1), gp.NoiseVariance(1)
	if c.beta > 0 {
		r.Noise = gp.FixedNoise(1 / float64(c.beta))
	}
	if c.flatBias {
		if first, _, _ := strings.Cut(text, " + "); strings.Contains(first, "bias=false") {
			return r, "", usagef("--flat-bias needs a basis that starts with a bias: remove bias=false")
		}
		r.Prior.Flat = []int{0}
	}
	return r, text, nil
}

// spread keeps at most so many rows, evenly from the first to the last.
func spread(d gp.Data, most int) (gp.Data, error) {
	if len(d.Y) <= most {
		return d, nil
	}
	rows := make([]int, most)
	for i := range rows {
		rows[i] = i * (len(d.Y) - 1) / (most - 1)
	}
	return d.Rows(rows)
}
