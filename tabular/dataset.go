package tabular

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/gaps"
)

// dataset is some rows of a frame as a model sees them. With several outputs, a row
// of the frame is one row here for each.
type dataset struct {
	gp.Data
	*encoded
	origin []int      // each row's place in the frame
	gaps   []gaps.Row // the rows in which inputs are filled in
}

// gather returns the given rows of the frame, once for each of the given outputs. Unless
// all are wanted, it leaves out those that have no target.
func (e *encoded) gather(rows, outputs []int, all bool, filler *gaps.Filler) *dataset {
	d := &dataset{encoded: e, origin: make([]int, 0, len(rows))}
	width, marks := len(e.Inputs), make([]int, len(e.x))
	for j := range marks {
		marks[j] = e.markOf(j)
	}
	x, point := make([]float64, 0, len(rows)*width), make([]float64, width)
	stacked := e.outputs() != nil
	for _, row := range rows {
		clear(point)
		for j, column := range e.x {
			point[j] = column[row]
		}
		missing := filler.Fill(point)
		for _, gap := range missing {
			if marks[gap.Column] >= 0 {
				point[marks[gap.Column]] = 1
			}
		}
		for _, k := range outputs {
			if !all && math.IsNaN(e.y[k][row]) {
				continue
			}
			if stacked {
				point[width-1] = float64(k)
			}
			if missing != nil {
				d.gaps = append(d.gaps, gaps.Row{Index: len(d.origin), Gaps: missing})
			}
			x = append(x, point...)
			d.addObservation(row, k)
		}
	}
	inputs := mat.NewDense(len(d.origin), width, x)
	for j, c := range e.Inputs {
		if feature, err := axis.ParseFeature(c.Calendar); err == nil { // it follows from the time
			inputs.SetCol(j, feature.At(mat.Col(nil, 0, inputs)))
		}
	}
	d.X, d.Labels = inputs, e.Labels
	if !slices.ContainsFunc(e.Inputs, isCategory) {
		d.Labels.Levels = nil
	}
	return d
}

// addObservation adds what a row of the frame has of target k.
func (d *dataset) addObservation(row, k int) {
	d.origin, d.Y = append(d.origin, row), append(d.Y, d.y[k][row])
	if slices.ContainsFunc(d.sides, func(sides []int) bool { return sides != nil }) {
		d.Censored = append(d.Censored, gp.Measured)
	}
	if d.sides[k] != nil {
		d.Censored[len(d.Censored)-1] = gp.Censoring(d.sides[k][row])
	}
	if d.companions == nil {
		return
	}
	switch v := d.companions[row]; {
	case d.schema.Exposure != "" && math.IsNaN(v):
		d.Exposure = append(d.Exposure, 1)
	case d.schema.Exposure != "":
		d.Exposure = append(d.Exposure, v)
	case math.IsNaN(v):
		d.NoiseVar = append(d.NoiseVar, 0)
	default:
		d.NoiseVar = append(d.NoiseVar, v*v)
	}
}

// place names a row by where the frame has it.
func (d *dataset) place(row int) string { return d.frame.Place(d.origin[row]) }

// located returns warnings about these rows in terms of the frame.
func (d *dataset) located(warnings ...gp.Warning) (all []gp.Warning) {
	for _, w := range warnings {
		rows := w.Rows()
		for i, row := range rows {
			rows[i] = d.origin[row]
		}
		all = append(all, fault.About(fault.Named(w, d.place), rows))
	}
	return all
}

// locate rewords an error about these rows in terms of the frame. The error
// counts that many rows of a model before them.
func (d *dataset) locate(err error, before int) error {
	var about *gp.RowError
	if !errors.As(err, &about) || slices.Max(about.Rows) >= before+len(d.origin) {
		return err
	}
	return fmt.Errorf("%s: %w", d.frame.Source(), fault.Rename(err, func(e *gp.RowError) string {
		var places []string
		for _, row := range e.Rows {
			if row < before {
				places = append(places, fmt.Sprintf("the model's row %d", row+1))
			} else {
				places = append(places, d.place(row-before))
			}
		}
		place := strings.Join(places, " and ")
		if e.Column >= 0 && e.Column < len(d.Inputs) {
			place += ", column " + d.Inputs[e.Column].Name
		}
		return place
	}))
}

// summary says what was read.
func (d *dataset) summary() frame.Summary {
	s := d.Summary(d.frame, len(slices.Compact(slices.Clone(d.origin))), d.roles.companion)
	s.Target, s.Dates = d.Output.Name, nil
	filled := make([]int, len(d.x))
	sameLine := func(a, b gaps.Row) bool { return d.origin[a.Index] == d.origin[b.Index] } // of several outputs
	for _, row := range slices.CompactFunc(slices.Clone(d.gaps), sameLine) {
		for _, gap := range row.Gaps {
			filled[gap.Column]++
		}
	}
	var counts []string
	for j, c := range d.given() {
		switch {
		case isCategory(c):
			s.Categories = append(s.Categories, frame.Category{Name: s.Inputs[j], Levels: d.Levels[j]})
		case c.Kind == gp.DateColumn:
			s.Dates = append(s.Dates, s.Inputs[j])
		}
		if filled[j] > 0 {
			counts = append(counts, fmt.Sprintf("%s (%d)", c.Name, filled[j]))
		}
	}
	if censored := len(slices.DeleteFunc(slices.Clone(d.Censored), func(c gp.Censoring) bool { return c == gp.Measured })); censored > 0 {
		s.Notes = append(s.Notes, fault.Warn(fault.Reading, "%d of the targets are censored: only a limit is known. They are fitted as such, and left out of the scores", censored))
	}
	if counts != nil {
		s.Notes = append(s.Notes, fault.Warn(fault.Reading, "the empty cells of %s are filled in from the other inputs, and the model allows for not knowing them",
			strings.Join(counts, ", ")))
	}
	return s
}

// byOutput returns the rows of each of several outputs.
func byOutput(d gp.Data, outputs int) [][]int {
	rows := make([][]int, outputs)
	for i := 0; outputs > 0 && i < len(d.Y); i++ {
		_, width := d.X.Dims()
		k := int(d.X.At(i, width-1))
		rows[k] = append(rows[k], i)
	}
	return rows
}

// descends reports whether d has one input, which falls from row to row.
func descends(d gp.Data) bool {
	if len(d.Y) < 3 {
		return false
	}
	if _, width := d.X.Dims(); width > 1 {
		return false
	}
	x := mat.Col(nil, 0, d.X)
	slices.Reverse(x)
	return x[0] < x[len(x)-1] && slices.IsSorted(x)
}
