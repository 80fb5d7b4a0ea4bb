package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// targetColumn writes the target of each row of the data.
func (d *dataset) targetColumn() givenColumn {
	name := d.target.name
	if d.outputs() != nil {
		name = "value"
	}
	return givenColumn{name, func(w *table.Writer, row, _ int) {
		if d.target.isCategory {
			w.Text(d.target.level(d.y[row]))
		} else {
			w.Number(d.y[row])
		}
	}}
}

// newStacked is newDataset for several outputs, which the table has in the given
// columns, or nil for those that it lacks. A row may lack some.
func newStacked(t *table.Table, chosen *table.Choice, names []string, outputs []*table.Column) (*dataset, error) {
	if chosen.Companion != nil {
		return nil, usagef("a column of error bars or exposure belongs to one output: fit the outputs one at a time, or leave it out")
	}
	values, err := t.Gather(&table.Choice{X: chosen.X})
	if err != nil {
		return nil, err
	}
	d := datasetOf(t, chosen, values)
	y := make([][]float64, len(outputs))
	for k, c := range outputs {
		y[k] = valuesAt(c, values.Rows)
		d.warnings = append(d.warnings, doubtsOn(t, c)...)
	}
	stacked, err := gp.Stack(gp.Data{X: d.x, Labels: d.data().Labels}, names, y...)
	if err != nil {
		return nil, err
	}
	if len(stacked.Y) == 0 {
		return nil, fmt.Errorf("%s: no row has the inputs and a value of %s: add some", t.Source, strings.Join(names, " or "))
	}
	var origin []int // of each stacked row, among the values
	for i := range values.Rows {
		for k := range y {
			if !math.IsNaN(y[k][i]) {
				origin = append(origin, i)
			}
		}
	}
	d.inputs = append(d.inputs, column{name: stacked.Labels.Inputs[len(d.inputs)].Name, isCategory: true, isOutput: true, levels: names})
	d.target = column{name: stacked.Labels.Output.Name}
	d.x, d.y = mat.DenseCopyOf(stacked.X), stacked.Y
	d.line = func(row int) int { return values.Line(origin[row]) }
	return d, nil
}

// valuesAt returns the values of c in the given rows, which are NaN if it is nil.
func valuesAt(c *table.Column, rows []int32) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, len(rows))
	for i := 0; c != nil && i < len(rows); i++ {
		values[i] = c.Value(int(rows[i]))
	}
	return values
}

// doubtsOn returns the warnings about the values of an output, other than that it has gaps.
func doubtsOn(t *table.Table, c *table.Column) []string {
	if c == nil {
		return nil
	}
	values, err := t.Gather(&table.Choice{Y: c})
	switch {
	case err != nil:
		return nil
	case len(values.Rows) < t.Rows:
		return values.Warnings[1:]
	}
	return values.Warnings
}

// outputs returns the names of several outputs, or nil if there is one.
func (d *dataset) outputs() []string {
	if last := d.inputs[len(d.inputs)-1]; last.isOutput {
		return last.levels
	}
	return nil
}

func (d *dataset) describeTarget(r *report) {
	names := slices.Clone(d.outputs())
	if names == nil {
		r.field("Target", "%s", d.target.name)
		return
	}
	for k, rows := range rowsByOutput(gp.Data{X: d.x, Y: d.y}, len(names)) {
		names[k] += " (" + count(len(rows), "value") + ")"
	}
	r.field("Outputs", "%s", strings.Join(names, ", "))
}

// rowStarts returns the first of the stacked rows for each row of the file.
func (d *dataset) rowStarts() (starts []int) {
	for row := range d.y {
		if row == 0 || d.line(row) != d.line(row-1) {
			starts = append(starts, row)
		}
	}
	return starts
}

// checkOutputRows makes sure that each of several outputs has rows to fit.
func checkOutputRows(d gp.Data, names []string) error {
	for k, rows := range rowsByOutput(d, len(names)) {
		if len(rows) < 2 {
			return fmt.Errorf("the output %s has %s to fit, and needs at least 2: leave it out of --y, or hold out less",
				safetext.Quote(names[k]), count(len(rows), "value"))
		}
	}
	return nil
}

// rowsByOutput returns the stacked rows of each of that many outputs.
func rowsByOutput(d gp.Data, outputs int) [][]int {
	rows := make([][]int, outputs)
	for i := 0; outputs > 0 && i < len(d.Y); i++ {
		_, columns := d.X.Dims()
		k := int(d.X.At(i, columns-1))
		rows[k] = append(rows[k], i)
	}
	return rows
}

// findOutputs returns the table's column for each of the model's outputs, or nil where it has no values.
func (m *savedModel) findOutputs(t *table.Table, inputs []*table.Column) ([]*table.Column, error) {
	columns := make([]*table.Column, len(m.outputs.levels))
	for k, name := range m.outputs.levels {
		c, err := t.Lookup(name)
		if err != nil {
			return nil, err
		}
		if c == nil || c.Kind == table.Empty || slices.Contains(inputs, c) {
			continue
		}
		if err := c.Check(); err != nil {
			return nil, err
		}
		if c.Kind != table.Number {
			return nil, fmt.Errorf("%s: column %s holds %ss, but the model was fitted to numbers", t.Source, safetext.Quote(c.Name), c.Kind)
		}
		columns[k] = c
	}
	return columns, nil
}

// stackedRows returns the rows of a table that has some of the model's outputs.
func (m *savedModel) stackedRows(t *table.Table, chosen *table.Choice) (*dataset, error) {
	outputs, err := m.findOutputs(t, chosen.X)
	if err != nil {
		return nil, err
	}
	d, err := newStacked(t, chosen, m.outputs.levels, outputs)
	if err == nil {
		d.inputs[len(m.inputs)] = m.outputs
	}
	return d, err
}

// forOutputs repeats the points for each of the model's outputs, or for the one
// that is named, and returns the inputs to write.
func (p *points) forOutputs(m *savedModel, name string) ([]column, error) {
	codes, inputs := m.outputs.allCodes(), append(slices.Clone(m.inputs), m.outputs)
	switch {
	case len(codes) == 0 && name != "" && !table.SameName(name, m.target.name):
		return nil, usagef("--output chooses among several outputs, and this model has only %s; the predictions go to standard output", m.target.name)
	case len(codes) == 0:
		return m.inputs, nil
	case name != "":
		k, err := m.outputNamed(name)
		if err != nil {
			return nil, err
		}
		codes, inputs = codes[k:k+1], m.inputs
	}
	if err := p.repeatFor(len(m.inputs), codes); err != nil || p.file == nil {
		return inputs, err
	}
	columns, err := m.findOutputs(p.file, p.chosen.X)
	if err != nil || !slices.ContainsFunc(codes, func(code float64) bool { return columns[int(code)] != nil }) {
		return inputs, err
	}
	p.y = make([]float64, len(p.rows))
	for i := range p.rows {
		p.y[i] = valuesAt(columns[int(codes[i%len(codes)])], p.rows[i:i+1])[0]
	}
	return inputs, nil
}

// outputNamed returns the code of one of several outputs.
func (m *savedModel) outputNamed(name string) (int, error) {
	k := slices.Index(m.outputs.levels, name)
	if k < 0 {
		k = slices.IndexFunc(m.outputs.levels, func(level string) bool { return table.SameName(level, name) })
	}
	if k < 0 {
		return 0, usagef("--output %s: the model's outputs are %s", safetext.Quote(name), strings.Join(m.outputs.levels, ", "))
	}
	return k, nil
}
