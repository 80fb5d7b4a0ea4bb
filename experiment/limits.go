package experiment

import (
	"context"
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// A limit makes a result of its column. On an input that would hide it from the model, and leave it out of the suggestions.

// checkLimits refuses a limit on a column that has a range or choices, or that the candidates give beforehand.
func (s *study) checkLimits() error {
	for _, o := range s.outcomes[s.goals:] {
		name := o.column.Name()
		if slices.ContainsFunc(s.spec.Range, func(r Range) bool { return safetext.SameName(r.Name, name) }) ||
			slices.ContainsFunc(s.spec.Choices, func(c Choices) bool { return safetext.SameName(c.Name, name) }) {
			return fault.Wrong("SubjectTo", "%s is an input, and limits are for what is measured: narrow its %v or %v instead",
				safetext.Quote(name), fault.Use("Range", ""), fault.Use("Choices", ""))
		}
		if s.spec.From == nil {
			continue
		}
		if c, _ := s.spec.From.Lookup(name); c != nil && c.Kind() == frame.Number && !slices.ContainsFunc(c.Values(), math.IsNaN) {
			return fault.Wrong("SubjectTo", "%s gives %s for every candidate, and limits are for what is measured: narrow them with %v instead",
				s.spec.From.Source(), safetext.Quote(name), o.asRange(c))
		}
	}
	return nil
}

// checkMeasured doubts a limit on a column that stands before the goals, and that the inputs do not predict. That
// is an error if there are enough runs to tell, and no input was described: nothing then says which columns are set.
func (s *study) checkMeasured(ctx context.Context, m int) error {
	const leastExplained = 0.4
	o, all := s.outcomes[m], s.table.Columns()
	if m < s.goals || s.spec.From != nil || o.binary || slices.Index(all, o.column) > slices.Index(all, s.outcomes[0].column) {
		return nil
	}
	if explained, err := o.model.Explained(ctx); err != nil || explained >= leastExplained {
		return err
	}
	doubt := fault.Warn(Doubt, "the other inputs hardly predict %s: if it is set, and not measured, give %v in place of its limit", safetext.Quote(o.column.Name()), o.asRange(o.column))
	if len(s.spec.Range)+len(s.spec.Choices) == 0 && len(s.inState(Finished)) >= s.enoughRuns() {
		return fault.Wrong("SubjectTo", "%v; if it is measured, describe an input with %v or %v", doubt, fault.Use("Range", ""), fault.Use("Choices", ""))
	}
	s.warnings = append(s.warnings, doubt)
	return nil
}

// asRange returns the range that stands for the limits, with an open end where a column's values end.
func (o *outcome) asRange(c *frame.Column) fault.Remedy {
	values := slices.DeleteFunc(c.Values(), math.IsNaN)
	if len(values) == 0 || max(o.low, slices.Min(values)) >= min(o.high, slices.Max(values)) {
		return fault.Use("Range", c.Name()+"=LO:HI")
	}
	return fault.Use("Range", c.Name()+"="+numberText(max(o.low, slices.Min(values)))+":"+numberText(min(o.high, slices.Max(values))))
}
