package forecast

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
)

// layout is how the rows of a collection become one value for each step.
type layout struct {
	// First and Last are the collection's first and last steps. Under [Spec.Every], they are whole periods.
	First, Last float64
	// Gap is the shortest time between two steps.
	Gap float64
	// AbsentIsZero says that a step with no row has the value 0.
	AbsentIsZero bool
}

// newLayout works that out from the rows of a sample together, and says what it decided.
func newLayout(sample []Series, spec *Spec) (l layout, notes, warnings []gp.Warning, err error) {
	var times, values []float64
	for _, s := range sample {
		for i := 0; s.check() == nil && i < len(s.Times); i++ {
			if !math.IsNaN(s.Values[i]) {
				times, values = append(times, s.Times[i]), append(values, s.Values[i])
			}
		}
	}
	slices.Sort(times)
	if times = slices.Compact(times); len(times) < 2 {
		return layout{First: -math.MaxFloat64, Last: math.MaxFloat64}, nil, nil, nil
	}
	first := sample[0]
	l = layout{First: times[0], Last: times[len(times)-1], AbsentIsZero: spec.Absent == "zero"}
	if spec.Every != "" {
		step, err := axis.ParseStep(spec.Every, first.Dates)
		if err != nil {
			return l, nil, nil, fault.Wrong("Every", "%v", err)
		}
		l.Gap, l.AbsentIsZero = step.Size(), l.AbsentIsZero || spec.Absent == "" && spec.Aggregate != "mean"
		return l, l.keepWholePeriods(times, step, first), nil, nil
	}
	l.Gap = axis.Finest(times, first.Dates)
	if spec.Absent != "" || !first.Dates || l.Gap < 1 || floats.Min(values) <= 0 {
		return l, nil, nil, nil
	}
	// A series that is often 1 and never 0 has lost its zeros. Weekends alone would leave out under a third of the days.
	const oftenOne, someAbsent, manyAbsent = 0.05, 0.1, 0.35
	absent, ones := l.absentShare(sample), floats.Count(func(v float64) bool { return v == 1 }, values)
	if absent > someAbsent && float64(ones) > oftenOne*float64(len(values)) && !slices.ContainsFunc(values, isNoCount) {
		l.AbsentIsZero = true
		notes = append(notes, fault.Warn(fault.Reading, "no count is 0, and %.0f%% of the steps have no row, so those are taken for 0 (%v leaves them out)",
			100*absent, fault.Use("Absent", "unknown")))
	} else if absent > manyAbsent {
		warnings = append(warnings, fault.Warn(fault.Reading, "%.0f%% of the steps have no row, and are taken as unknown; if nothing happened there, add %v",
			100*absent, fault.Use("Absent", "zero")))
	}
	return l, notes, warnings, nil
}

// absentShare is that of the steps within each series which have no row.
func (l layout) absentShare(sample []Series) float64 {
	var rows, steps float64
	gap := l.Gap
	if months := math.Round(gap / monthLength); months > 0 && sameStep(gap, months*monthLength) {
		gap = months * monthLength
	}
	for _, s := range sample {
		if len(s.Times) > 0 {
			rows, steps = rows+float64(len(s.Times)), steps+1+(floats.Max(s.Times)-floats.Min(s.Times))/gap
		}
	}
	return 1 - rows/steps
}

// keepWholePeriods moves First and Last to the starts of periods. It passes over one at either
// end that the rows leave far more of uncovered than they do of any other.
func (l *layout) keepWholePeriods(times []float64, step axis.Step, like Series) (notes []gp.Warning) {
	const farMore = 1.25
	var starts, heads, tails []float64
	for _, t := range times {
		from, to := step.Period(t, like.Dates)
		if len(starts) == 0 || from != starts[len(starts)-1] {
			starts, heads, tails = append(starts, from), append(heads, t-from), append(tails, 0)
		}
		tails[len(tails)-1] = to - t
	}
	last := len(starts) - 1
	l.First, l.Last = starts[0], starts[last]
	if last > 1 && heads[0] > farMore*floats.Max(heads[1:]) {
		l.First = starts[1]
		notes = append(notes, fault.Warn(fault.Reading, "the rows start at %s, so their first period is not whole and is left out", like.format(times[0])))
	}
	if last > 1 && tails[last] > farMore*floats.Max(tails[:last]) {
		l.Last, _ = step.Period(starts[last]-l.Gap/2, like.Dates)
		notes = append(notes, fault.Warn(fault.Reading, "the rows end at %s, so their last period is unfinished: it is forecast, not fitted", like.format(times[len(times)-1])))
	}
	return notes
}

// apply returns s with its rows gathered into periods, and its absent steps filled in, as far as that is wanted.
func (l layout) apply(s Series, spec *Spec) (Series, error) {
	if spec.Every == "" && !l.AbsentIsZero || len(s.Times) == 0 {
		return s, nil
	}
	if err := s.check(); err != nil {
		return s, err
	}
	s = s.sorted()
	if spec.Every != "" {
		step, err := axis.ParseStep(spec.Every, s.Dates)
		if err != nil {
			return s, err
		}
		s = l.gathered(s, step, spec.Aggregate)
	}
	if !l.AbsentIsZero || len(s.Times) == 0 || l.Gap == 0 {
		return s, nil
	}
	const mostSteps = 1e6
	if (l.Last-s.Times[0])/l.Gap > mostSteps {
		return s, fault.Errorf(gp.ErrTooLarge, "filling in steps of %s would pass the limit of %.0f; gather the rows into longer ones with %v",
			axis.Duration(l.Gap, s.Dates), mostSteps, fault.Use("Every", ""))
	}
	given := s.Times
	for _, t := range axis.Absent(given, l.Gap, l.Last, s.Dates) {
		before, _ := slices.BinarySearch(given, t)
		s.Times, s.Values = append(s.Times, t), append(s.Values, 0)
		for j, r := range s.Regressors { // they stay as they were
			s.Regressors[j].Values = append(r.Values, r.Values[before-1])
		}
	}
	return s.sorted(), nil
}

// gathered returns a row for each whole period in which the sorted s has any. Regressors are averaged.
func (l layout) gathered(s Series, step axis.Step, aggregate string) Series {
	out := s.rows(nil)
	for i, end := 0, 0; i < len(s.Times); i = end {
		from, _ := step.Period(s.Times[i], s.Dates)
		for end < len(s.Times) && first(step.Period(s.Times[end], s.Dates)) == from {
			end++
		}
		if from < l.First && from > l.First-1.5*l.Gap {
			continue
		}
		values := slices.DeleteFunc(slices.Clone(s.Values[i:end]), math.IsNaN)
		value := map[string]float64{"sum": floats.Sum(values), "mean": floats.Sum(values) / float64(len(values)), "count": float64(len(values))}[cmp.Or(aggregate, "sum")]
		if len(values) == 0 || from > l.Last {
			value = math.NaN()
		}
		out.Times, out.Values = append(out.Times, from), append(out.Values, value)
		for j, r := range s.Regressors {
			out.Regressors[j].Values = append(out.Regressors[j].Values, stat.Mean(r.Values[i:end], nil))
		}
	}
	return out
}

func first(a, _ float64) float64 { return a }
