package tabular

import (
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
)

// warnOfReach names the numeric input along which most points lie well outside the model's rows. Under a long
// length the model is sure of itself there, though no row has tested it. A lone input is left to that length: it is
// most often a time, and to go beyond it is what was asked.
func (m *Model) warnOfReach(e *encoded) []gp.Warning {
	const margin = 0.2 // of the input's range
	var worst []int
	var warning gp.Warning
	for j, input := range m.given() {
		seen := m.seen(j)
		if input.Kind != gp.NumberColumn || len(seen) == 0 || len(m.given()) == 1 {
			continue
		}
		low, high := floats.Min(seen), floats.Max(seen)
		reach := margin * (high - low)
		rows, _ := floats.Find(nil, func(v float64) bool { return v < low-reach || v > high+reach }, e.x[j], -1) // all may be none
		if len(rows) > len(worst) {
			worst, warning = rows, fault.Warn(BeyondData, "%s: in %d of %s, %s lies well outside the data's %s to %s (%s); no row has tested the model there",
				e.frame.Source(), len(rows), safetext.Count(e.frame.Len(), "row"), safetext.Quote(input.Name),
				digits.Text(low, 4), digits.Text(high, 4), columns.Places(e.frame, rows))
		}
	}
	if worst == nil {
		return nil
	}
	return []gp.Warning{warning}
}
