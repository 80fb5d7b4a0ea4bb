package ascent

import (
	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
)

// adapts reports whether m's solver makes choices that suit one set of parameter
// values, as of inducing points or of neighbours.
func adapts(m gp.Model) bool { return gp.TraitsOf(m.Solver).Adapts }

// unpinned returns the model with the given values, and without any choices that
// its solver made for other values.
func unpinned(m gp.Model, values []float64) (gp.Model, error) {
	if adapts(m) {
		m.Solver = m.Solver.Afresh()
	}
	return m.WithParams(values)
}

// isLocal reports whether m's solver goes by each row's nearest neighbours.
func isLocal(m gp.Model) bool { return gp.TraitsOf(m.Solver).Neighbors > 0 }

// subsampleFor returns n rows on which m's optimum is near that on all of them.
func subsampleFor(m gp.Model, stats *datastats.Summary, n int) (datastats.Subsample, error) {
	if isLocal(m) {
		return stats.Patches(n)
	}
	return stats.Subsample(n)
}

// toleranceFor is negligibleGain under m's solver. On many rows, the error of a
// nearest-neighbour evidence is some thousandths a row, and dwarfs a fine tolerance.
func toleranceFor(m gp.Model, rows int) float64 {
	if isLocal(m) {
		return max(negligibleGain(rows), 1e-4*float64(rows-2000))
	}
	return negligibleGain(rows)
}
