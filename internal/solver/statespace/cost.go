package statespace

import "example.com/covary/internal/solver"

// Cost estimates the core-seconds of one evidence with its gradient, or says why
// the solver cannot take p. Unless shortest is 0, it supposes that fitting has
// lowered the periodic lengths to that, where it may.
func Cost(p solver.Problem, shortest float64) (float64, error) {
	m, err := newModel(p, expander{shortest: shortest})
	if err != nil {
		return 0, err
	}
	states, columns := float64(m.states), float64(p.Y.Dim)
	perRow := 10*states + 7*states*columns // nanoseconds
	if !m.single() {
		perRow = 100 + 40*states + 1.2*states*states + columns*(40+5*states)
		for i := range m.terms {
			if t := &m.terms[i]; len(t.materns) > 0 {
				perRow += float64(t.size()) * (60 + 30*columns + states*(2+0.5*float64(t.order)))
			}
		}
	}
	return solver.SetupCost + 1e-9*(500*states+perRow*float64(p.X.Len)), nil
}
