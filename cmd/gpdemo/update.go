package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/tabular"
)

type updateCommand struct {
	savedFlags
	tabular.UpdateSpec
	output string
	solver solverFlags
}

func newUpdateCommand() *cobra.Command {
	var c updateCommand
	cmd := &cobra.Command{
		Use:   "update MODEL DATA",
		Short: "Add rows to a saved model, without refitting",
		Long: `Add rows to a saved model, and say how well it had predicted them. The parameters stay as they
are, unless a value lies outside a range that fit inferred. The file is replaced only once the new one
is complete. Runs on one model take turns, and the exit code is 0 only if the rows were added.`,
		Example: `  gpdemo update model.json today.csv
  gpdemo update model.json today.csv --keep-last 5000 -o recent.json`,
		Args: arguments("MODEL", "DATA"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "save to `MODEL`, and leave the old file as it is")
	flags.IntVar(&c.KeepLast, "keep-last", 0, "then forget all but the last `N` rows")
	c.solver.register(cmd)
	flags.Lookup("solver").Usage = "change to the solver of this `NAME`: dense, statespace, inducing, neighbors, or auto to choose again"
	flags.Lookup("solver").DefValue = ""
	c.register(cmd)
	return cmd
}

func (c *updateCommand) run(cmd *cobra.Command, args []string) (err error) {
	output := cmp.Or(c.output, args[0])
	switch {
	case cmd.Flags().Changed("keep-last") && c.KeepLast < 1:
		return usagef("--keep-last needs at least 1 row")
	case args[0] == "-" && (c.output == "" || args[1] == "-"):
		return usagef("with the model on standard input, the data must be a file and -o must name the new model")
	}
	if c.Solver, err = c.solver.solver(); err != nil {
		return err
	}
	c.ChooseSolver = cmd.Flags().Changed("solver")
	if err := checkOutputPaths(cmd, args[1:], output); err != nil {
		return err
	}
	unlock, err := lockModel(cmd, output)
	if err != nil {
		return err
	}
	defer unlock()
	m, err := c.load(cmd, args[0])
	if err != nil {
		return err
	}
	rows, err := c.frame(cmd, args[1], !isSmall(args[1]))
	if err != nil {
		return err
	}
	updated, err := m.Update(cmd.Context(), rows, &c.UpdateSpec)
	if err != nil {
		return err
	}
	warn(cmd, updated.Report.Warnings...)
	var r report
	r.describeData(updated.Report)
	r.describeScores(updated.Report, "As predicted")
	r.field("Model", "now has %s (it had %d)", safetext.Count(updated.Predictor.Len(), map[bool]string{false: "row", true: "value"}[m.Report.Outputs != nil]), m.Predictor.Len())
	if updated.Report.Solver != m.Report.Solver {
		r.field("Solver", "is now %s", updated.Report.Solver)
	}
	return saveAndReport(cmd, output, updated.Predictor, &r)
}

// saveAndReport fails only if the model is as it was, so that a script may try again.
func saveAndReport(cmd *cobra.Command, path string, p gp.Predictor, r *report) error {
	if err := writeModel(cmd, path, p); err != nil {
		return err
	}
	commit(cmd.Context())
	r.unbroken("Saved", path)
	if err := r.print(cmd); err != nil {
		warnf(cmd, "%s is saved, but the report is lost: %v", path, err)
	}
	return nil
}
