package experiment

import (
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/surrogate"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// State is how far a run has come.
type State string

// The states of a run.
const (
	Finished State = "finished"
	UnderWay State = "under way" // one of its results is missing
	GaveNone State = "failed"
)

// run is a row of the table.
type run struct {
	row     int
	state   State
	x       []float64
	allowed bool      // x lies in today's space
	results []float64 // of each outcome, or NaN
	wild    bool      // one of them was set aside
}

// outcome is a measured column: a goal, or one with limits, or both.
type outcome struct {
	column    *frame.Column
	sign      float64          // −1 for a goal to maximise, so that lower is always better for the model
	low, high float64          // its limits
	binary    bool             // it has been 0 and 1, and nothing else
	model     *surrogate.Model // it chooses the runs
	blend     *surrogate.Blend // it takes over for the report
}

func (o *outcome) isLimited() bool { return !math.IsInf(o.low, -1) || !math.IsInf(o.high, 1) }

func (s *study) outcomeOf(c *frame.Column) *outcome {
	if i := slices.IndexFunc(s.outcomes, func(o *outcome) bool { return o.column == c }); i >= 0 {
		return s.outcomes[i]
	}
	return nil
}

// findOutcomes puts the goals first.
func (s *study) findOutcomes() error {
	for _, goals := range []struct {
		names []string
		sign  float64
	}{{s.spec.Minimize, 1}, {s.spec.Maximize, -1}} {
		found, err := s.table.Find(goals.names...)
		if err != nil {
			return err
		}
		for _, c := range found {
			if s.outcomeOf(c) != nil {
				return fault.Errorf(gp.ErrSetting, "the goal %s is named twice", safetext.Quote(c.Name()))
			}
			s.outcomes = append(s.outcomes, &outcome{column: c, sign: goals.sign, low: math.Inf(-1), high: math.Inf(1)})
		}
	}
	s.goals = len(s.outcomes)
	for _, l := range s.spec.SubjectTo {
		c, err := named(s.table, l.Name)
		if err != nil {
			return err
		}
		if s.outcomeOf(c) == nil {
			s.outcomes = append(s.outcomes, &outcome{column: c, sign: 1, low: math.Inf(-1), high: math.Inf(1)})
		}
		o := s.outcomeOf(c)
		if o.low, o.high = max(o.low, l.Low), min(o.high, l.High); !(o.low < o.high) {
			return fault.Wrong("SubjectTo", "no room is left for %s, which would be at least %v and at most %v", safetext.Quote(c.Name()), o.low, o.high)
		}
	}
	return nil
}

// placeRuns gives each run its point, and drops those that have none.
func (s *study) placeRuns() error {
	for j := range s.inputs {
		in, c := &s.inputs[j], s.inputColumns[j]
		places, err := in.places(s.table, c)
		if err != nil {
			return err
		}
		var strangers []string
		for row, p := range places {
			if in.axis.Unordered && p.coordinate > in.axis.High && s.spec.From == nil {
				return fault.Errorf(gp.ErrData, "%s, %s: %s is no level of %s, which has %s: correct it, or add it to %v", s.table.Source(), s.table.Place(row),
					safetext.Quote(c.Text(row)), safetext.Quote(in.Name), safetext.QuoteAll(in.Levels), fault.Use("Choices", ""))
			}
			if in.axis.Unordered && p.coordinate > in.axis.High && !slices.Contains(strangers, c.Text(row)) {
				strangers = append(strangers, c.Text(row))
			}
			r := s.runs[row]
			r.x, r.allowed = append(r.x, p.coordinate), r.allowed && p.allowed
		}
		if len(strangers) > 0 && in.Inferred {
			s.warn("no candidate has %s as its %s, as some runs do: if that is a slip, a candidate may be run twice", safetext.QuoteAll(strangers), safetext.Quote(in.Name))
		}
	}
	var skipped []int
	s.runs = slices.DeleteFunc(s.runs, func(r *run) bool {
		unplaced := slices.ContainsFunc(r.x, math.IsNaN)
		if unplaced && (s.filledCells[r.row] > 1 || r.state != UnderWay) {
			skipped = append(skipped, r.row)
		}
		return unplaced
	})
	if len(skipped) > 0 {
		s.warn("%s, %s: skipped, as an input is empty, or is not above zero on a log scale", s.table.Source(), columns.Places(s.table, skipped))
	}
	return nil
}

// meetsLimits reports whether the results of a run do, as they were measured.
func (s *study) meetsLimits(r *run) bool {
	for m, o := range s.outcomes {
		if !(r.results[m] >= o.low && r.results[m] <= o.high) {
			return false
		}
	}
	return true
}

// where returns the runs that pass a test.
func (s *study) where(test func(*run) bool) []*run {
	return slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return !test(r) })
}

func (s *study) inState(state State) []*run {
	return s.where(func(r *run) bool { return r.state == state })
}

func pointsOf(runs []*run) (x [][]float64) {
	for _, r := range runs {
		x = append(x, r.x)
	}
	return x
}
