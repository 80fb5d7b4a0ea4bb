package statespace

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Cost estimates the core-seconds of one evidence with its gradient, or says why
// the solver cannot take p. Unless shortest is 0, it supposes the worst of a
// fit: that the periodic lengths have fallen to that, where they may, and that the
// static states have had to go back into the filter.
func Cost(p solver.Problem, shortest float64) (float64, error) {
	m, err := newModel(p, expander{shortest: shortest})
	if err != nil {
		return 0, err
	}
	columns := float64(p.Y.Dim)
	perRow := m.nanosecondsPerRow(columns)
	dynamic, static := m.splitStatic()
	if static != nil && shortest == 0 {
		functions := float64(static.states)
		perRow = dynamic.nanosecondsPerRow(columns+functions) + 30 + 10*functions + 0.2*functions*functions
	}
	return solver.SetupCost + 1e-9*(500*float64(m.states)+perRow*float64(p.X.Len)), nil
}

// nanosecondsPerRow is fitted to timings, as the constants of package solver are.
func (m *model) nanosecondsPerRow(columns float64) float64 {
	if m.isOneMatern() {
		order := float64(m.terms[0].order)
		return 15 + 4*order + (6+4*order)*columns
	}
	states := float64(m.states)
	total := 150 + 25*states + (0.7+states/320)*states*states + columns*(30+4*states)
	for i := range m.terms {
		t := &m.terms[i]
		if len(t.materns) == 0 {
			continue
		}
		size, order := float64(t.size()), float64(t.order)
		total += 150 + order*order*float64(len(t.materns))*(15+order/2)
		if t.order > 1 { // otherwise the decay is deferred
			total += size * (states*(2+order/3) + 15*columns)
		}
	}
	return total
}

// WellConditioned reports whether the noise of every row is far above the
// rounding in its prior variance. With a state-space form, that variance is
// largest where some column is at its least or its greatest, or nearly so.
func WellConditioned(p solver.Problem) bool {
	noise := p.Noise
	if p.NoiseVar != nil {
		noise += slices.Min(p.NoiseVar)
	}
	var extremes []int
	for d := range p.X.Dim {
		extremes = append(extremes, floats.MinIdx(p.X.Column(d)), floats.MaxIdx(p.X.Column(d)))
	}
	priors, err := kernels.Diag(p.Kernel, p.X.Pick(extremes))
	return err == nil && noise > 1e-11*slices.Max(priors)
}
