package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
	"example.com/covary/internal/fitting/levels"
)

// registerLevels is register for a command that takes categories and several outputs.
func (f *dataFlags) registerLevels(cmd *cobra.Command) {
	f.takesLevels, f.roles.ManyY = true, true
	flags := cmd.Flags()
	flags.StringArrayVar(&f.categorical, "categorical", nil, "`COLUMNS` of text or codes that are inputs and categories: A,B (so is any text in --x)")
	flags.StringVar(&f.lonlat, "lonlat", "", "the two `COLUMNS` of longitude and latitude in degrees: A,B; lengths are then in km")
	f.register(cmd)
	flags.Lookup("y").Usage = "the `COLUMN` to predict, or several for one model of them all: A,B (default: the last)"
}

// choose gives the columns their roles, after turning the categories into codes.
func (f *dataFlags) choose(t *table.Table) (*table.Choice, error) {
	if !f.takesLevels {
		return t.Choose(f.roles)
	}
	declared, err := t.FindAll(f.categorical...)
	if err != nil {
		return nil, err
	}
	named, err := t.FindAll(f.roles.X...)
	if err != nil {
		return nil, err
	}
	categories := slices.Clone(declared)
	for _, c := range named {
		if c.Kind == table.Text {
			categories = append(categories, c)
		}
	}
	if target, err := t.Find(f.roles.Y); f.takesClasses && f.roles.Y != "" && err == nil && target.Kind == table.Text {
		categories = append(categories, target)
	}
	for _, c := range categories {
		if err := encodeNew(t, c); err != nil {
			return nil, err
		}
	}
	roles := f.roles
	for _, c := range declared {
		if len(roles.X) > 0 && !slices.Contains(named, c) {
			roles.X, named = append(slices.Clone(roles.X), c.Name), append(named, c)
		}
	}
	chosen, err := t.Choose(roles)
	if err != nil {
		return nil, withHint(err, t, roles)
	}
	for _, c := range declared {
		if !slices.Contains(chosen.X, c) {
			return nil, usagef("--categorical names inputs, and %s is not one: leave it out, or name another target with --y", safetext.Quote(c.Name))
		}
	}
	return chosen, nil
}

// withHint adds to the failure to find any inputs that there could be categories.
func withHint(err error, t *table.Table, roles table.Roles) error {
	values := slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool { return c.Kind == table.Text || c.Kind == table.Empty })
	if hint := categoryHint(t.Columns); hint != "" && len(values) == 1 && len(roles.X) == 0 {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return err
}

// encodeNew makes c a category, unless its values mostly occur once.
func encodeNew(t *table.Table, c *table.Column) error {
	if c.Kind == table.Category {
		return nil
	}
	notNumbers, wasText := c.Check(), c.Kind == table.Text
	words := c.Words()
	switch {
	case c.Kind == table.Empty:
		return notNumbers
	case len(words) < t.Rows:
		return fmt.Errorf("%w; if it is a category, name it with --categorical", notNumbers)
	}
	encode(c, words, nil)
	if !identifies(words, c.Levels) {
		return nil
	}
	reason := fmt.Sprintf("with %d different values in %s it is an identifier, not a category: leave it out", len(c.Levels), count(t.Rows, "row"))
	if wasText {
		return fmt.Errorf("%w, and %s", notNumbers, reason)
	}
	return fmt.Errorf("%s: column %s: %s of --categorical", t.Source, safetext.Quote(c.Name), reason)
}

// identifies reports whether the levels have too few rows each to learn anything of them.
func identifies(words, levels []string) bool {
	const handful = 20 // in a small table, rare levels are usual
	filled := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" }))
	return 2*len(levels) > filled && (len(levels) > handful || len(levels) == filled)
}

// encode gives c the codes of its words. The known levels keep theirs.
func encode(c *table.Column, words, known []string) {
	for row, word := range words {
		words[row] = norm.NFC.String(word)
	}
	c.SetCodes(gp.Codes(words, known...))
}

