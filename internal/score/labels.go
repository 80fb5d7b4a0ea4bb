package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
)

// ofLabels scores the predicted probabilities at some rows, whose labels are y.
func ofLabels(m *gp.Marginals, y []float64, rows []int) Score {
	s := Score{Rows: len(y), Discrete: true, Labels: true}
	// For each tenth of the range of confidence, how far the hits exceed what was claimed.
	var surplus [10]float64
	for i, label := range y {
		chances := m.Probabilities(rows[i])
		best := floats.MaxIdx(chances)
		bin := min(int(10*chances[best]), 9)
		surplus[bin] -= chances[best]
		if float64(best) == label {
			surplus[bin]++
		} else {
			s.ErrorRate++
		}
		s.ExpectedErrorRate += 1 - chances[best]
		logChance := m.LogDensity(rows[i], label)
		s.LogDensity += logChance
		own := math.Exp(logChance)
		s.RMSE += (floats.Dot(chances, chances) - 2*own + 1) / 2
		if likelier(chances, own) < Level {
			s.Coverage++
		}
	}
	n := float64(len(y))
	s.RMSE, s.Coverage, s.LogDensity = math.Sqrt(s.RMSE/n), s.Coverage/n, s.LogDensity/n
	s.ErrorRate, s.ExpectedErrorRate = s.ErrorRate/n, s.ExpectedErrorRate/n
	s.CalibrationError = floats.Norm(surplus[:], 1) / n
	return s
}

// likelier returns the total probability of the labels that are likelier than one of the given chance.
func likelier(chances []float64, own float64) (total float64) {
	for _, chance := range chances {
		if chance > own {
			total += chance
		}
	}
	return total
}

// CommonestErrorRate is the error rate, on the unseen labels, of always answering
// the commonest of the seen ones.
func CommonestErrorRate(seen, unseen []float64) float64 {
	sizes := make([]float64, int(slices.Max(seen))+1)
	for _, label := range seen {
		sizes[int(label)]++
	}
	commonest := float64(floats.MaxIdx(sizes))
	return float64(floats.Count(func(label float64) bool { return label != commonest }, unseen)) / float64(len(unseen))
}
