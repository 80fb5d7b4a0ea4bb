package statespace

import (
	"math"

	"example.com/covary/internal/numeric/points"
)

// step is the model at one time, with the transition from the time before:
// the state becomes A·state plus noise of covariance Q.
type step struct {
	a, q  []float64 // each term's transition, and the covariance that a channel of variance 1 gains
	h     []float64 // the observation vector: the function is h·state
	prior float64   // the function's variance
	// inflation is, for each term, the factor by which deferred decay has raised its covariance.
	inflation []float64
}

func (m *model) newStep() step {
	numbers := make([]float64, 2*m.matrices+m.states+len(m.terms))
	take := func(n int) (taken []float64) {
		taken, numbers = numbers[:n:n], numbers[n:]
		return taken
	}
	return step{a: take(m.matrices), q: take(m.matrices), h: take(m.states), inflation: take(len(m.terms))}
}

// moves reports whether the transition changes the states of t at all.
func (s *step) moves(t *term) bool {
	return len(t.materns) > 0 && (t.order > 1 || s.a[t.matrixAt] != 1)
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
	basis
	gaps     []gaps  // for each Matérn factor
	deferred float64 // the decay that has not been applied to the states
}

func (m *model) newDiscretization() *discretization {
	d := &discretization{model: m, perTerm: make([]termSteps, len(m.terms)), scratch: make([]float64, m.matrices)}
	for i := range m.terms {
		d.perTerm[i].gaps = make([]gaps, len(m.terms[i].materns))
	}
	return d
}

// discretize sets the points, which are in order of time and not empty.
func (d *discretization) discretize(from float64, x points.Set) {
	d.from, d.times = from, x.Column(d.timeColumn)
	for i := range d.terms {
		d.perTerm[i].prepare(&d.terms[i], x, d.timeColumn, from, d.times)
		d.perTerm[i].deferred = 1
	}
}

// before returns the time from which step i starts.
func (d *discretization) before(i int) float64 {
	if i == 0 {
		return d.from
	}
	return d.times[i-1]
}

// fill stores step i in s. It must be called for each step in turn, since only
// after the last are the states sure to have all their decay.
func (d *discretization) fill(s *step, i int) {
	s.prior = 0
	for k := range d.terms {
		t, steps := &d.terms[k], &d.perTerm[k]
		a, q, spread := s.a[t.matrixAt:], s.q[t.matrixAt:], 1.0
		switch {
		case len(t.materns) > 0:
			steps.transition(t, a, q, d.scratch, i)
		case t.walks:
			q[0], spread = d.times[i]-max(d.before(i), 0), d.times[i]
		case d.before(i) == start:
			q[0] = 1
		default:
			q[0] = 0
		}
		if t.order == 1 && len(t.materns) > 0 {
			steps.deferDecay(a, q, i == len(d.times)-1)
		}
		s.inflation[k] = 1 / (steps.deferred * steps.deferred)
		var variance float64
		h := s.h[t.first:][:t.channels]
		for b := range h {
			value := steps.values.At(b, i)
			h[b] = steps.deferred * value
			variance += t.variances[b] * value * value
		}
		s.prior += spread * variance
	}
}

// deferDecay changes the units of a term whose transition is a plain number, so
// that the number becomes 1 and the filter is spared a pass over the covariance.
// The states are kept divided by their decay so far, which h and Q make up for.
// The decay is applied at the last step, and before the units get out of hand.
func (steps *termSteps) deferDecay(a, q []float64, last bool) {
	const leastDecay = 0x1p-20
	decay := steps.deferred * a[0]
	if last || decay < leastDecay {
		a[0], steps.deferred = decay, 1
		return
	}
	a[0], steps.deferred = 1, decay
	q[0] /= decay * decay
}

// transition stores A and Q of a product of Matérns. With Π for stationary
// covariances, a further factor makes Q⊗(Π′ − Q′) + Π⊗Q′.
func (steps *termSteps) transition(t *term, a, q, scratch []float64, i int) {
	n := t.materns[0].order
	steps.gaps[0].matrices(a, q, n, i)
	for f := 1; f < len(t.materns); f++ {
		k := t.materns[f].order
		var nextA, nextQ, kept [maxOrder * maxOrder]float64
		steps.gaps[f].matrices(nextA[:], nextQ[:], k, i)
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
