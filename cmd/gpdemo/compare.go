package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

type compareCommand struct {
	data         dataFlags
	model        modelFlags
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
	c.model.register(cmd, &c.data)
	c.data.registerLevels(cmd)
	return cmd
}

// base checks the flags, and returns what the candidates share.
func (c *compareCommand) base(cmd *cobra.Command) (gp.Model, error) {
	if len(c.candidates) == 0 {
		for _, text := range []string{"rbf", "matern52", "matern32", "matern12", "linear", "0"} {
			c.candidates = append(c.candidates, candidate{text: text})
		}
	}
	hasBasis := slices.ContainsFunc(c.candidates, func(c candidate) bool { return c.isBasis })
	switch {
	case !hasBasis && (c.alpha > 0 || c.beta > 0):
		return gp.Model{}, usagef("--alpha and --beta go with --basis; for kernels, write fixed(v)*kernel and --noise 'fixed(v)'")
	case c.beta > 0 && c.model.noise != "":
		return gp.Model{}, usagef("give either --beta or --noise")
	case c.prior != nil && len(c.prior) != len(c.candidates),
		slices.ContainsFunc(c.prior, func(w float64) bool { return !(w > 0) || math.IsInf(w, 1) }):
		return gp.Model{}, usagef("--prior needs a positive weight for each of the %d candidates", len(c.candidates))
	case hasBasis && !cmd.Flags().Changed("trend"):
		c.model.trend = "none"
	}
	if err := c.model.configureTarget(&c.data); err != nil {
		return gp.Model{}, err
	}
	return c.model.base()
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	base, err := c.base(cmd)
	if err != nil {
		return err
	}
	if err := checkOutputPaths(cmd, args, c.output, c.plot); err != nil {
		return err
	}
	d, err := c.data.load(cmd, args[0])
	if err != nil {
		return err
	}
	warn(cmd, d.warnings...)
	result, err := c.compare(cmd, base, d)
	if err != nil {
		return d.locate(err)
	}
	if err := saveModel(cmd, c.output, result.Predictor); err != nil {
		return err
	}
	r := ranking{dataset: d, Comparison: result, trend: c.model.trend}
	if c.json {
		err = printJSON(cmd, r.summary())
	} else {
		err = r.report(c.output).print(cmd)
	}
	warn(cmd, r.doubts()...)
	if err != nil || c.plot == "" {
		return err
	}
	return r.draw(cmd.Context(), c.plot)
}

func (c *compareCommand) compare(cmd *cobra.Command, base gp.Model, d *dataset) (*optimize.Comparison, error) {
	data := d.data()
	var candidates []optimize.Candidate
	var failures []optimize.Failure
	likelihoods := c.model.likelihoods
	if len(likelihoods) == 0 {
		likelihoods = likelihoodList{nil}
	}
	for _, base.Likelihood = range likelihoods {
		base, err := forTarget(base, d, data)
		if err != nil {
			return nil, err
		}
		for i, typed := range c.candidates {
			next := optimize.Candidate{Name: typed.text}
			if len(likelihoods) > 1 {
				next.Name += ", " + likelihoodName(base)
			}
			if c.prior != nil {
				next.Weight = c.prior[i]
			}
			next.Model, err = c.complete(typed, base, data)
			if err != nil {
				failures = append(failures, optimize.Failure{Name: next.Name, Err: err})
				continue
			}
			candidates = append(candidates, next)
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("no candidate suits the data; %s: %w", failures[0].Name, failures[0].Err)
	}
	settings, done := c.model.settings(cmd)
	defer done()
	result, err := optimize.Compare(cmd.Context(), candidates, data, settings)
	if err == nil {
		result.Failures = append(failures, result.Failures...)
	}
	return result, err
}

func (c *compareCommand) complete(typed candidate, m gp.Model, d gp.Data) (gp.Model, error) {
	kernel := typed.text
	if typed.isBasis {
		kernel = "basis(" + kernel + ")"
		if c.alpha > 0 {
			kernel = fmt.Sprintf("fixed(%v)*%s", 1/float64(c.alpha), kernel)
		}
		if c.beta > 0 {
			m.Noise = gp.FixedNoise(1 / float64(c.beta))
		}
	}
	m, err := optimize.CompleteWith(kernel, m, d)
	if err == nil {
		m, _, err = withSolver(m, d)
	}
	return m, err
}
