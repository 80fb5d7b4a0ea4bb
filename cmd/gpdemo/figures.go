package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/covary/cmd/gpdemo/internal/figures"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/pictures/chart"
)

// mostDrawnRows keeps the figures quick, and their files small.
const mostDrawnRows = 2000

// typicalSeed draws samples without freak values, so that each figure shows the usual case.
const typicalSeed = 2

type figuresCommand struct {
	data         numberFlags
	path, format string
	only         []string
	alpha, beta  precision
	seed         uint64
}

func newFiguresCommand() *cobra.Command {
	c := figuresCommand{format: "png"}
	cmd := &cobra.Command{
		Use:   "figures DIR",
		Short: "Draw the figures of a lecture, from basis functions to kernels",
		Long: `Draws ten figures into DIR, which is made if need be, and prints their paths.

  F1  bases              basis functions, and a fit as a sum of bumps
  F2  sequential         a line learnt one point at a time
  F3  predictive         predictive bands and sampled curves as data arrive
  F4  plug-in            maximum likelihood beside the Bayesian prediction
  F5  equivalent-kernel  the weight of each target in a prediction
  F6  sum-to-one         when those weights sum to one
  F7  evidence           the evidence for each polynomial degree
  F8  occam              why the evidence charges for flexibility
  F9  two-spaces         weight space and function space, and their difference
  F10 limits             bases that tend to a kernel; the variance far from the data`,
		Example: `  gpdemo figures slides --format pdf
  gpdemo figures slides --only F7 --data points.csv --alpha 0.005 --beta 11.1`,
		Args: arguments("DIR"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&c.only, "only", nil, "draw only these `FIGURES`, by number or name: F2,F7")
	choiceFlag(cmd, &c.format, "format", "the pictures' format", chart.Formats()...)
	flags.Uint64Var(&c.seed, "seed", typicalSeed, "the `SEED` of the generated data and the draws")
	flags.StringVar(&c.path, "data", "", "a `FILE` with one input, in place of the sinusoid (not in F2 and F8)")
	flags.Var(&c.alpha, "alpha", "precision of the weights' prior (default: each figure's own, or from --data; not in F8)")
	flags.Var(&c.beta, "beta", "precision of the noise (default: likewise)")
	c.data.register(cmd)
	return cmd
}

func (c *figuresCommand) run(cmd *cobra.Command, args []string) error {
	chosen, err := figures.Select(c.only)
	if err != nil {
		return usagef("--only: %w", err)
	}
	lecture, err := c.lecture(cmd)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(args[0], 0o777); err != nil {
		return fmt.Errorf("cannot make the folder for the figures: %w", err)
	}
	paths := make([]string, len(chosen))
	for i, f := range chosen {
		paths[i] = filepath.Join(args[0], f.FileName(c.format))
	}
	if err := checkOutputPaths(cmd, []string{c.path}, paths...); err != nil {
		return err
	}
	for i, f := range chosen {
		err := outfile.Write(cmd.Context(), paths[i], func(w io.Writer) error { return lecture.Draw(cmd.Context(), w, f, c.format) })
		if err != nil {
			return fmt.Errorf("figure F%d: %w", f.Number, err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), safetext.Line(paths[i]))
	}
	return nil
}

func (c *figuresCommand) lecture(cmd *cobra.Command) (*figures.Lecture, error) {
	settings := figures.Settings{Seed: c.seed, Alpha: float64(c.alpha), Beta: float64(c.beta)}
	if c.path != "" {
		d, _, err := c.data.load(cmd, c.path)
		if err != nil {
			return nil, err
		}
		drawn, err := spread(d, mostDrawnRows)
		if err != nil {
			return nil, err
		}
		if len(drawn.Y) < len(d.Y) {
			warnf(cmd, "the figures use %d of the %d rows, evenly spread", len(drawn.Y), len(d.Y))
		}
		settings.Data = &drawn
	}
	lecture, err := figures.New(cmd.Context(), settings)
	if err != nil {
		return nil, err
	}
	warn(cmd, lecture.Warnings...)
	return lecture, nil
}
