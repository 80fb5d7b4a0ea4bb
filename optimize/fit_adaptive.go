package optimize

import "example.com/covary/gp"

// adapts reports whether m's solver makes choices that suit one set of parameter
// values, as of inducing points.
func adapts(m gp.Model) bool {
	inducing, ok := m.Solver.(gp.Inducing)
	return ok && (inducing.Points == nil || inducing.Count > 0)
}

// unpinned returns the model with the given values, and without any choices that
// its solver made for other values.
func unpinned(m gp.Model, values []float64) (gp.Model, error) {
	if adapts(m) {
		m.Solver = gp.Inducing{Count: m.Solver.(gp.Inducing).Count}
	}
	return m.WithParams(values)
}
