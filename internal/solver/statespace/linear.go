package statespace

import (
	"context"
	"math"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Linear implements solver.Questioned.
func (s *solution) Linear() solver.Linear { return s }

// Slopes implements solver.Linear. A slope is a combination of the states, as
// the function is, so only the observation vector of each query changes.
func (s *solution) Slopes(ctx context.Context, x points.Set, l solver.Slope) (solver.Prediction, error) {
	r := s.newRequest(solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
	r.slope = &l
	err := r.marginals(ctx)
	return r.out, err
}

// observing returns a frame that observes l at step i, where f observes the
// function. For a nil l that is f itself.
func (c *discretization) observing(f *frame, i int, l *solver.Slope) *frame {
	if l == nil {
		return f
	}
	s := step{h: make([]float64, c.states)}
	for k := range c.terms {
		t := &c.terms[k]
		h := s.h[t.first:][:t.size()]
		values, known := f.h[t.first:][:t.channels], h[:t.channels]
		c.perTerm[k].knownSlopes(t, known, values, c.times[i], i)
		vecmath.Scale(known, known, l.OfSlope)
		axpy(known, values, l.OfValue)
		for b, entry := range known {
			s.prior += t.variances[b] * entry * entry
		}
		// Each Matérn factor follows x₀′ = rate·(x₁ − x₀), and a product obeys the product rule.
		stride := t.order
		for _, factor := range t.materns {
			stride /= factor.order
			rate := l.OfSlope * factor.rate
			axpy(known, values, -rate)
			vecmath.Scale(h[stride*t.channels:][:t.channels], values, rate)
			for b, value := range values {
				s.prior += t.variances[b] * rate * value * rate * value
			}
		}
	}
	return &frame{step: s}
}

// knownSlopes stores the derivative of each channel's known function, given its values.
func (l *termSteps) knownSlopes(t *term, slopes, values []float64, time float64, i int) {
	amplitude, growth := 1.0, 0.0 // the product of the linear factors, and its derivative
	for _, center := range t.centers {
		growth = growth*(time-center) + amplitude
		amplitude *= time - center
	}
	waves := *t
	waves.centers = nil
	l.observationVector(&waves, slopes, time, i)
	vecmath.Scale(slopes, slopes, growth)
	for _, w := range t.waves {
		if w.steady() {
			continue
		}
		var frequency float64
		for f, harmonic := range w.harmonics {
			frequency += 2 * math.Pi * float64(harmonic) / t.cycles[f].period
		}
		cos, sin := values[w.channel], values[w.channel+1]
		slopes[w.channel] -= frequency * sin
		slopes[w.channel+1] += frequency * cos
	}
}
