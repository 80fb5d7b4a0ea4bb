package tabular

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/numeric/points"
)

// warnOfReach names the numeric input along which most points lie well outside the model's rows. Under a long
// length the model is sure of itself there, though no row has tested it. A lone input is left to that length: it is
// most often a time, and to go beyond it is what was asked.
func (m *Model) warnOfReach(e *encoded) []gp.Warning {
	const margin = 0.2 // of the input's range
	if len(m.given()) == 1 {
		return nil
	}
	var worst []int
	var warning gp.Warning
	for j, input := range m.given() {
		seen := m.seen(j)
		if input.Kind != gp.NumberColumn || len(seen) == 0 {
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

// warnOfLimits counts the predictions that lie past a limit such as <0.5 and past every measurement. The rows
// show that the values there pass the limit, and only the kernel says by how much.
func (m *Model) warnOfLimits(means []float64) (warnings []gp.Warning) {
	if s, _ := settingsOf(m.Labels); !s.Limits || m.outputs() != nil {
		return nil
	}
	for _, end := range []struct {
		side  gp.Censoring
		word  string
		index func([]float64) int
		sign  float64
	}{{gp.Below, "below", floats.MinIdx, -1}, {gp.Above, "above", floats.MaxIdx, 1}} {
		limit := m.data.Y[end.index(m.data.Y)]
		past := floats.Count(func(mean float64) bool { return end.sign*(mean-limit) > 0 }, means)
		isLimit := slices.ContainsFunc(points.UpTo(len(m.data.Y)), func(i int) bool { return m.data.Y[i] == limit && m.data.CensoringAt(i) == end.side })
		if isLimit && past > 0 {
			warnings = append(warnings, fault.Warn(BeyondData, "at %d of %s the prediction is %s the limit %s, where nothing was measured: the data do not show how far",
				past, safetext.Count(len(means), "point"), end.word, digits.Text(limit, 4)))
		}
	}
	return warnings
}
