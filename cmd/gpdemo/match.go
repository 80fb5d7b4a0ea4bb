package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// match finds the model's columns in a table. The target and its companion are
// nil where the table lacks them or leaves them empty.
func (m *savedModel) match(t *table.Table) (*table.Choice, error) {
	c, err := m.matchNames(t)
	// The names made up for a file without a header mean the same only in a file as wide.
	madeUp := !t.Named && len(t.Columns) != m.data.Labels.Unnamed
	if madeUp || err != nil && !m.named {
		c, err = m.matchPositions(t, err)
	}
	if err != nil {
		return nil, err
	}
	for _, optional := range []**table.Column{&c.Y, &c.Companion} {
		if *optional != nil && (*optional).Kind == table.Empty {
			*optional = nil
		}
	}
	m.encodeLike(t, c)
	for j, found := range c.Used() {
		if err := found.Check(); err != nil {
			return nil, err
		}
		want := table.Number
		if j < len(m.inputs) && m.inputs[j].isDate {
			want = table.Date
		}
		if found.Kind != want && found.Kind != table.Category {
			return nil, fmt.Errorf("%s: column %s holds %ss, but the model was fitted to %ss: write it as in the data (dates as 2024-01-31)",
				t.Source, safetext.Quote(found.Name), found.Kind, want)
		}
	}
	m.adoptCalendars(c)
	for _, column := range t.Columns {
		isOutput := slices.ContainsFunc(m.outputs.levels, func(name string) bool { return table.SameName(name, column.Name) })
		if !slices.Contains(c.Used(), column) && !isOutput {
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
	if err == nil && m.companion.name != "" {
		c.Companion, err = t.Lookup(m.companion.name)
	}
	return c, err
}

// matchPositions takes the columns as the inputs, the target and its companion,
// as far as they go. If their number rules that out, it fails with why names did.
func (m *savedModel) matchPositions(t *table.Table, byNames error) (*table.Choice, error) {
	roles := []string{m.inputNames(), m.target.name}
	if m.companion.name != "" {
		roles = append(roles, m.companion.name)
	}
	spare := len(t.Columns) - len(m.inputs)
	if spare < 0 || spare >= len(roles) {
		return nil, cmp.Or(byNames, fmt.Errorf("%s has %s and no header, and the model takes %s: name the columns in a first line",
			t.Source, count(len(t.Columns), "column"), strings.Join(roles, ", ")))
	}
	c := &table.Choice{X: t.Columns[:len(m.inputs)]}
	for j, role := range []**table.Column{&c.Y, &c.Companion}[:spare] {
		*role = t.Columns[len(m.inputs)+j]
	}
	if len(t.Columns) > 1 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s: there are no names to match, so its columns are taken in order as %s",
			t.Source, strings.Join(roles[:1+spare], ", ")))
	}
	return c, nil
}

func (m *savedModel) inputNames() string {
	names := make([]string, len(m.inputs))
	for j, input := range m.inputs {
		names[j] = input.name
	}
	return strings.Join(names, ", ")
}
