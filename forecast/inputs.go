package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/panel"
)

// mostEffects limits the regressors and the names of events together. Each takes a state.
const mostEffects = 100

// input is a column of X after the time: a regressor, or how often an event falls in a row.
type input struct {
	name    string
	isEvent bool
	values  func(s Series) []float64
}

// moments returns the value at which the input has no effect, and its variance around that.
func (in input) moments(s Series) (center, variance float64) {
	if in.isEvent {
		return 0, 1
	}
	values := in.values(s)
	return stat.Mean(values, nil), varianceOf(values)
}

// newInputs returns those that vary in the past, and a warning for each regressor that does not.
func newInputs(past Series, events []Event, c calendar) (inputs []input, warnings []gp.Warning, err error) {
	for j, r := range past.Regressors {
		if floats.Min(r.Values) == floats.Max(r.Values) {
			warnings = append(warnings, fault.Warn(UnknownEffect, "the regressor %s has never changed, so its effect is not known and is left out", r.Name))
			continue
		}
		inputs = append(inputs, input{name: r.Name, values: func(s Series) []float64 { return s.Regressors[j].Values }})
	}
	names, times := groupEvents(events)
	for _, name := range names {
		in := input{name: name, isEvent: true, values: func(s Series) []float64 { return c.occurrences(times[name], s) }}
		if seen := in.values(past); floats.Min(seen) < floats.Max(seen) {
			inputs = append(inputs, in)
		} else if slices.Max(times[name]) > c.end && floats.Max(seen) == 0 && slices.Min(times[name]) > c.start {
			warnings = append(warnings, fault.Warn(UnknownEffect, "no past row has the event %s, so its effect is not known and is left out", name))
		}
		if len(inputs) > mostEffects {
			break
		}
	}
	if len(inputs) > mostEffects {
		return nil, nil, fmt.Errorf("%w: the limit is %d regressors and names of events; give events that are alike one name", gp.ErrTooLarge, mostEffects)
	}
	return inputs, warnings, nil
}

// groupEvents returns the names in their first order, and the sorted times of each.
func groupEvents(events []Event) (names []string, times map[string][]float64) {
	times = map[string][]float64{}
	spellings := map[string]string{}
	for _, e := range events {
		e.Name = cmp.Or(spellings[panel.Fold(e.Name)], e.Name)
		spellings[panel.Fold(e.Name)] = e.Name
		if times[e.Name] == nil {
			names = append(names, e.Name)
		}
		times[e.Name] = append(times[e.Name], e.Time)
	}
	for name, list := range times {
		slices.Sort(list)
		times[name] = slices.Compact(list)
	}
	return names, times
}

// occurrences counts the sorted times that fall in each row of s.
func (c calendar) occurrences(times []float64, s Series) []float64 {
	counts := make([]float64, len(s.Times))
	for i, t := range s.Times {
		from, to := c.covers(t, s.Dates)
		first, _ := slices.BinarySearch(times, from)
		last, _ := slices.BinarySearch(times, to)
		counts[i] = float64(last - first)
	}
	return counts
}

// covers returns the stretch of time that a row stands for: its day, the days
// up to the next row, or the calendar's month, quarter or year that it lies in.
func (c calendar) covers(t float64, isDate bool) (from, to float64) {
	if !isDate {
		return t - c.step/2, t + c.step/2
	}
	day := math.Floor(t)
	if c.step < 28 {
		return day, day + max(1, math.Round(c.step))
	}
	months, date := int(math.Round(c.step*12/c.year)), dates.Time(day)
	start := date.AddDate(0, 0, 1-date.Day())
	if c.step == 28 || 12%months != 0 { // four weeks, or no part of a year
		return day, day + c.step
	}
	start = start.AddDate(0, -(int(start.Month())-1)%months, 0)
	return dates.Days(start), dates.Days(start.AddDate(0, months, 0))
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

// dataOf returns the rows of s, with a label for each column.
func dataOf(s Series, inputs []input) gp.Data {
	labels := s.Labels
	labels.Inputs = []gp.Column{s.timeLabel()}
	for _, in := range inputs {
		labels.Inputs = append(labels.Inputs, gp.Column{Name: in.name})
	}
	return gp.Data{X: design(s, inputs), Y: s.Values, Labels: labels}
}
