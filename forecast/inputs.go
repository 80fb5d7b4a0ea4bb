package forecast

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
)

// mostEffects limits the regressors and the names of events together. Each takes a state.
const mostEffects = 100

// input is a column of X after the time.
type input struct {
	name   string
	kind   inputKind
	values func(s Series) []float64
	// rule is the [axis.Feature] that gives the values, if they follow from the time alone.
	rule string
	// isProposed says that it was chosen for the size of its effect, which is then no fair sample.
	isProposed bool
}

type inputKind int

const (
	amountInput inputKind = iota // such as a price
	eventInput                   // how often something falls in a row
	sharedInput                  // a curve of the collection
	closedInput                  // 1 where the value is sure to be 0
)

func featureInput(name string, kind inputKind, f axis.Feature) input {
	return input{name: name, kind: kind, values: func(s Series) []float64 { return f.At(s.Times) }, rule: f.String()}
}

// isReported reports whether the input is among a model's effects.
func (in input) isReported() bool { return in.kind == amountInput || in.kind == eventInput }

// moments returns the value at which the input has no effect, and its variance around that.
func (in input) moments(s Series) (center, variance float64) {
	if in.kind == eventInput || in.kind == closedInput {
		return 0, 1
	}
	values := in.values(s)
	return stat.Mean(values, nil), varianceOf(values)
}

func varies(values []float64) bool { return floats.Min(values) < floats.Max(values) }

// addInputs gives s the regressors and events whose effects its past or its collection
// can tell, and returns a warning for each of the others.
func (s *structure) addInputs(events []event) (warnings []gp.Warning, err error) {
	for j, r := range s.rows.Regressors {
		if _, known := s.lessons.effect(r.Name); known || varies(r.Values) {
			s.inputs = append(s.inputs, input{name: r.Name, values: func(s Series) []float64 { return s.Regressors[j].Values }})
		} else {
			warnings = append(warnings, fault.Warn(UnknownEffect, "the regressor %s has never changed, so its effect is not known and is left out", r.Name))
		}
	}
	for _, e := range events {
		in := s.eventInput(e)
		seen := in.values(s.rows)
		_, known := s.lessons.effect(e.name)
		switch {
		case e.isHoliday && s.step > longestDailyStep: // the season has most of them; see proposals
		case known || varies(seen):
			s.inputs = append(s.inputs, in)
		case !e.isHoliday && floats.Max(seen) == 0 && slices.Min(e.times) > s.start && slices.Max(e.times) > s.end:
			warnings = append(warnings, fault.Warn(UnknownEffect, "no past row has the event %s, so its effect is not known and is left out", e.name))
		}
		if len(s.inputs) > mostEffects {
			return nil, fmt.Errorf("%w: the limit is %d regressors and names of events; give events that are alike one name", gp.ErrTooLarge, mostEffects)
		}
	}
	return warnings, nil
}

// design returns the rows of s as the inputs of a model.
func design(s Series, inputs []input) *mat.Dense {
	x := mat.NewDense(len(s.Times), 1+len(inputs), nil)
	x.SetCol(0, s.Times)
	for j, in := range inputs {
		x.SetCol(1+j, in.values(s))
	}
	return x
}

// data returns the rows of s, with a label for each column.
func (s structure) data() gp.Data {
	d := gp.Data{X: design(s.rows, s.inputs), Y: s.rows.Values, Labels: s.rows.Labels}
	d.Labels.Inputs = []gp.Column{s.rows.timeLabel()}
	for _, in := range s.inputs {
		d.Labels.Inputs = append(d.Labels.Inputs, gp.Column{Name: in.name, Calendar: in.rule})
	}
	if s.isCensored() {
		d.Censored = make([]gp.Censoring, len(d.Y))
		for i, y := range d.Y {
			if y == 0 {
				d.Censored[i] = gp.Below
			}
		}
	}
	return d
}
