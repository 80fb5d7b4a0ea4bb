package score

import "example.com/covary/gp"

// Skewed counts the points whose mean says little about a typical value, as it
// lies beyond the central 68% interval. That happens on a log scale: where the
// variance is large or itself uncertain, the mean is all far tail.
func Skewed(m *gp.Marginals) (points int) {
	if m.Discrete { // a probability, or an expected count, is what is wanted however skewed
		return 0
	}
	for i, mean := range m.Mean {
		if m.ObservedVar[i] > 0 && !(m.Z(i, mean) < 1) && !isMerelyRare(m, i) {
			points++
		}
	}
	return points
}

// isMerelyRare reports whether most values at point i lie on a lower bound, and the mean is in no far tail of the others.
func isMerelyRare(m *gp.Marginals, i int) bool {
	const beyondOneSD = 0.16
	others := m.Above(i, m.Quantile(i, 0))
	return others < 0.5 && m.Above(i, m.Mean[i]) >= beyondOneSD*others
}

// Center returns the means or, if any point is skewed, the medians; and which.
func Center(m *gp.Marginals) (values []float64, name string) {
	if Skewed(m) == 0 {
		return m.Mean, "mean"
	}
	values = make([]float64, len(m.Mean))
	for i := range values {
		values[i] = m.Quantile(i, 0.5)
	}
	return values, "median"
}
