package hyper

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/kernels"
)

// logTrendPrior returns what a fit adds to the log evidence at the given values,
// with its gradient by them. Both are nil or zero unless y is a label and there is a trend.
//
// Labels do not show the scale of f: if the kernel varies by V over the rows, a
// level b gives a base rate of Φ(b/√(1 + V)). A prior of density 1 on b therefore
// favours a large V, by √(1 + V) for each weight of the trend, even if the labels
// are pure noise. This term puts the flat prior on b/√(1 + V) instead.
func (s *Space) logTrendPrior(values []float64) (logPrior float64, gradient []float64) {
	functions := s.Stats.Observation.Classes
	if functions == 2 && !s.Stats.Observation.PerClass {
		functions = 1
	}
	if functions == 0 || s.Model.Trend == nil {
		return 0, nil
	}
	power := -float64(functions*s.Model.Trend.Len(s.Stats.X.Dim)) / 2
	at := func(values []float64) float64 { return power * math.Log1p(s.spread(values)) }
	gradient = make([]float64, len(values))
	moved := slices.Clone(values)
	for _, i := range s.Free {
		const step = 1e-4
		p := s.Params[i]
		up, down := p.Allowed.Clamp(p.Move(values[i], step)), p.Allowed.Clamp(p.Move(values[i], -step))
		if up == down {
			continue
		}
		moved[i] = up
		above := at(moved)
		moved[i] = down
		gradient[i] = (above - at(moved)) / (up - down)
		moved[i] = values[i]
	}
	return at(values), gradient
}

// spread returns the prior variance of f about its own mean, over the probe.
func (s *Space) spread(values []float64) float64 {
	k, err := kernels.WithParams(s.Model.Kernel, values[:s.Tree.To])
	if err != nil {
		return 0
	}
	gram, err := kernels.Gram(k, s.Stats.Probe)
	if err != nil { // evaluating the evidence reports it
		return 0
	}
	n := float64(s.Stats.Probe.Len)
	return max(0, mat.Trace(gram)/n-mat.Sum(gram)/(n*n))
}
