package experiment

import (
	"cmp"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// named returns the column of that name. A name in a Spec is never a position.
func named(f *frame.Frame, name string) (*frame.Column, error) {
	c, err := f.Lookup(name)
	if c == nil && err == nil {
		err = f.NoColumn(name)
	}
	return c, err
}

// declaredInputs returns those that the spec describes, by their column in the runs.
func (s *study) declaredInputs() (map[*frame.Column]Input, error) {
	var inputs []Input
	for _, r := range s.spec.Range {
		inputs = append(inputs, rangeInput(r))
	}
	for _, c := range s.spec.Choices {
		inputs = append(inputs, choicesInput(c))
	}
	declared := map[*frame.Column]Input{}
	for _, in := range inputs {
		c, err := named(s.table, in.Name)
		if err != nil {
			return nil, err
		}
		if _, twice := declared[c]; twice || s.outcomeOf(c) != nil {
			return nil, fault.Errorf(gp.ErrSetting, "column %s is named twice: a column is one input, or else a result", safetext.Quote(c.Name()))
		}
		in.Name = c.Name()
		declared[c] = in
	}
	return declared, nil
}

// chooseInputs finds the inputs among the columns of the runs, and says why any other is left out.
func (s *study) chooseInputs() error {
	declared, err := s.declaredInputs()
	if err != nil {
		return err
	}
	excluded, err := s.table.Find(s.spec.Exclude...)
	if err != nil {
		return err
	}
	labels := s.labels()
	s.filledCells = s.countFilledCells()
	for _, c := range s.table.Columns() {
		in, isDeclared := declared[c]
		reason := ""
		switch {
		case slices.Contains(excluded, c) && (isDeclared || s.outcomeOf(c) != nil):
			return fault.Wrong("Exclude", "%s has another role", safetext.Quote(c.Name()))
		case slices.Contains(excluded, c):
			s.leaveOut(c, fault.Warn(fault.Reading, "in %v", fault.Use("Exclude", "")))
			continue
		case s.outcomeOf(c) != nil:
			continue
		case isDeclared:
		case s.isPrediction(c):
			reason = "an earlier prediction"
		case s.spec.From != nil:
			in, reason, err = s.inputOfCandidates(c, labels)
		default:
			in, reason, err = s.inputOfRuns(c, labels)
		}
		if err != nil {
			return err
		}
		if reason != "" {
			s.leaveOut(c, fault.Warn(fault.Reading, "%s", reason))
			continue
		}
		if in.Inferred && in.Levels == nil && s.spec.From == nil && s.followsResult(c) {
			s.warn("%s is taken for an input, though it comes after a result: if it is measured, give %v, and if it is set, %v",
				safetext.Quote(c.Name()), fault.Use("Exclude", c.Name()), fault.Use("Range", c.Name()+"=LO:HI"))
		}
		s.inputs, s.inputColumns = append(s.inputs, in), append(s.inputColumns, c)
	}
	switch {
	case len(s.inputs) > MaxInputs:
		return fault.Errorf(gp.ErrTooLarge, "%s has %d inputs, and the most is %d", s.table.Source(), len(s.inputs), MaxInputs)
	case len(s.inputs) > 0:
		return nil
	case s.spec.From != nil:
		return fault.Errorf(gp.ErrData, "%s has none of the columns of the candidates, %s: add them",
			s.table.Source(), safetext.QuoteAll(frame.Names(s.spec.From.Columns())))
	}
	return fault.Errorf(gp.ErrData, "%s has no input: add a column for each, and give its values with %v or %v",
		s.table.Source(), fault.Use("Range", ""), fault.Use("Choices", ""))
}

// followsResult reports whether the first goal stands between the first input and a column.
func (s *study) followsResult(c *frame.Column) bool {
	all := s.table.Columns()
	goal := slices.Index(all, s.outcomes[0].column)
	return len(s.inputs) > 0 && slices.Index(all, s.inputColumns[0]) < goal && goal < slices.Index(all, c)
}

func (s *study) leaveOut(c *frame.Column, reason gp.Warning) {
	s.leftOut = append(s.leftOut, frame.LeftOut{Name: c.Name(), Reason: reason})
}

// isPrediction reports whether a column was pasted in from a table of suggestions.
func (s *study) isPrediction(c *frame.Column) bool {
	return slices.ContainsFunc(estimateNames, func(name string) bool {
		goal, found := strings.CutSuffix(c.Name(), "_"+name)
		return c.Name() == name || found && slices.ContainsFunc(s.outcomes, func(o *outcome) bool { return o.column.Name() == goal })
	})
}

// inputOfRuns returns the input that has the values of a column so far, or the reason why it is none.
func (s *study) inputOfRuns(c *frame.Column, labels map[string]string) (in Input, reason string, err error) {
	if s.table.Len() == 0 && c.Aside() == "" {
		return in, "", fault.Errorf(gp.ErrData, "%s has no runs that show what %s may be: give %v or %v, or leave it out with %v", s.table.Source(),
			safetext.Quote(c.Name()), fault.Use("Range", c.Name()+"=LO:HI"), fault.Use("Choices", c.Name()+"=a,b,c"), fault.Use("Exclude", c.Name()))
	}
	switch _, filled := columns.Levels(c); {
	case filled > 0 && 2*filled <= c.Len():
		return in, "mostly empty", nil
	case filled > 0 && (s.isEmptyIn(c, UnderWay) || s.isEmptyIn(c, GaveNone)):
		return in, "empty where a run is under way or has failed, so it is measured", nil
	}
	return inputOf(c, labels)
}

// isEmptyIn reports whether some runs are in a state, and a column is empty in them all.
func (s *study) isEmptyIn(c *frame.Column, state State) bool {
	words, runs := c.Words(), s.where(func(r *run) bool { return r.state == state && s.filledCells[r.row] > 1 }) // one may be only its number
	return len(runs) > 0 && !slices.ContainsFunc(runs, func(r *run) bool { return words[r.row] != "" })
}

// countFilledCells returns how many values each row has, its results apart.
func (s *study) countFilledCells() []int {
	counts := make([]int, s.table.Len())
	for _, c := range s.table.Columns() {
		if s.outcomeOf(c) != nil {
			continue
		}
		for row, word := range c.Words() {
			if word != "" {
				counts[row]++
			}
		}
	}
	return counts
}

// inputOf returns the input that has the values of a column, unless it only labels the rows.
func inputOf(c *frame.Column, labels map[string]string) (in Input, reason string, err error) {
	switch levels, filled := columns.Levels(c); {
	case filled == 0:
		return in, "empty", nil
	case c.Kind() == frame.Time:
		return in, "dates", nil
	case labels[c.Name()] != "" && (levels > 1 || c.Aside() != ""): // one that is constant is held at its value
		return in, labels[c.Name()], nil
	case c.Kind() == frame.Number && c.Check() != nil:
		return in, "", c.Check()
	}
	return inferredInput(c), "", nil
}

// labels returns, by name, why a fit would leave out some columns of the candidates, or else of the runs.
func (s *study) labels() map[string]string {
	f, reasons := cmp.Or(s.spec.From, s.table), map[string]string{}
	var results []*frame.Column
	for _, o := range s.outcomes {
		if c, _ := f.Lookup(o.column.Name()); c != nil {
			results = append(results, c)
		}
	}
	choice, err := columns.Choose(f, columns.Roles{Y: []*frame.Column{frame.Numbers("", nil)}, Taken: results, Words: true, Swept: true})
	if err != nil { // none would be left, and better a poor input than none
		return reasons
	}
	for _, left := range choice.LeftOut {
		reasons[left.Name] = left.Reason.Message
	}
	return reasons
}
