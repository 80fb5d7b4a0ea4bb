package main

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// modelFlags are the parts of a model besides its kernel, and how to fit it.
type modelFlags struct {
	noise, trend, transform string
	likelihoods             likelihoodList
	solverFlags
	starts    int
	seed      uint64
	maxMemory byteSize
}

func (f *modelFlags) register(cmd *cobra.Command, data *dataFlags) {
	flags := cmd.Flags()
	f.trend = "constant"
	f.likelihoods.register(cmd)
	flags.StringVar(&data.exposure, "exposure-column", "", "for counts, the `COLUMN` of the time or population that each was counted over")
	flags.StringVar(&f.noise, "noise", "", "the noise `VARIANCE` to start from, or fixed(v), or bounded(v, min, max), or varying")
	flags.StringVar(&data.roles.Companion, "noise-sd-column", "", "the `COLUMN` of known error bars, which add to the noise")
	choiceFlag(cmd, &f.trend, "trend", "what the model falls back to, away from the data", "none", "constant", "linear")
	choiceFlag(cmd, &f.transform, "transform", "model the target on this scale", "none", "log")
	f.solverFlags.register(cmd)
	flags.IntVar(&f.starts, "starts", 0, "climb from `N` starting points (default: by the model's size)")
	flags.Uint64Var(&f.seed, "seed", 0, "the `SEED` of the random starting points")
	f.maxMemory.register(cmd)
}

// base returns the model without its kernel.
func (f *modelFlags) base() (m gp.Model, err error) {
	m.MaxMemory, m.Likelihood = int64(f.maxMemory), f.likelihoods.last()
	m.Trend = map[string]gp.Trend{"constant": gp.ConstantTrend(), "linear": gp.LinearTrend()}[f.trend]
	if f.transform == "log" {
		m.Transform = gp.LogTransform
	}
	if f.starts < 0 {
		return m, usagef("--starts cannot be negative")
	}
	m.Solver, err = f.solver()
	if err != nil {
		return m, err
	}
	if f.noise != "" {
		m.Noise, err = parseNoise(f.noise)
	}
	return m, err
}

// parseNoise reads a variance, which is written like a kernel's.
func parseNoise(text string) (gp.Noise, error) {
	if strings.EqualFold(strings.TrimSpace(text), "varying") {
		return gp.VaryingNoise(0), nil
	}
	k, err := kernels.Parse(text)
	if err != nil || !tree.TraitsOf(k).Constant || kernels.Check(k, nil) != nil {
		return nil, usagef("--noise %s: write a variance that is not negative, fixed(v), bounded(v, min, max) or varying", safetext.Quote(text))
	}
	switch p := kernels.Params(k)[0]; {
	case p.Fixed || p.Value == 0:
		return gp.FixedNoise(p.Value), nil
	case p.Min > 0 || p.Max > 0 && !math.IsInf(p.Max, 1):
		return gp.BoundedNoise(p.Value, p.Min, p.Max), nil
	default:
		return gp.NoiseVariance(p.Value), nil
	}
}

// settings returns the optimiser's settings, and a function that removes its progress bar.
func (f *modelFlags) settings(cmd *cobra.Command) (s *optimize.Settings, done func()) {
	bar := &progress{to: cmd.ErrOrStderr()}
	return &optimize.Settings{Starts: f.starts, Seed: f.seed, KeepScale: f.transform != "", Progress: bar.show}, bar.clear
}

func completeKernels(cmd *cobra.Command, more ...string) {
	for _, entry := range kernels.Catalog() {
		more = append(more, entry.Name+"\t"+entry.Use)
	}
	completeWith(cmd, "kernel", more...)
}
