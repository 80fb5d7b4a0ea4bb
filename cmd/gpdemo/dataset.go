package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/files/dates"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// dataFlags pick the inputs and the target from a data file.
type dataFlags struct {
	fileFlags
	roles table.Roles
}

func (f *dataFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.roles.X, "x", nil, "input `COLUMNS`, by name or position: A,B (default: the other numbers and dates)")
	flags.StringVar(&f.roles.Y, "y", "", "the `COLUMN` to predict (default: the last)")
	f.fileFlags.register(cmd)
}

// dataset is the usable rows of a data file.
type dataset struct {
	source   string
	inputs   []column
	target   column
	x        *mat.Dense
	y        []float64
	noiseSD  []float64 // nil without error bars
	sdColumn string
	unnamed  int      // how many columns the file has, if it has no header
	missing  []string // the markers of --missing

	line     func(row int) int // in the file
	leftOut  []table.LeftOut
	notes    []string // how the file was read
	warnings []string
}

// column is a column's name, and whether it holds dates.
type column struct {
	name     string
	isDate   bool
	calendar dates.Calendar
}

func columnOf(c *table.Column) column {
	return column{name: c.Name, isDate: c.Kind == table.Date, calendar: c.Calendar}
}

func (f *dataFlags) load(cmd *cobra.Command, path string) (*dataset, error) {
	t, err := f.read(cmd, path, false)
	if err != nil {
		return nil, err
	}
	chosen, err := t.Choose(f.roles)
	if err != nil {
		return nil, err
	}
	return newDataset(t, chosen)
}

func newDataset(t *table.Table, chosen *table.Choice) (*dataset, error) {
	values, err := t.Gather(chosen)
	if err != nil {
		return nil, err
	}
	d := &dataset{
		source:   t.Source,
		missing:  t.Missing,
		target:   columnOf(chosen.Y),
		x:        mat.NewDense(len(values.Y), len(chosen.X), values.X),
		y:        values.Y,
		noiseSD:  values.NoiseSD,
		line:     values.Line,
		leftOut:  chosen.LeftOut,
		notes:    t.NotesOn(chosen),
		warnings: slices.Concat(chosen.Warnings, values.Warnings),
	}
	for _, c := range chosen.X {
		d.inputs = append(d.inputs, columnOf(c))
	}
	if !t.Named {
		d.unnamed = len(t.Columns)
	}
	if chosen.NoiseSD != nil {
		d.sdColumn = chosen.NoiseSD.Name
	}
	return d, nil
}

// describe starts a report with what was read and what was not.
func (d *dataset) describe(r *report) {
	r.field("Data", "%s, %s", d.source, count(len(d.y), "row"))
	var inputs []string
	for _, c := range d.inputs {
		if c.isDate {
			c.name += " (dates, in days)"
		}
		inputs = append(inputs, c.name)
	}
	r.field("Inputs", "%s", strings.Join(inputs, ", "))
	r.field("Target", "%s", d.target.name)
	if d.sdColumn != "" {
		r.field("Error bars", "%s", d.sdColumn)
	}
	var leftOut []string
	for i, c := range d.leftOut {
		text := safetext.Shorten(c.Name, 40)
		if i+1 == len(d.leftOut) || d.leftOut[i+1].Reason != c.Reason {
			text += " (" + c.Reason + ")"
		}
		leftOut = append(leftOut, text)
	}
	if len(leftOut) > 0 {
		r.field("Left out", "%s", strings.Join(leftOut, ", "))
	}
	for _, note := range d.notes {
		r.field("Reading", "%s", note)
	}
}

// data returns the rows for the library.
func (d *dataset) data() gp.Data {
	labels := gp.Labels{Output: gp.Column{Name: d.target.name}, Notes: map[string]string{}}
	for j, c := range d.inputs {
		c.calendar.Record(labels.Notes, j)
		input := gp.Column{Name: c.name}
		if c.isDate {
			input.Kind = gp.DateColumn
		}
		labels.Inputs = append(labels.Inputs, input)
	}
	if d.sdColumn != "" {
		labels.Notes[sdColumnNote] = d.sdColumn
	}
	if len(d.missing) > 0 {
		labels.Notes[missingNote] = strings.Join(d.missing, "\n")
	}
	if d.unnamed > 0 {
		labels.Notes[widthNote] = strconv.Itoa(d.unnamed)
	}
	return gp.Data{X: d.x, Y: d.y, NoiseVar: variances(d.noiseSD), Labels: labels}
}
