package statespace

import (
	"context"
	"math"
	"math/cmplx"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Linear implements solver.Solution.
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
func (d *discretization) observing(f *frame, i int, l *solver.Slope) *frame {
	if l == nil {
		return f
	}
	s := step{h: make([]float64, d.states)}
	for k := range d.terms {
		t, steps := &d.terms[k], &d.perTerm[k]
		h := s.h[t.first:][:t.size()]
		values, known := f.h[t.first:][:t.channels], h[:t.channels]
		steps.envelopeSlopes(t, known, i, l.Column)
		if l.Column == d.timeColumn {
			t.addWaveSlopes(known, values)
		}
		vecmath.Scale(known, known, l.OfSlope)
		axpy(known, values, l.OfValue)
		for b, entry := range known {
			s.prior += f.inflation[k] * t.variances[b] * entry * entry
		}
		if l.Column != d.timeColumn {
			continue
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

// envelopeSlopes stores the part of the derivative of each channel's entry of h,
// by one column, that comes from the envelopes. It is for step i, just filled.
func (steps *termSteps) envelopeSlopes(t *term, slopes []float64, i, column int) {
	size, growth := 1.0, 0.0 // the product of the envelopes, and its derivative
	for e, factor := range t.envelopes {
		s := steps.amplitudes[e][i]
		growth *= s.Value
		if factor.column == column {
			growth += size * s.ByX
		}
		size *= s.Value
	}
	growth *= steps.deferred
	for _, w := range t.waves {
		phasor := complex(1, 0)
		for f, harmonic := range w.harmonics {
			if harmonic > 0 {
				phasor *= steps.powers[f][harmonic][i]
			} else if harmonic < 0 {
				phasor *= cmplx.Conj(steps.powers[f][-harmonic][i])
			}
		}
		slopes[w.channel] = growth * real(phasor)
		if !w.steady() {
			slopes[w.channel+1] = growth * imag(phasor)
		}
	}
}

// addWaveSlopes adds the part of the derivative by time that comes from the waves, given h.
func (t *term) addWaveSlopes(slopes, h []float64) {
	for _, w := range t.waves {
		if w.steady() {
			continue
		}
		var frequency float64
		for f, harmonic := range w.harmonics {
			frequency += 2 * math.Pi * float64(harmonic) / t.cycles[f].period
		}
		cos, sin := h[w.channel], h[w.channel+1]
		slopes[w.channel] -= frequency * sin
		slopes[w.channel+1] += frequency * cos
	}
}
