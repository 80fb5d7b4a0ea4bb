package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

// modelFlags are those that fit and compare share: the columns, and a model's parts besides its kernel.
type modelFlags struct {
	tabular.Spec
	file        fileFlags
	solver      solverFlags
	likelihoods []string
	effort      string
	maxMemory   byteSize
}

func (f *modelFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Y, "y", nil, "the `COLUMN` to predict, or several for one model of them all: A,B (default: the last)")
	flags.StringArrayVar(&f.X, "x", nil, "input `COLUMNS`, by name or position: A,B (default: all others but identifiers, free text and constants)")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "`COLUMNS` that are no inputs: A,B")
	flags.StringArrayVar(&f.Categorical, "categorical", nil, "`COLUMNS` of numbers that are codes of levels: A,B (words are anyway)")
	flags.StringArrayVar(&f.LonLat, "lonlat", nil, "the two `COLUMNS` of longitude and latitude in degrees: A,B; lengths are then in km")
	flags.StringArrayVar(&f.Angles, "angles", nil, "`COLUMNS` that are degrees on a circle: A,B")
	flags.StringVar(&f.Exposure, "exposure-column", "", "for counts, the `COLUMN` of the time or population that each was counted over")
	flags.StringVar(&f.NoiseSD, "noise-sd-column", "", "the `COLUMN` of known error bars, which add to the noise")
	flags.StringArrayVar(&f.likelihoods, "likelihood", nil, "the `NAME` of what y is: gaussian, student (with outliers), bernoulli or classes (labels), poisson or negbin (counts)")
	completeWith(cmd, "likelihood", "gaussian", "student", "bernoulli", "classes", "poisson", "negbin")
	flags.StringVar(&f.Noise, "noise", "", "the noise `VARIANCE` to start from, or fixed(v), bounded(v, min, max), prior(low, high) or varying")
	flags.StringVar(&f.Transform, "transform", "", "model the target on this `SCALE`, such as none or log")
	completeWith(cmd, "transform", "none", "log")
	f.Trend = "constant"
	choiceFlag(cmd, &f.Trend, "trend", "what the model falls back to, away from the data", "none", "constant", "linear")
	f.effort = "normal"
	choiceFlag(cmd, &f.effort, "effort", "how much work to spend", "quick", "normal", "thorough")
	f.solver.register(cmd)
	flags.IntVar(&f.Starts, "starts", 0, "climb from `N` starting points (default: by the model's size)")
	flags.Uint64Var(&f.Seed, "seed", 0, "the `SEED` of the random starting points")
	f.maxMemory.register(cmd)
	f.file.register(cmd)
}

// load completes the spec, checks it and the outputs, and only then reads the data.
func (f *modelFlags) load(cmd *cobra.Command, path string, outputs ...string) (data *frame.Frame, err error) {
	f.Effort = map[string]optimize.Effort{"quick": optimize.Quick, "thorough": optimize.Thorough}[f.effort]
	f.MaxMemory = int64(f.maxMemory)
	if len(f.likelihoods) > 0 {
		f.Likelihood = f.likelihoods[len(f.likelihoods)-1]
	}
	if f.Solver, err = f.solver.solver(); err != nil {
		return nil, err
	}
	if err := f.Check(); err != nil {
		return nil, err
	}
	if err := checkOutputPaths(cmd, []string{path}, outputs...); err != nil {
		return nil, err
	}
	return f.file.frame(cmd, path, !isSmall(path))
}

func completeKernels(cmd *cobra.Command, more ...string) {
	for _, entry := range kernels.Catalog() {
		more = append(more, entry.Name+"\t"+entry.Use)
	}
	completeWith(cmd, "kernel", more...)
}

// isSmall reports whether a file is so small that keeping the text of its cells costs no memory to speak of.
func isSmall(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() < 16<<20
}
