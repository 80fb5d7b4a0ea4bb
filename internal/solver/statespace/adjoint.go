package statespace

import "example.com/covary/internal/numeric/vecmath"

// These methods are the gradient of the general filter. See generator for the idea.

// record stores, for each generator G, what the derivative along Gᵀ·h will need
// of the predicted moments: P·Gᵀ·h, and then m·Gᵀ·h for each column.
func (k *kalman) record(x moments, f *frame) {
	n, columns := k.states, k.errors.Rows
	f.along = sized(f.along, len(k.generators)*(n+columns))
	for j := range k.generators {
		g, along := &k.generators[j], f.along[j*(n+columns):]
		t := &k.terms[g.term]
		width := t.size()
		if g.kind != drift {
			width = t.channels
		}
		direction := k.work[t.first:][:width]
		clear(direction)
		for _, e := range g.entries[:g.observed] {
			k.work[e.column] += e.value * f.h[e.row]
		}
		vecmath.CombineRows(along[:n], x[t.first*n:], n, direction)
		for c := range columns {
			along[n+c] = dot(direction, x[(n+c)*n+t.first:])
		}
	}
}

// startShifts sets each generator's shift after the segment's last row, which is
// tr(G·(Σ m·rᵀ + P·B)). Starting afresh in each segment keeps rounding from adding up.
func (k *kalman) startShifts(x, adjoint moments) {
	n := k.states
	k.shifts = sized(k.shifts, len(k.generators))
	for j, g := range k.generators {
		k.shifts[j] = 0
		for _, e := range g.entries {
			k.shifts[j] -= e.value * dot(adjoint[e.row*n:][:n], x[e.column*n:])
		}
	}
	for at := n * n; at < len(x); at += n {
		smoothed, score := k.work, adjoint[at:][:n]
		vecmath.CombineRows(smoothed, x, n, score)
		axpy(smoothed, x[at:], 1)
		for j, g := range k.generators {
			for _, e := range g.entries {
				k.shifts[j] += e.value * score[e.row] * smoothed[e.column]
			}
		}
	}
}

// differentiate adds the share of row i, which has just been added to the adjoint,
// and of the gap before it.
func (k *kalman) differentiate(adjoint moments, i int, sums *sensitivities) {
	n, columns, f := k.states, k.errors.Rows, &k.tape[i]
	// After this, the derivative by h is P·correction + Σ solved·m.
	axpy(k.correction, f.h, -k.precisions[i]/2)
	for c := range columns {
		axpy(k.correction, adjoint[(n+c)*n:], k.errors.At(c, i))
	}
	for term := range k.terms {
		k.byProcessNoise(&k.terms[term], f, adjoint, sums)
	}
	for j := range k.generators {
		g, along := &k.generators[j], f.along[j*(n+columns):]
		byDirection := dot(k.correction, along)
		for c := range columns {
			byDirection += k.errors.At(c, i) * along[n+c]
		}
		switch g.kind {
		case drift:
			k.shifts[j] = k.byLength(g, i, k.shifts[j]+byDirection, sums.grad)
		case rotation:
			k.shifts[j] = k.byPeriod(g, i, k.shifts[j]+byDirection, sums.grad)
		case scaling:
			k.perTerm[g.term].addByEnvelopes(sums.grad, &k.terms[g.term], i, byDirection)
		}
	}
}

// byProcessNoise adds the derivative by each channel's variance, which scales
// the term's Q. It leaves in k.byQ the derivative by Q itself: the term's block
// of B/2, summed over the channels with their variances.
func (k *kalman) byProcessNoise(t *term, f *frame, adjoint moments, sums *sensitivities) {
	n, q, byQ := k.states, f.q[t.matrixAt:], k.byQ[t.matrixAt:]
	if len(t.materns) == 0 && q[0] == 0 {
		return
	}
	b := k.work[:t.channels]
	for r := range t.order {
		for c := range r + 1 {
			u, v := t.state(r, 0), t.state(c, 0)
			for channel := range b {
				b[channel] = -adjoint[u*n+v+channel*(n+1)]
			}
			for at := n * n; at < len(adjoint); at += n {
				mulAdd(b, adjoint[at+u:], adjoint[at+v:])
			}
			half := dot(b, t.variances) / 2
			byQ[r*t.order+c], byQ[c*t.order+r] = half, half
			weight := q[r*t.order+c] // the entry and its mirror image, each with half of B
			if r == c {
				weight /= 2
			}
			axpy(sums.byVariance[t.first:][:t.channels], b, weight)
		}
	}
}

// byLength adds the share of gap i, given the shift at its end, and returns the
// shift at its start. A longer gap moves the predicted moments along m′ = G·m and
// P′ = G·P + P·Gᵀ + diffusion.
func (k *kalman) byLength(g *generator, i int, shift float64, grad []float64) float64 {
	t, f := &k.terms[g.term], &k.tape[i]
	factor, order := &t.materns[g.factor], t.order
	q, byQ := f.q[t.matrixAt:][:order*order], k.byQ[t.matrixAt:][:order*order]
	z := k.perTerm[g.term].gaps[g.factor].z[i]
	if z == forgotten {
		return 0
	}
	grad[factor.param] -= z * (shift + f.inflation[g.term]*dot(byQ, g.diffusion)) / factor.length
	// The noise that came in during the gap is not changed with the states before it.
	shift += 2 * dot(byQ, q)
	for u, next := range g.follows {
		if next >= 0 {
			shift -= 2 * dot(byQ[u*order:][:order], q[next*order:])
		}
	}
	return shift
}

// byPeriod is byLength for a cycle. A higher frequency turns all the rows after
// a gap, in proportion to that gap, and leaves the process noise as it is.
func (k *kalman) byPeriod(g *generator, i int, shift float64, grad []float64) float64 {
	remembered := k.before(i) != start
	for f := range k.perTerm[g.term].gaps {
		remembered = remembered && k.perTerm[g.term].gaps[f].z[i] < forgotten
	}
	if !remembered {
		return 0
	}
	k.terms[g.term].cycles[g.factor].addByFrequency(grad, (k.times[i]-k.before(i))*shift)
	return shift
}
