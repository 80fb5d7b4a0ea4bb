package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// pointFlags say where to predict.
type pointFlags struct {
	fileFlags
	grid   []string
	ahead  int
	step   string
	output string
}

func (f *pointFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.grid, "grid", nil, "predict on a `GRID`: N over the data's range, or [NAME=]FROM:TO:N once per input")
	flags.IntVar(&f.ahead, "ahead", 0, "forecast `N` steps past the last input")
	flags.StringVar(&f.step, "step", "", "the `STEP` of --ahead: a number, or for dates 6h, 1d, 2w, 1mo, 1y (default: the data's)")
	flags.StringVar(&f.output, "output", "", "predict only the output with this `NAME`, of a model that has several")
}

func (f *pointFlags) check(cmd *cobra.Command, hasFile bool) error {
	hasAhead := cmd.Flags().Changed("ahead")
	ways := slices.DeleteFunc([]bool{hasFile, len(f.grid) > 0, hasAhead}, func(given bool) bool { return !given })
	switch {
	case len(ways) != 1:
		return usagef("say where to predict in exactly one way: a file of points, --grid or --ahead")
	case hasAhead && f.ahead < 1:
		return usagef("--ahead needs at least 1 step")
	case f.step != "" && !hasAhead:
		return usagef("--step goes with --ahead")
	}
	return nil
}

// points are where to predict, with whatever else is known there.
type points struct {
	x             *mat.Dense
	y, companions []float64      // nil, or NaN where a row has none
	offsets       []dates.Offset // of the steps ahead

	// Only for points from a file:
	file   *table.Table
	chosen *table.Choice
	rows   []int32 // the file's row of each point
}

func (f *pointFlags) points(cmd *cobra.Command, path string, m *savedModel) (*points, error) {
	if err := f.follow(m); err != nil {
		return nil, err
	}
	if path != "" {
		return f.fromFile(cmd, path, m)
	}
	if levelsOf(m.inputs) != nil {
		return f.overLevels(cmd, m)
	}
	return f.overNumbers(m)
}

func (f *pointFlags) fromFile(cmd *cobra.Command, path string, m *savedModel) (*points, error) {
	t, err := f.read(cmd, path, true)
	if err != nil {
		return nil, err
	}
	chosen, err := m.match(t)
	if err != nil {
		return nil, err
	}
	values, err := t.Gather(&table.Choice{X: chosen.X})
	if err != nil {
		return nil, err
	}
	for _, note := range t.NotesOn(chosen) {
		warn(cmd, t.Source+": "+note)
	}
	warn(cmd, slices.Concat(chosen.Warnings, values.Warnings)...)
	if unknown := m.unknownLabels(chosen.Y); unknown != "" {
		warn(cmd, t.Source+": "+unknown+", so gives it no chance")
	}
	optional := func(c *table.Column) []float64 {
		if c == nil {
			return nil
		}
		return valuesAt(c, values.Rows)
	}
	p := &points{
		x: mat.NewDense(len(values.Rows), len(chosen.X), values.X), y: optional(chosen.Y), companions: optional(chosen.Companion),
		file: t, chosen: chosen, rows: values.Rows,
	}
	if err := m.checkPlaces(p.x); err != nil {
		return nil, fmt.Errorf("%s: %w", t.Source, fault.Rename(err, func(e *gp.RowError) string { return fmt.Sprintf("line %d", values.Line(e.Rows[0])) }))
	}
	if i := slices.IndexFunc(p.companions, func(sd float64) bool { return sd < 0 }); i >= 0 {
		return nil, fmt.Errorf("%s: line %d: a standard deviation or an exposure cannot be %v: correct it, or empty the cell", t.Source, values.Line(i), p.companions[i])
	}
	if i := slices.IndexFunc(p.companions, math.IsNaN); i >= 0 {
		warn(cmd, fmt.Sprintf("%s: rows without %s, first line %d, are %s", t.Source, m.companion.noun(), values.Line(i), m.companion.fallback()))
	}
	return p, nil
}

// seen returns the data's values of input j.
func (m *savedModel) seen(j int) []float64 {
	if m.Len() == 0 {
		return nil
	}
	return mat.Col(nil, j, m.data.X)
}

func (f *pointFlags) fromGrid(m *savedModel) (*mat.Dense, error) {
	specs, err := f.gridPerInput(m)
	if err != nil {
		return nil, err
	}
	ranges := make([]axis.Range, len(specs))
	for j, spec := range specs {
		ranges[j], err = axis.ParseRange(spec, m.inputs[j].isDate, m.inputs[j].calendar.Clock, m.seen(j))
		if err != nil {
			return nil, usagef("--grid for %s: %w", m.inputs[j].name, err)
		}
	}
	return axis.Grid(ranges)
}

// gridPerInput gives each input its --grid: by name, or else in order. A lone
// count serves all the inputs that are not named.
func (f *pointFlags) gridPerInput(m *savedModel) ([]string, error) {
	specs := make([]string, len(m.inputs))
	var unnamed []string
	for _, text := range f.grid {
		at := strings.LastIndexByte(text, '=')
		if at < 0 {
			unnamed = append(unnamed, text)
			continue
		}
		j := slices.IndexFunc(m.inputs, func(c column) bool { return c.name == text[:at] })
		if j < 0 {
			j = slices.IndexFunc(m.inputs, func(c column) bool { return table.SameName(c.name, text[:at]) })
		}
		if j < 0 || specs[j] != "" {
			return nil, usagef("--grid %s: name each of the model's inputs at most once: %s", safetext.Quote(text), m.inputNames())
		}
		specs[j] = text[at+1:]
	}
	shared := len(unnamed) == 1 && !strings.Contains(unnamed[0], ":")
	used := 0
	for j := range specs {
		if specs[j] == "" && (shared || used < len(unnamed)) {
			specs[j] = unnamed[min(used, len(unnamed)-1)]
			used++
		}
	}
	if used < len(unnamed) || slices.Contains(specs, "") {
		return nil, usagef("give --grid once for each of the model's inputs (%s), or one count for all", m.inputNames())
	}
	return specs, nil
}

func (f *pointFlags) fromSteps(m *savedModel) (*points, error) {
	if len(m.inputs) != 1 || m.Len() == 0 {
		return nil, usagef("--ahead needs a model with data and one input, and this has %s: use --grid or a file of points", m.inputNames())
	}
	seen, isDate := m.seen(0), m.inputs[0].isDate
	step, err := axis.UsualStep(seen, isDate)
	if f.step != "" {
		step, err = axis.ParseStep(f.step, isDate)
	} else if err != nil {
		return nil, usagef("%w: give --step", err)
	}
	if err != nil {
		return nil, usagef("--step: %w", err)
	}
	x, offsets, err := step.AheadOn(m.inputs[0].calendar.Clock, seen, f.ahead)
	if err != nil {
		return nil, err
	}
	return &points{x: mat.NewDense(len(x), 1, x), offsets: offsets}, nil
}
