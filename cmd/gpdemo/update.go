package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

type updateCommand struct {
	fileFlags
	output    string
	keepLast  int
	solver    solverFlags
	maxMemory byteSize
}

func newUpdateCommand() *cobra.Command {
	var c updateCommand
	cmd := &cobra.Command{
		Use:   "update MODEL DATA",
		Short: "Add rows to a saved model, without refitting",
		Long: `Add rows to a saved model, and say how well it had predicted them. The parameters
stay as they are. The model file is replaced only once the new one is complete.
Runs on one model take turns, and the exit code is 0 only if the rows were added.`,
		Example: `  gpdemo update model.json today.csv
  gpdemo update model.json today.csv --keep-last 5000 -o recent.json`,
		Args: arguments("MODEL", "DATA"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "save to `MODEL`, and leave the old file as it is")
	flags.IntVar(&c.keepLast, "keep-last", 0, "then forget all but the last `N` rows")
	c.solver.register(cmd)
	flags.Lookup("solver").Usage = "change to the solver of this `NAME`: dense, statespace, inducing, neighbors, or auto to choose again"
	flags.Lookup("solver").DefValue = ""
	c.maxMemory.register(cmd)
	c.register(cmd)
	return cmd
}

func (c *updateCommand) run(cmd *cobra.Command, args []string) error {
	output := cmp.Or(c.output, args[0])
	switch {
	case cmd.Flags().Changed("keep-last") && c.keepLast < 1:
		return usagef("--keep-last needs at least 1 row")
	case args[0] == "-" && (c.output == "" || args[1] == "-"):
		return usagef("with the model on standard input, the data must be a file and -o must name the new model")
	}
	if err := checkOutputPaths(cmd, args[1:], output); err != nil {
		return err
	}
	unlock, err := lockModel(cmd, output)
	if err != nil {
		return err
	}
	defer unlock()
	m, err := loadModel(cmd, args[0], c.maxMemory)
	if err != nil {
		return err
	}
	d, err := c.newRows(cmd, args[1], m)
	if err != nil {
		return err
	}
	more := d.data()
	// The model keeps its own names and width, however this file spells or places its columns.
	for j, own := range m.data.Labels.Inputs {
		more.Labels.Inputs[j].Name, more.Labels.Inputs[j].Kind = own.Name, own.Kind
	}
	warn(cmd, d.warnings...)
	if n := repeatedRows(m.data, more); n > 0 {
		warn(cmd, fmt.Sprintf("the model already has %d of the %s; each now counts twice", n, count(len(d.y), "new row")))
	}
	if c.keepLast > 0 && (descends(m.data) || descends(more)) {
		return fmt.Errorf("the rows of the model or of %s run from latest to earliest, so --keep-last would forget the latest: "+
			"sort them with the earliest first", d.source)
	}
	ctx := cmd.Context()
	before, err := predictAt(ctx, m, more)
	if err != nil {
		return d.locate(err)
	}
	old, err := c.switchSolver(cmd, m, more)
	if err != nil {
		return err
	}
	updated, err := gp.Update(ctx, old, more)
	if errors.Is(err, gp.ErrTooLarge) {
		err = fmt.Errorf("%w; to go on with another solver, add --solver auto", err)
	}
	if err = d.locateAfter(m.Len(), err); err == nil && c.keepLast > 0 {
		updated, err = gp.KeepLast(ctx, updated, c.keepLast)
	}
	if err != nil {
		return err
	}
	doubts, err := optimize.Diagnose(ctx, updated.Members()[0].Posterior)
	if err != nil {
		return err
	}
	warn(cmd, messages(slices.DeleteFunc(doubts, func(w optimize.Warning) bool { return w.Kind != optimize.TooFewPoints }))...)
	var r report
	d.describe(&r)
	r.gap()
	if names := d.outputs(); names != nil {
		listScores(&r, "As predicted", names, scoresByOutput(before, more, names))
	} else {
		r.field("As predicted", "%s", scoresOf(before, d.y))
	}
	r.field("Model", "now has %s (it had %d)", count(updated.Len(), "row"), m.Len())
	if now := updated.Members()[0].Posterior.Solver().String(); now != m.Members()[0].Posterior.Solver().String() {
		r.field("Solver", "is now %s", now)
	}
	return saveAndReport(cmd, output, updated, &r)
}

// saveAndReport fails only if the model is as it was, so that a script may try again.
func saveAndReport(cmd *cobra.Command, path string, p gp.Predictor, r *report) error {
	if err := writeModel(cmd, path, p); err != nil {
		return err
	}
	commit(cmd.Context())
	r.unbroken("Saved", path)
	if err := r.print(cmd); err != nil {
		warn(cmd, fmt.Sprintf("%s is saved, but the report is lost: %v", path, err))
	}
	return nil
}

func (c *updateCommand) newRows(cmd *cobra.Command, path string, m *savedModel) (*dataset, error) {
	if err := c.follow(m); err != nil {
		return nil, err
	}
	t, err := c.read(cmd, path, m.hasLevels())
	if err != nil {
		return nil, err
	}
	chosen, err := m.match(t)
	switch {
	case err != nil:
		return nil, err
	case m.outputs.isOutput:
		return m.stackedRows(t, chosen)
	case chosen.Y == nil:
		return nil, fmt.Errorf("%s has no values of the target, %s: add that column", t.Source, m.target.name)
	case chosen.Companion == nil && m.companion.name != "":
		return nil, fmt.Errorf("%s has no %s, which the model takes from %s: add that column", t.Source, m.companion.noun(), m.companion.name)
	}
	if unknown := m.unknownLabels(chosen.Y); unknown != "" {
		return nil, fmt.Errorf("%s: %s; correct it, or fit the model again with all the rows", t.Source, unknown)
	}
	d, err := newDataset(t, chosen)
	if err == nil {
		d.companion.isExposure = m.companion.isExposure
	}
	return d, err
}

// repeatedRows counts the rows of more that equal a row of old, as they do when
// a file is added twice.
func repeatedRows(old, more gp.Data) (n int) {
	type key struct{ first, y float64 }
	rows := make(map[key]int, len(more.Y))
	for i, y := range more.Y {
		rows[key{more.X.At(i, 0), y}] = i
	}
	for i, y := range old.Y {
		k := key{old.X.At(i, 0), y}
		if j, ok := rows[k]; ok && slices.Equal(mat.Row(nil, i, old.X), mat.Row(nil, j, more.X)) {
			delete(rows, k)
			n++
		}
	}
	return n
}
