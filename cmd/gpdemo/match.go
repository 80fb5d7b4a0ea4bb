package main

import (
	"fmt"
	"slices"
	"strings"

	"example.com/covary/internal/safetext"
	"example.com/covary/internal/table"
)

// match finds the model's columns in a table. The target and the error bars are
// nil where the table lacks them or leaves them empty.
func (m *savedModel) match(t *table.Table) (*table.Choice, error) {
	c, err := m.matchNames(t)
	// Without a header, a table of just the inputs has them under other numbers.
	spare := len(t.Columns) - len(m.inputs)
	if !t.Named && spare == 0 || err != nil && (!t.Named || !m.named) && (spare == 0 || spare == 1) {
		c, err = m.matchPositions(t), nil
	}
	if err != nil {
		return nil, err
	}
	for _, optional := range []**table.Column{&c.Y, &c.NoiseSD} {
		if *optional != nil && (*optional).Kind == table.Empty {
			*optional = nil
		}
	}
	for j, found := range c.Used() {
		if err := found.Check(); err != nil {
			return nil, err
		}
		want := table.Number
		if j < len(m.inputs) && m.inputs[j].isDate {
			want = table.Date
		}
		if found.Kind != want {
			return nil, fmt.Errorf("%s: column %s holds %ss, but the model was fitted to %ss: write it as in the data (dates as 2024-01-31)",
				t.Source, safetext.Quote(found.Name), found.Kind, want)
		}
	}
	for _, column := range t.Columns {
		if !slices.Contains(c.Used(), column) {
			c.LeftOut = append(c.LeftOut, table.LeftOut{Name: column.Name, Reason: "not in the model"})
		}
	}
	return c, nil
}

func (m *savedModel) matchNames(t *table.Table) (c *table.Choice, err error) {
	c = &table.Choice{}
	for _, input := range m.inputs {
		found, err := t.Lookup(input.name)
		if err != nil {
			return nil, err
		}
		if found == nil || slices.Contains(c.X, found) {
			return nil, fmt.Errorf("the model needs the inputs %s, but %w", m.inputNames(), t.NoColumn(input.name))
		}
		c.X = append(c.X, found)
	}
	if c.Y, err = t.Lookup(m.target.name); slices.Contains(c.X, c.Y) { // as with t and T
		c.Y = nil
	}
	if err == nil && m.sdColumn != "" {
		c.NoiseSD, err = t.Lookup(m.sdColumn)
	}
	return c, err
}

func (m *savedModel) matchPositions(t *table.Table) *table.Choice {
	c := &table.Choice{X: t.Columns[:len(m.inputs)]}
	roles := m.inputNames()
	if len(t.Columns) > len(m.inputs) {
		c.Y, roles = t.Columns[len(m.inputs)], roles+", "+m.target.name
	}
	if len(t.Columns) > 1 && (t.Named || m.named) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s: there are no names to match, so its columns are taken in order as %s", t.Source, roles))
	}
	return c
}

func (m *savedModel) inputNames() string {
	names := make([]string, len(m.inputs))
	for j, input := range m.inputs {
		names[j] = input.name
	}
	return strings.Join(names, ", ")
}
