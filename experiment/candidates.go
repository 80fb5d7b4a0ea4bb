package experiment

import (
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// inputOfCandidates returns the input that has the candidates' values in a column of the runs, or the reason why it is none.
func (s *study) inputOfCandidates(c *frame.Column, labels map[string]string) (in Input, reason string, err error) {
	offered, err := s.spec.From.Lookup(c.Name())
	if offered == nil {
		return in, "not among the candidates' columns", err
	}
	if in, reason, err = inputOf(offered, labels); reason != "" || err != nil {
		return in, reason, err
	}
	if in.Name = c.Name(); in.Levels == nil {
		in.Int = false
		in.Log, in.axis = axisOver(offered.Values())
	}
	return in, "", nil
}

// axisOver returns one that suits some values, which are not all the same. It reaches half a step
// beyond them, as an axis of whole numbers does.
func axisOver(values []float64) (log bool, axis domain.Axis) {
	const manyFold = 30
	sorted := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(values, math.IsNaN))))
	low, middle, high := sorted[0], sorted[(len(sorted)-1)/2], sorted[len(sorted)-1]
	halfStep := 0.5 / float64(len(sorted)-1)
	// Values such as 1, 10 and 100 were spaced by their ratios.
	if low > 0 && high >= manyFold*low && len(sorted) > 2 && math.Abs(math.Log(middle/low)/math.Log(high/low)-0.5) < math.Abs((middle-low)/(high-low)-0.5) {
		margin := math.Pow(high/low, halfStep)
		return true, domain.Axis{Low: low / margin, High: high * margin, Log: true}
	}
	margin := (high - low) * halfStep
	return false, domain.Axis{Low: low - margin, High: high + margin}
}

// readCandidates makes the space of those that lie within the ranges and choices.
func (s *study) readCandidates() error {
	from := s.spec.From
	points, allowed := make([][]float64, from.Len()), slices.Repeat([]bool{true}, from.Len())
	var used []*frame.Column
	for j := range s.inputs {
		in := &s.inputs[j]
		c, err := named(from, in.Name)
		if err != nil {
			return err
		}
		places, err := in.places(from, c)
		if err != nil {
			return err
		}
		if err := in.checkOffered(from, places); err != nil {
			return err
		}
		for row, p := range places {
			points[row], allowed[row] = append(points[row], p.coordinate), allowed[row] && p.allowed
		}
		used = append(used, c)
	}
	s.space.Pool = [][]float64{}
	var gaps []int
	for row, x := range points {
		if allowed[row] {
			s.space.Pool, s.candidateRows = append(s.space.Pool, x), append(s.candidateRows, row)
		} else if slices.ContainsFunc(used, func(c *frame.Column) bool { return c.Text(row) == "" }) {
			gaps = append(gaps, row)
		}
	}
	if len(gaps) > 0 {
		s.warn("%s, %s: a candidate that lacks an input is never chosen", from.Source(), columns.Places(from, gaps))
	}
	if len(s.space.Pool) == 0 {
		return fault.Errorf(gp.ErrData, "no candidate is left: none of the %s in %s lies within the ranges and choices",
			safetext.Count(from.Len(), "row"), from.Source())
	}
	s.chooseCopied(used)
	return nil
}

// checkOffered returns an error for a level of the choices that no candidate has.
func (in *Input) checkOffered(from *frame.Frame, places []place) error {
	if in.Inferred {
		return nil
	}
	for code, level := range in.Levels {
		if !slices.Contains(places, place{in.axis.Coordinate(float64(code)), true}) {
			return fault.Wrong("Choices", "no candidate in %s has the level %s of %s", from.Source(), safetext.Quote(level), safetext.Quote(in.Name))
		}
	}
	return nil
}

// chooseCopied finds the columns of the candidates that go into a suggestion: the inputs, and those that name a candidate.
func (s *study) chooseCopied(inputs []*frame.Column) {
	var inRuns, extra []*frame.Column
	for _, c := range s.table.Columns() {
		if offered, _ := s.spec.From.Lookup(c.Name()); offered != nil {
			inRuns = append(inRuns, offered)
			if slices.Contains(inputs, offered) || s.outcomeOf(c) == nil && !s.isPrediction(c) {
				s.copied = append(s.copied, offered.Renamed(c.Name()))
			}
		}
	}
	for _, c := range s.spec.From.Others(inRuns) {
		if c.Aside() == "" && c.Kind() != frame.Empty && !s.isPrediction(c) {
			extra = append(extra, c)
		}
	}
	if s.copied = append(s.copied, extra...); len(extra) > 0 {
		s.warn("%s lacks %s of the candidates, so the choice does not go by that: if it matters, add it to the runs",
			s.table.Source(), safetext.QuoteAll(frame.Names(extra)))
	}
}

// candidate returns the cells of the first one that lies at x.
func (s *study) candidate(x []float64) (p Point) {
	row := s.candidateRows[slices.IndexFunc(s.space.Pool, func(y []float64) bool { return slices.Equal(x, y) })]
	for _, c := range s.copied {
		p = append(p, cell(c, row))
	}
	return p
}
