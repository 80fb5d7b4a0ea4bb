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
	order := float64(m.terms[0].order)
	perRow := 15 + 4*order + (6+4*order)*columns // nanoseconds
	if !m.isOneMatern() {
		perRow = 150 + 25*states + (1.2+states/160)*states*states + columns*(30+4*states)
		for i := range m.terms {
			if t := &m.terms[i]; len(t.materns) > 0 {
				size, order := float64(t.size()), float64(t.order)
				perRow += 150 + size*(states*(2+order/3)+15*columns) + order*order*float64(len(t.materns))*(15+order/2)
			}
		}
	}
	return solver.SetupCost + 1e-9*(500*states+perRow*float64(p.X.Len)), nil
}
