package observation

import (
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
)

// normal is a Gaussian belief about one latent value.
type normal struct{ mean, variance float64 }

// site is a Gaussian stand-in for one row's likelihood. Its logarithm has the
// given slope at f = center, and the curvature −precision. Unlike a mean and a
// variance, that form keeps its digits whether the row says much or nothing.
type site struct{ center, slope, precision float64 }

// sites is the part of a state that belongs to one latent function: the natural
// parameters of each row's site, in the units of its first guess. The guess itself is (1, 0).
type sites struct {
	precision, shift []float64
	// The first guess: its mean and its variance.
	origin, unit []float64
}

func sitesOf(state []float64, function int, guess latent.Targets) sites {
	n := len(guess.Y)
	own := state[2*n*function:]
	return sites{own[:n], own[n : 2*n], guess.Y, guess.NoiseVar}
}

// at returns row i's pseudo-target, less its first guess, and its noise variance.
func (s *sites) at(i int) (change, variance float64) {
	unit := s.unit[i]
	return s.shift[i] * math.Sqrt(unit) / s.precision[i], unit / s.precision[i]
}

// set stores the site for row i. Under an approximate solver, the site is on the
// part of f that the solver holds, so the missing variance counts as noise.
func (s *sites) set(i int, to site, cavity normal, missing float64) {
	// The cavity's variance is found by subtracting the site's, which must not swamp it.
	const weakest = 1e-7
	precision := max(to.precision, weakest/max(1, cavity.variance))
	shift := precision*(to.center-s.origin[i]) + to.slope
	unit, kept := s.unit[i], 1/(1+precision*missing)
	s.precision[i], s.shift[i] = kept*precision*unit, kept*shift*math.Sqrt(unit)
}

// guessTargets checks each row, and returns its first guess.
func guessTargets(likelihood discrete, rows Rows) (latent.Targets, error) {
	t := latent.Targets{X: rows.X, Y: make([]float64, rows.X.Len), NoiseVar: make([]float64, rows.X.Len)}
	for i, y := range rows.Y {
		o := outcome{y, exposureAt(rows.Exposure, i)}
		if err := likelihood.checkRow(o, fault.Row(i)); err != nil {
			return t, err
		}
		guess := likelihood.guess(o)
		t.Y[i], t.NoiseVar[i] = guess.mean, guess.variance
	}
	return t, nil
}
