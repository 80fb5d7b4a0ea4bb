package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/observation"
	"example.com/covary/kernels"
)

// boundHit is a parameter that ended on a bound, and what that means.
type boundHit struct {
	name, side, reading string
	value               float64
}

// boundWarnings has a warning for each hit. If there are more than a handful,
// those that mean the same share one.
func boundWarnings(hits []boundHit) (warnings []gp.Warning) {
	const handful = 5
	hits = slices.DeleteFunc(hits, func(hit boundHit) bool { return hit.reading == "" })
	for i, hit := range hits {
		alike := func(other boundHit) bool { return other.side == hit.side && other.reading == hit.reading }
		var names []string
		for _, other := range hits {
			if alike(other) {
				names = append(names, other.name)
			}
		}
		switch {
		case len(hits) <= handful || len(names) == 1:
			warnings = append(warnings, fault.Warn(AtBound, "%s ended on its %s bound, %s: %s", hit.name, hit.side, digits.Text(hit.value, 4), hit.reading))
		case slices.IndexFunc(hits, alike) == i:
			if len(names) > 3 {
				names = append(names[:2], fmt.Sprintf("%d more", len(names)-2))
			}
			last := len(names) - 1
			list := strings.Join(names[:last], ", ") + " and " + names[last]
			warnings = append(warnings, fault.Warn(AtBound, "%s ended on their %s bounds; for each, %s", list, hit.side, hit.reading))
		}
	}
	return warnings
}

// newBoundHit says what it means that parameter i ended at value, on its lower
// or upper bound. The reading is empty if that is nothing to act on.
func newBoundHit(space *hyper.Space, i int, value float64, low bool) boundHit {
	p := space.Params[i]
	hasLow, hasHigh := p.UserBounds()
	side, usersOwn := "upper", hasHigh
	if low {
		side, usersOwn = "lower", hasLow
	}
	reading := "the data do not pin it down; fix it, or try another kernel"
	ofObservation, observationsOwn := observation.AtBound(p.Param, low)
	switch {
	case observationsOwn:
		reading = ofObservation
	case usersOwn:
		reading = "the data pull it further; widen the bound if that is plausible"
	case p.Noise && low && space.Stats.HasKnownNoise():
		reading = "the known errors explain all of the scatter"
	case p.Noise && low:
		reading = "the data look free of noise, or the kernel is taking the noise for signal"
	case p.Kind == kernels.Variance && low:
		reading = "that part adds nothing and can be dropped"
	case p.Kind == kernels.Variance && space.Stats.Observation.Discrete:
		reading = "the inputs decide y almost perfectly, so the data cannot tell how sharp the change is"
	case p.Kind == kernels.Variance:
		reading = "that part is imitating a line or a polynomial; add linear or polynomial to the kernel"
	case p.AtUpperBound != "" && !low:
		reading = p.AtUpperBound
	case p.Kind == kernels.Length && !low:
		reading = "this part hardly changes along that input"
	}
	return boundHit{name: p.Name, side: side, reading: reading, value: value}
}
