package statespace

import (
	"math"
	"math/cmplx"

	"example.com/covary/internal/numeric/vecmath"
)

// step is the model at one time, with the transition from the time before:
// the state becomes A·state plus noise of covariance Q.
type step struct {
	a, q  []float64 // each term's transition, and the covariance that a channel of variance 1 gains
	h     []float64 // the observation vector: the function is h·state
	prior float64   // the function's variance
}

func (m *model) newStep() step {
	numbers := make([]float64, 2*m.matrices+m.states)
	return step{a: numbers[:m.matrices], q: numbers[m.matrices : 2*m.matrices], h: numbers[2*m.matrices:]}
}

// start is the time before all others. There the state is zero, and the first
// step brings in the whole prior.
var start = math.Inf(-1)

// discretization gives the steps along a list of times. It takes the exponentials and
// sines for the whole list at once.
type discretization struct {
	*model
	from    float64
	times   []float64
	perTerm []termSteps // one for each term
	scratch []float64
}

type termSteps struct {
	gaps     []gaps         // for each Matérn factor
	sin, cos [][]float64    // for each cycle and time
	powers   [][]complex128 // for each cycle and harmonic, at one time
}

func (m *model) newDiscretization() *discretization {
	c := &discretization{model: m, perTerm: make([]termSteps, len(m.terms)), scratch: make([]float64, m.matrices)}
	for i := range m.terms {
		t, l := &m.terms[i], &c.perTerm[i]
		l.gaps, l.sin, l.cos = make([]gaps, len(t.materns)), make([][]float64, len(t.cycles)), make([][]float64, len(t.cycles))
		for _, cycle := range t.cycles {
			l.powers = append(l.powers, make([]complex128, cycle.top+1))
		}
	}
	return c
}

// discretize sets the times, which ascend and are not empty.
func (c *discretization) discretize(from float64, times []float64) {
	c.from, c.times = from, times
	for i := range c.terms {
		t, l := &c.terms[i], &c.perTerm[i]
		for f, factor := range t.materns {
			l.gaps[f].discretize(factor, from, times)
		}
		for f, cycle := range t.cycles {
			l.sin[f], l.cos[f] = sized(l.sin[f], len(times)), sized(l.cos[f], len(times))
			vecmath.SinCosPi(l.sin[f], l.cos[f], times, cycle.period/2)
		}
	}
}

// before returns the time from which step i starts.
func (c *discretization) before(i int) float64 {
	if i == 0 {
		return c.from
	}
	return c.times[i-1]
}

// fill stores step i in s.
func (c *discretization) fill(s *step, i int) {
	s.prior = 0
	for k := range c.terms {
		t, l := &c.terms[k], &c.perTerm[k]
		a, q, spread := s.a[t.matrixAt:], s.q[t.matrixAt:], 1.0
		switch {
		case len(t.materns) > 0:
			l.transition(t, a, q, c.scratch, i)
		case t.walks:
			q[0], spread = c.times[i]-max(c.before(i), 0), c.times[i]
		case c.before(i) == start:
			q[0] = 1
		default:
			q[0] = 0
		}
		h := s.h[t.first:][:t.channels]
		l.observationVector(t, h, c.times[i], i)
		for b, entry := range h {
			s.prior += spread * t.variances[b] * entry * entry
		}
	}
}

// transition stores A and Q of a product of Matérns. With Π for stationary
// covariances, a further factor makes Q⊗(Π′ − Q′) + Π⊗Q′.
func (l *termSteps) transition(t *term, a, q, scratch []float64, i int) {
	n := t.materns[0].order
	l.gaps[0].matrices(a, q, n, i)
	for f := 1; f < len(t.materns); f++ {
		k := t.materns[f].order
		var nextA, nextQ, kept [maxOrder * maxOrder]float64
		l.gaps[f].matrices(nextA[:], nextQ[:], k, i)
		for j, v := range stationary[k] {
			kept[j] = v - nextQ[j]
		}
		copy(scratch, t.prefixes[f])
		kroneckerInPlace(a, n, nextA[:], k)
		kroneckerInPlace(q, n, kept[:], k)
		kroneckerInPlace(scratch, n, nextQ[:], k)
		n *= k
		axpy(q[:n*n], scratch[:n*n], 1)
	}
}

// observationVector stores the value of each channel's known function at time i.
func (l *termSteps) observationVector(t *term, h []float64, time float64, i int) {
	amplitude := 1.0
	for _, center := range t.centers {
		amplitude *= time - center
	}
	for f, powers := range l.powers {
		powers[0] = 1
		for j := 1; j < len(powers); j++ {
			if j == 1 {
				powers[j] = complex(l.cos[f][i], l.sin[f][i])
			} else {
				powers[j] = powers[j/2] * powers[j-j/2]
			}
		}
	}
	for k := range t.waves {
		w, phasor := &t.waves[k], complex(amplitude, 0)
		for f, harmonic := range w.harmonics {
			if harmonic < 0 {
				phasor *= cmplx.Conj(l.powers[f][-harmonic])
			} else {
				phasor *= l.powers[f][harmonic]
			}
		}
		h[w.channel] = real(phasor)
		if !w.steady() {
			h[w.channel+1] = imag(phasor)
		}
	}
}