// categoryHint says how to use the columns of text that could be categories, or returns "".
func categoryHint(columns []*table.Column) string {
	var names []string
	for _, c := range columns {
		if c.Kind != table.Text {
			continue
		}
		words := c.Words()
		if _, levels := gp.Codes(words); len(levels) > 1 && !identifies(words, levels) {
			names = append(names, safetext.Shorten(c.Name, 40))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "to use text as categories, add --categorical " + shellWord(strings.Join(names, ","))
}

// noteText says how to use the text that is left out, if any is.
func (d *dataset) noteText(t *table.Table) {
	dropped := slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool {
		return !slices.Contains(d.leftOut, table.LeftOut{Name: c.Name, Reason: table.Text.String()})
	})
	hint := categoryHint(dropped)
	if hint == "" && len(dropped) > 0 {
		hint = "the text that is left out has too many or too few different values for --categorical"
	}
	if hint != "" {
		d.notes = append(d.notes, hint)
	}
}

// encodeLike codes the model's categories in c as the model does, and adds any new levels to its own.
func (m *savedModel) encodeLike(t *table.Table, c *table.Choice) {
	for j, found := range c.X {
		input := &m.inputs[j]
		if !input.isCategory {
			continue
		}
		encode(found, found.Words(), input.levels)
		input.levels = found.Levels
		var codes []float64
		for row := range t.Rows {
			codes = append(codes, found.Value(row))
		}
		if warning := m.unseenLevels(j, codes); warning != "" {
			c.Warnings = append(c.Warnings, t.Source+": "+warning)
		}
	}
	if c.Y != nil && m.target.isCategory {
		encode(c.Y, c.Y.Words(), m.target.levels)
	}
}

// unseenLevels names those among some codes of input j of which the model has no rows, or returns "".
func (m *savedModel) unseenLevels(j int, codes []float64) string {
	known := map[float64]bool{}
	for _, code := range m.seen(j) {
		known[code] = true
	}
	var names []string
	for _, code := range codes {
		if !known[code] && !math.IsNaN(code) {
			known[code] = true
			names = append(names, safetext.Quote(m.inputs[j].level(code)))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("the model has never seen the %s %s; a new level is predicted from what all levels share, with a wider interval",
		m.inputs[j].name, someOf(names))
}

// someOf lists the first few names.
func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}

// level returns the name of a code. A program may have saved a model without the names.
func (c column) level(code float64) string {
	if code >= 0 && code < float64(len(c.levels)) {
		return c.levels[int(code)]
	}
	return fmt.Sprint(code)
}

// label returns c as the library describes it.
func (c column) label() gp.Column {
	switch {
	case c.isOutput:
		return gp.Column{Name: c.name, Kind: gp.OutputColumn}
	case c.isCategory:
		return gp.Column{Name: c.name, Kind: gp.CategoryColumn}
	case c.isDate:
		return gp.Column{Name: c.name, Kind: gp.DateColumn}
	}
	return gp.Column{Name: c.name, Kind: c.degrees}
}

// levelsOf returns the levels of each input, or nil if none is a category.
func levelsOf(inputs []column) (levels [][]string) {
	if !slices.ContainsFunc(inputs, func(c column) bool { return c.isCategory }) {
		return nil
	}
	for _, c := range inputs {
		levels = append(levels, c.levels)
	}
	return levels
}

// describeLevels adds a line for each category.
func (d *dataset) describeLevels(r *report) {
	for _, c := range d.inputs {
		if !c.isCategory || c.isOutput {
			continue
		}
		r.field("Category", "%s has %s: %s", c.name, count(len(c.levels), "level"), c.someLevels())
	}
}

// restoreLevels takes the categories, the classes and the outputs from the model's labels.
func (m *savedModel) restoreLevels() {
	labels := m.data.Labels
	m.target.levels, m.target.isCategory = labels.Classes, len(labels.Classes) > 0
	for j, c := range levels.Columns(m.data) {
		input := &m.inputs[j]
		input.isCategory, input.isOutput = c.Category, c.Output
		if j < len(labels.Levels) {
			input.levels = labels.Levels[j]
		}
		for code := len(input.levels); code < c.Levels; code++ {
			input.levels = append(input.levels, strconv.Itoa(code))
		}
	}
	if last := len(m.inputs) - 1; last > 0 && m.inputs[last].isOutput {
		m.outputs, m.inputs = m.inputs[last], m.inputs[:last]
	}
}

// hasLevels reports whether a file for the model has columns that are read as text.
func (m *savedModel) hasLevels() bool { return m.target.isCategory || levelsOf(m.inputs) != nil }
