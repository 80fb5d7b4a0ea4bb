package hyper

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// Prior is a proper distribution of one parameter, in its own units.
type Prior interface {
	CDF(value float64) float64
	Quantile(probability float64) float64
	LogProb(value float64) float64
}

// writtenPrior returns the prior that p has from an expression, or nil.
func writtenPrior(p kernels.Param) Prior {
	width := 2 * distuv.UnitNormal.Quantile(0.975)
	low, high := p.Prior.Low, p.Prior.High
	switch {
	case p.Prior == kernels.Interval{}:
		return nil
	case p.Kind.Signed():
		return distuv.Normal{Mu: (low + high) / 2, Sigma: (high - low) / width}
	}
	low, high = math.Log(low), math.Log(high)
	return distuv.LogNormal{Mu: (low + high) / 2, Sigma: (high - low) / width}
}

// believe gives p the user's prior, if there is one. Its bulk then stands in for
// the ranges that came from the data.
func (p *Param) believe(named Prior) error {
	const tail = 1e-12
	if p.Belief = named; named == nil {
		p.Belief = writtenPrior(p.Param)
	}
	if p.Belief == nil || !p.Free() {
		return nil
	}
	within := p.Restrict(p.Whole())
	from, to := p.Belief.CDF(within.Low), p.Belief.CDF(within.High)
	if !(to-from > 1e-9) {
		return fmt.Errorf("%w: the prior of %s has no mass on the values that it may take", gp.ErrModel, p.Name)
	}
	at := func(u float64) float64 { return within.Clamp(p.Belief.Quantile(from + u*(to-from))) }
	p.Typical, p.Allowed = Range{at(0.025), at(0.975)}, Range{at(tail), at(1 - tail)}
	return nil
}

// LogPrior returns what a fit adds to the log evidence at the given values, with its
// gradient by them. The user's priors count as densities of the coordinates, so that
// a log-normal one pulls towards its median.
func (s *Space) LogPrior(values []float64) (logPrior float64, gradient []float64) {
	gradient = make([]float64, len(values))
	logPrior, byTrend := s.logTrendPrior(values)
	if byTrend != nil {
		floats.Add(gradient, byTrend)
	}
	for _, i := range s.Free {
		p := s.Params[i]
		if p.Belief == nil {
			continue
		}
		// The difference is exact for a normal or log-normal prior, which is a parabola here.
		const step = 1e-4
		at := func(v float64) float64 { return p.Belief.LogProb(v) + math.Log(p.Jacobian(v)) }
		up, down := p.Allowed.Clamp(p.Move(values[i], step)), p.Allowed.Clamp(p.Move(values[i], -step))
		logPrior += at(p.Allowed.Clamp(values[i]))
		if up > down {
			gradient[i] += (at(up) - at(down)) / p.Step(down, up) / p.Jacobian(values[i])
		}
	}
	return logPrior, gradient
}
