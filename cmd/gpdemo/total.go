package main

import (
	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/files/table"
)

// totalRow is the points of one total, with its name if there are several.
type totalRow struct {
	name  string
	at    gp.Data
	class int
}

// totalRows returns a total for each class or output, or else just one, and the header of their names.
func (c *predictCommand) totalRows(m *savedModel, at gp.Data) (header string, all []totalRow, err error) {
	for class, name := range m.classNames() {
		header, all = "class", append(all, totalRow{name, at, class})
	}
	if all != nil {
		return header, all, nil
	}
	if len(m.outputs.levels) == 0 || c.output != "" {
		return "", []totalRow{{at: at}}, nil
	}
	rows, _ := at.X.Dims()
	at.Y = make([]float64, rows) // Rows needs targets
	for code, indices := range rowsByOutput(at, len(m.outputs.levels)) {
		own, err := at.Rows(indices)
		if err != nil {
			return "", nil, err
		}
		all = append(all, totalRow{name: m.outputs.levels[code], at: own})
	}
	return m.outputs.name, all, nil
}

// writeTotals writes the table of predict --total.
func (c *predictCommand) writeTotals(cmd *cobra.Command, m *savedModel, at gp.Data) error {
	header, totalRows, err := c.totalRows(m, at)
	if err != nil {
		return err
	}
	totals := make([]*gp.Marginals, len(totalRows))
	for k, s := range totalRows {
		settings := &gp.QuestionSettings{Exposure: s.at.Exposure, NoiseVar: s.at.NoiseVar, Class: s.class, Seed: c.seed}
		totals[k], err = gp.Total(cmd.Context(), m.Predictor, s.at.X, settings)
		if err != nil {
			return err
		}
	}
	w := table.NewWriter(cmd.OutOrStdout())
	if header != "" {
		w.Text(header)
	}
	w.Text("mean", "lower", "upper")
	for _, column := range c.questions.tailColumns(nil) {
		w.Text(column.name)
	}
	if err := w.EndRow(); err != nil {
		return err
	}
	for k, total := range totals {
		if header != "" {
			w.Text(totalRows[k].name)
		}
		lower, upper := total.Interval(0, c.level)
		w.Number(total.Mean[0], lower, upper)
		for _, column := range c.questions.tailColumns(total) {
			w.Number(column.at(0))
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Flush()
}
