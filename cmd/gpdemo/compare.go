package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"example.com/covary/tabular"
)

type compareCommand struct {
	modelFlags
	candidates   []candidate
	alpha, beta  precision
	prior        []float64
	json         bool
	output, plot string
}

func newCompareCommand() *cobra.Command {
	var c compareCommand
	cmd := &cobra.Command{
		Use:   "compare DATA",
		Short: "Rank kernels or bases by their evidence",
		Long: `Rank models by their evidence, integrated over their parameters, so that one with
more parameters has to earn them. A range such as degree=0..9 stands for ten
candidates. With none named, it compares rbf, the Matérns, linear and noise alone.
With a --basis, the trend defaults to none. With --likelihood more than once, each
candidate is tried under each.`,
		Example: `  gpdemo compare data.csv --kernel rbf --kernel matern12 --kernel 'periodic + linear'
  gpdemo compare data.csv --basis 'polynomial(degree=0..9)' --alpha 0.005 --beta 11.1 --plot ranks.png`,
		Args: arguments("DATA"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(candidateFlag{&c.candidates, false}, "kernel", "a candidate kernel; repeat the flag for more (0 is noise alone)")
	completeKernels(cmd)
	flags.Var(candidateFlag{&c.candidates, true}, "basis", "a candidate basis; repeat the flag for more")
	flags.Var(&c.alpha, "alpha", "fix the precision (1/variance) of the bases' weights")
	flags.Var(&c.beta, "beta", "fix the precision (1/variance) of the bases' noise")
	flags.Float64SliceVar(&c.prior, "prior", nil, "the candidates' prior `WEIGHTS`, in their order: 3,1,1")
	flags.StringVarP(&c.output, "output", "o", "", "save the `MODEL` that averages the candidates by their probabilities")
	plotFlag(cmd, &c.plot, "the ranking")
	flags.BoolVar(&c.json, "json", false, "print the report as JSON")
	c.register(cmd)
	return cmd
}

// check refuses flags that do not go together, and fills in the defaults.
func (c *compareCommand) check(cmd *cobra.Command) error {
	if len(c.candidates) == 0 {
		for _, text := range []string{"rbf", "matern52", "matern32", "matern12", "linear", "0"} {
			c.candidates = append(c.candidates, candidate{text: text})
		}
	}
	hasBasis := slices.ContainsFunc(c.candidates, func(c candidate) bool { return c.isBasis })
	switch {
	case !hasBasis && (c.alpha > 0 || c.beta > 0):
		return usagef("--alpha and --beta go with --basis; for kernels, write fixed(v)*kernel and --noise 'fixed(v)'")
	case c.beta > 0 && c.Noise != "":
		return usagef("give either --beta or --noise")
	case c.prior != nil && len(c.prior) != len(c.candidates),
		slices.ContainsFunc(c.prior, func(w float64) bool { return !(w > 0) || math.IsInf(w, 1) }):
		return usagef("--prior needs a positive weight for each of the %d candidates", len(c.candidates))
	case hasBasis && !cmd.Flags().Changed("trend"):
		c.Trend = "none"
	}
	return nil
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(cmd); err != nil {
		return err
	}
	data, err := c.load(cmd, args[0], c.output, c.plot)
	if err != nil {
		return err
	}
	bar := &progress{to: cmd.ErrOrStderr()}
	c.Progress = bar.show
	result, err := tabular.Compare(cmd.Context(), data, &c.Spec, c.models()...)
	bar.clear()
	if err != nil {
		return err
	}
	if err := saveModel(cmd, c.output, result.Average.Predictor); err != nil {
		return err
	}
	if c.json {
		err = printJSON(cmd, result)
	} else {
		err = describeRanking(result, c.output).print(cmd)
	}
	warn(cmd, result.Warnings...)
	if err != nil || c.plot == "" {
		return err
	}
	return drawRanking(cmd.Context(), result, c.plot)
}

// models returns each candidate under each likelihood.
func (c *compareCommand) models() (all []tabular.Candidate) {
	likelihoods := c.likelihoods
	if likelihoods == nil {
		likelihoods = []string{""}
	}
	for _, likelihood := range likelihoods {
		for i, typed := range c.candidates {
			next := tabular.Candidate{Name: typed.text, Kernel: typed.text, Likelihood: likelihood}
			if len(likelihoods) > 1 {
				next.Name += ", " + likelihood
			}
			if c.prior != nil {
				next.Weight = c.prior[i]
			}
			if typed.isBasis {
				next.Kernel = "basis(" + typed.text + ")"
			}
			if typed.isBasis && c.alpha > 0 {
				next.Kernel = fmt.Sprintf("fixed(%v)*%s", 1/float64(c.alpha), next.Kernel)
			}
			if typed.isBasis && c.beta > 0 {
				next.Noise = fmt.Sprintf("fixed(%v)", 1/float64(c.beta))
			}
			all = append(all, next)
		}
	}
	return all
}
