package main

import (
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

// switchSolver returns the model under the solver that the flags ask for, if they ask for one.
func (c *updateCommand) switchSolver(cmd *cobra.Command, m *savedModel, more gp.Data) (gp.Predictor, error) {
	solver, err := c.solver.solver()
	if err != nil || (solver == nil && !cmd.Flags().Changed("solver")) {
		return m.Predictor, err
	}
	members := m.Members()
	if solver == nil {
		chosen, _, err := optimize.ChooseSolver(members[0].Posterior.Model(), joined(m.data, more))
		if err != nil {
			return nil, err
		}
		solver = chosen.Solver
	}
	for i, member := range members {
		model := member.Posterior.Model()
		model.Solver = solver
		members[i].Posterior, err = model.Condition(cmd.Context(), m.data)
		if err != nil {
			return nil, err
		}
	}
	if len(members) == 1 {
		return members[0].Posterior, nil
	}
	return gp.NewMixture(members...)
}

// joined returns the rows of a model followed by new ones, which were matched to its columns.
func joined(old, more gp.Data) gp.Data {
	if len(old.Y) == 0 {
		return more
	}
	var x mat.Dense
	x.Stack(old.X, more.X)
	all := gp.Data{X: &x, Y: slices.Concat(old.Y, more.Y), Labels: more.Labels}
	if old.NoiseVar != nil && more.NoiseVar != nil {
		all.NoiseVar = slices.Concat(old.NoiseVar, more.NoiseVar)
	}
	if old.Exposure != nil && more.Exposure != nil {
		all.Exposure = slices.Concat(old.Exposure, more.Exposure)
	}
	return all
}
