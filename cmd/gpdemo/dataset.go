package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// dataFlags pick the inputs and the target from a data file.
type dataFlags struct {
	fileFlags
	roles        table.Roles
	categorical  []string
	lonlat       string
	takesLevels  bool      // the command can use categories
	takesClasses bool      // a target of text is read as classes
	labels       labelKind // what --likelihood says that the target is
	exposure     string    // the column of --exposure-column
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
	source     string
	inputs     []column
	target     column
	x          *mat.Dense
	y          []float64
	companion  companion
	companions []float64 // its values
	unnamed    int       // how many columns the file has, if it has no header
	missing    []string  // the markers of --missing

	line     func(row int) int // in the file
	leftOut  []table.LeftOut
	notes    []string // how the file was read
	warnings []string
}

// column is a column's name, and what it holds.
type column struct {
	name     string
	isDate   bool
	calendar dates.Calendar
	degrees  gp.ColumnKind // a longitude or a latitude, or else empty

	isCategory bool
	isOutput   bool     // its levels are the names of several outputs
	levels     []string // by code
}

func columnOf(c *table.Column) column {
	return column{name: c.Name, isDate: c.Kind == table.Date, calendar: c.Calendar, isCategory: c.Kind == table.Category, levels: c.Levels}
}

func (f *dataFlags) load(cmd *cobra.Command, path string) (*dataset, error) {
	f.keepWords = true
	f.roles.Companion = cmp.Or(f.exposure, f.roles.Companion)
	t, err := f.read(cmd, path, len(f.categorical) > 0 || f.labels != noLabels)
	if err != nil {
		return nil, err
	}
	if err := f.encodeLabels(t); err != nil {
		return nil, err
	}
	place, err := f.findPlace(t)
	if err != nil {
		return nil, err
	}
	chosen, err := f.choose(t)
	if err != nil {
		return nil, err
	}
	var d *dataset
	if len(chosen.MoreY) > 0 {
		outputs := append([]*table.Column{chosen.Y}, chosen.MoreY...)
		d, err = newStacked(t, chosen, table.Names(outputs), outputs)
	} else {
		d, err = newDataset(t, chosen)
	}
	if err != nil {
		return nil, err
	}
	d.companion.isExposure = f.exposure != ""
	if !f.takesLevels {
		return d, nil
	}
	d.noteText(t)
	d.warnOfSeries(t, chosen)
	return d, d.markPlace(place, chosen)
}

func newDataset(t *table.Table, chosen *table.Choice) (*dataset, error) {
	values, err := t.Gather(chosen)
	if err != nil {
		return nil, err
	}
	d := datasetOf(t, chosen, values)
	d.target = columnOf(chosen.Y)
	return d, nil
}

// datasetOf returns all of a dataset but its target's name.
func datasetOf(t *table.Table, chosen *table.Choice, values *table.Values) *dataset {
	d := &dataset{
		source:     t.Source,
		missing:    t.Missing,
		x:          mat.NewDense(len(values.Rows), len(chosen.X), values.X),
		y:          values.Y,
		companions: values.Companion,
		line:       values.Line,
		leftOut:    chosen.LeftOut,
		notes:      t.NotesOn(chosen),
		warnings:   slices.Concat(chosen.Warnings, values.Warnings),
	}
	for _, c := range chosen.X {
		d.inputs = append(d.inputs, columnOf(c))
	}
	if !t.Named {
		d.unnamed = len(t.Columns)
	}
	if chosen.Companion != nil {
		d.companion.name = chosen.Companion.Name
	}
	return d
}

// describe starts a report with what was read and what was not.
func (d *dataset) describe(r *report) {
	r.field("Data", "%s, %s", d.source, d.size())
	var inputs []string
	for _, c := range d.columns() {
		if c.isDate {
			c.name += " (dates, in days)"
		}
		inputs = append(inputs, c.name)
	}
	r.field("Inputs", "%s", strings.Join(inputs, ", "))
	d.describeLevels(r)
	d.describeTarget(r)
	if noun := d.companion.noun(); d.companion.name != "" {
		r.field(strings.ToUpper(noun[:1])+noun[1:], "%s", d.companion.name)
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
	labels := gp.Labels{Output: gp.Column{Name: d.target.name}, Missing: d.missing, Unnamed: d.unnamed}
	for _, c := range d.inputs {
		label := c.label()
		label.Clock, label.Weeks = c.calendar.Texts()
		labels.Inputs = append(labels.Inputs, label)
	}
	labels.Levels, labels.Classes = levelsOf(d.inputs), d.target.levels
	d.companion.record(&labels)
	return d.companion.attach(gp.Data{X: d.x, Y: d.y, Labels: labels}, d.companions)
}

// columns returns the inputs that the file has.
func (d *dataset) columns() []column {
	return slices.DeleteFunc(slices.Clone(d.inputs), func(c column) bool { return c.isOutput })
}

// size counts the rows, and the values of several outputs.
func (d *dataset) size() string {
	if d.outputs() == nil {
		return count(len(d.y), "row")
	}
	return count(len(d.rowStarts()), "row") + " with " + count(len(d.y), "value")
}
