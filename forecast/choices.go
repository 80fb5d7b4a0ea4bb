package forecast

import (
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/optimize"
)

// choices says what the values were taken to be, where that is more than the plain reading.
func (v *survey) choices() (choices []gp.Warning) {
	const worthSaying = 0.95 // of the rows are left; a few zeros at the start may be a night or a weekend
	s := v.final
	say := func(kind gp.WarningKind, format string, args ...any) {
		choices = append(choices, fault.Warn(kind, format, args...))
	}
	switch noBounds := fault.Use("Bounds", "none"); {
	case s.isAngle:
		say(optimize.ChoseScale, "degrees on a circle")
	case s.isCounts():
		say(optimize.ChoseLikelihood, "counts")
	case s.isCensored():
		say(optimize.ChoseLikelihood, "amounts that are often 0")
	case s.bounds == fromZero:
		say(optimize.ChoseBounds, "never below 0 (%v lifts that)", noBounds)
	case s.bounds != gp.Bounds{}:
		say(optimize.ChoseBounds, "between %v and %v (%v lifts that)", s.bounds.Low, s.bounds.High, noBounds)
	}
	if launched := sinceLaunch(s.history); float64(len(launched.Times)) < worthSaying*float64(len(s.history.Times)) && s.start >= launched.Times[0] {
		firstSale := launched.Times[slices.IndexFunc(launched.Values, func(v float64) bool { return v != 0 })]
		say(fault.Reading, "launched at %s, so the run of zeros before is left out", s.history.format(firstSale))
	}
	if slices.ContainsFunc(s.inputs, func(in input) bool { return in.kind == closedInput }) {
		say(fault.Reading, "0 at the times that are always closed, or have been lately")
	}
	if s.datedByLastDay {
		say(fault.Reading, "dated by the last day that each covers")
	}
	return choices
}
