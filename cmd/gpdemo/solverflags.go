package main

import (
	"github.com/spf13/cobra"

	"example.com/covary/gp"
)

// solverFlags name a solver and its settings.
type solverFlags struct {
	name                string
	inducing, neighbors int
	keepOrder           bool
}

func (f *solverFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.name = "auto"
	choiceFlag(cmd, &f.name, "solver", "the solver's `NAME`: dense, statespace, inducing, neighbors, or auto for an exact one where affordable",
		"auto", "dense", "statespace", "inducing", "neighbors")
	flags.IntVar(&f.inducing, "inducing", 0, "approximate with `M` inducing points")
	flags.IntVar(&f.neighbors, "neighbors", 0, "approximate by conditioning each row on its `M` nearest earlier rows (default 30)")
	flags.BoolVar(&f.keepOrder, "keep-order", false, "for neighbors, take the rows in the file's order, with plain distances")
}

// solver returns the one that the flags name or imply, or nil for auto.
func (f *solverFlags) solver() (gp.Solver, error) {
	name := f.name
	for _, setting := range []struct {
		given        bool
		flag, solver string
	}{{f.inducing != 0, "inducing", "inducing"}, {f.neighbors != 0, "neighbors", "neighbors"}, {f.keepOrder, "keep-order", "neighbors"}} {
		switch {
		case !setting.given:
		case name == "auto":
			name = setting.solver
		case name != setting.solver:
			return nil, usagef("--%s does not go with --solver %s", setting.flag, name)
		}
	}
	if f.inducing < 0 || f.neighbors < 0 {
		return nil, usagef("--inducing and --neighbors cannot be negative")
	}
	return map[string]gp.Solver{
		"dense": gp.Dense{}, "statespace": gp.StateSpace{}, "inducing": gp.Inducing{Count: f.inducing},
		"neighbors": gp.Neighbors{Count: f.neighbors, KeepOrder: f.keepOrder},
	}[name], nil
}
