package observation

import (
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
)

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
	unit, spread := s.unit[i], 1/s.precision[i]
	return s.shift[i] * math.Sqrt(unit) * spread, unit * spread
}

// set stores the site for row i. Under an approximate solver, the site is on the
// part of f that the solver holds, so the missing variance counts as noise.
func (s *sites) set(i int, to likelihood.Site, cavity predictive.Gaussian, missing float64) {
	precision := max(to.Precision, weakestSite/max(1, cavity.Variance))
	shift := precision*(to.Center-s.origin[i]) + to.Slope
	unit, kept := s.unit[i], 1.0
	if missing != 0 {
		kept = 1 / (1 + precision*missing)
	}
	s.precision[i], s.shift[i] = kept*precision*unit, kept*shift*math.Sqrt(unit)
}

// guessTargets checks each row, and returns its first guess.
func guessTargets(discrete likelihood.Discrete, rows Rows) (latent.Targets, error) {
	t := latent.Targets{X: rows.X, Y: make([]float64, rows.X.Len), NoiseVar: make([]float64, rows.X.Len)}
	for i, y := range rows.Y {
		o := likelihood.Outcome{Y: y, Exposure: predictive.ExposureAt(rows.Exposure, i)}
		if err := discrete.CheckRow(o, fault.Row(i)); err != nil {
			return t, err
		}
		guess := discrete.Guess(o)
		t.Y[i], t.NoiseVar[i] = guess.Mean, guess.Variance
	}
	return t, nil
}

// keepPositive takes the plain step wherever an extrapolation has nearly run out of precision.
func keepPositive(extrapolated, plain sites) {
	for i, precision := range plain.precision {
		if !(extrapolated.precision[i] > precision/4) {
			extrapolated.precision[i], extrapolated.shift[i] = precision, plain.shift[i]
		}
	}
}

// logPredictive adds up the log density of each row's target, given the other rows.
func logPredictive(residuals, precisions []float64) float64 {
	var sum float64
	product := 1.0 // one logarithm serves many rows
	for i, precision := range precisions {
		sum -= residuals[i] * residuals[i] * precision
		if next := product * precision; next > 1e-100 && next < 1e100 {
			product = next
		} else {
			sum, product = sum+math.Log(product), precision
		}
	}
	return (sum + math.Log(product) - float64(len(precisions))*math.Log(2*math.Pi)) / 2
}
