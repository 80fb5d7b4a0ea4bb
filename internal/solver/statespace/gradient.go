package statespace

import (
	"context"
	"math"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// sensitivities are derivatives of the objective by the quantities of the
// state-space form. Their cost does not depend on the number of parameters.
//
// After updateAdjoint, the derivative by a row's predicted means is r, and that by its
// predicted covariance is B/2, where B = Σ r·rᵀ − N over the columns.
type sensitivities struct {
	noise float64
	byRow [segmentRows]float64 // by the noise of each row of the segment
	terms []termSensitivities
}

type termSensitivities struct {
	variances []float64 // by each channel's variance
	rates     []float64 // by the logarithm of each Matérn factor's rate
	// frequencies is by each wave's angular frequency, and phases by a shift
	// of its phase in all the rows passed so far.
	frequencies, phases []float64
	// diffusions[f] is the covariance that the states gain in a unit of factor f's z.
	diffusions [][]float64
}

func (m *model) newSensitivities() *sensitivities {
	sums := &sensitivities{terms: make([]termSensitivities, len(m.terms))}
	for i := range m.terms {
		t := &m.terms[i]
		sums.terms[i] = termSensitivities{
			variances: make([]float64, t.channels), rates: make([]float64, len(t.materns)),
			frequencies: make([]float64, len(t.waves)), phases: make([]float64, len(t.waves)),
		}
		for f := range t.materns {
			sums.terms[i].diffusions = append(sums.terms[i].diffusions, t.diffusion(f))
		}
	}
	return sums
}

func (t *term) diffusion(driven int) []float64 {
	product, order := []float64{1}, 1
	for f, factor := range t.materns {
		next := stationary[factor.order]
		if f == driven {
			next = make([]float64, len(next))
			next[len(next)-1] = factor.diffusion()
		}
		product, order = kronecker(product, order, next, factor.order), order*factor.order
	}
	return product
}

// chainRule applies the chain rule, stores the result in grad, and empties the sums.
func (m *model) chainRule(grad []float64, sums *sensitivities) {
	clear(grad)
	grad[m.params], sums.noise = sums.noise, 0
	for i := range m.terms {
		t, by := &m.terms[i], &sums.terms[i]
		for f, factor := range t.materns {
			grad[factor.param] -= by.rates[f] / factor.length
		}
		for k, w := range t.waves {
			byVariance := by.variances[w.channel]
			if !w.steady() {
				byVariance += by.variances[w.channel+1]
			}
			for _, s := range w.slopes {
				grad[s.param] += byVariance * s.value
			}
			for f, cycle := range t.cycles {
				grad[cycle.param] -= by.frequencies[k] * 2 * math.Pi * float64(w.harmonics[f]) / cycle.period / cycle.period
			}
		}
		clear(by.variances)
		clear(by.rates)
		clear(by.frequencies)
	}
}

// Gradient runs the backward pass on the mixed columns.
func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	n, last := s.states, segments(len(s.times))-1
	shares := linalg.New(last+1, s.params+1)
	_, err := runPass(ctx, shares.Rows, s.newMoments(mix.Rows), s.forgets(), func() segmentStep {
		recursions, sums, x, g := s.newRecursions(), s.newSensitivities(), s.newMoments(mix.Rows), new(segment)
		mixed := points.New(min(len(s.times), segmentRows), mix.Rows)
		return func(fromEnd int, adjoint moments) error {
			g.load(&s.series, (last-fromEnd)*segmentRows, s.problem.Noise)
			covariance, means := s.split(s.checkpoint(g.first))
			clear(x[copy(x, covariance):])
			clear(mixed.Data)
			y := mixed.Slice(0, g.y.Len)
			for r := range mix.Rows {
				for c, weight := range mix.Row(r) {
					axpy(y.Column(r), g.y.Column(c), weight)
					axpy(x[(n+r)*n:][:n], means[c*n:][:n], weight)
				}
			}
			g.y = y
			recursions.differentiate(x, adjoint, g, sums)
			s.chainRule(shares.Row(fromEnd), sums)
			if byRow != nil {
				for i := range g.times {
					byRow[s.original(g.first+i)] = sums.byRow[i]
				}
			}
			return nil
		}
	})
	grad := make([]float64, shares.Cols)
	for i := range shares.Rows {
		axpy(grad, shares.Row(i), 1)
	}
	return grad, err
}

func (k *kalman) differentiate(x, adjoint moments, g *segment, sums *sensitivities) {
	k.replay(x, g, everything)
	for i := len(g.times) - 1; i >= 0; i-- {
		diagonal := k.updateAdjoint(adjoint, i)
		sums.byRow[i] = (dot(k.solved, k.solved) - diagonal) / 2
		sums.noise += sums.byRow[i]
		// The derivative by h is Σ solved·m + P·correction, from here on.
		axpy(k.correction, k.tape[i].h, -diagonal/2)
		for c, v := range k.solved {
			axpy(k.correction, adjoint[(k.states+c)*k.states:][:k.states], v)
		}
		for j := range k.terms {
			k.byProcessNoise(j, i, adjoint, &sums.terms[j])
			k.byRates(j, i, adjoint, &sums.terms[j])
			k.byFrequencies(j, i, &sums.terms[j])
		}
		k.propagate(adjoint, &k.tape[i].step, backward)
	}
}

// byProcessNoise adds what acts through the covariance that the term gains before row i.
func (k *kalman) byProcessNoise(term, i int, adjoint moments, by *termSensitivities) {
	n, t := k.states, &k.terms[term]
	gained := k.tape[i].q[t.matrixAt:]
	if len(t.materns) == 0 && gained[0] == 0 {
		return
	}
	for r := range t.order {
		for c := range r + 1 {
			var weighted float64
			for b, variance := range t.variances {
				u, v := t.first+r*t.channels+b, t.first+c*t.channels+b
				entry := -adjoint[u*n+v]
				for at := n * n; at < len(adjoint); at += n {
					entry += adjoint[at+u] * adjoint[at+v]
				}
				if r == c {
					entry /= 2
				}
				by.variances[b] += entry * gained[r*t.order+c]
				weighted += entry * variance
			}
			for f, diffusion := range by.diffusions {
				by.rates[f] += k.perTerm[term].gaps[f].byLogRate(i) * weighted * diffusion[r*t.order+c]
			}
		}
	}
}

// byRates adds what acts through the drift. A longer gap moves the predicted
// moments along m′ = F·m and P′ = F·P + P·Fᵀ + diffusion, where F is a shift of
// one factor's states less the identity.
func (k *kalman) byRates(term, i int, adjoint moments, by *termSensitivities) {
	n, t, predicted := k.states, &k.terms[term], k.tape[i].predicted
	if len(t.materns) == 0 {
		return
	}
	// coupling(u, v) sums, over the channels, entry (u, v) of Σ r·mᵀ + B·P.
	width, smoothed := t.channels*n, k.work[:t.size()]
	add := func(coupling func(u, v int) float64) {
		var leak float64
		for u := range t.order {
			leak += coupling(u, u)
		}
		stride := t.order
		for f, factor := range t.materns {
			stride /= factor.order
			sum := -leak
			for block := 0; block < t.order; block += stride * factor.order {
				for u := block; u < block+stride*(factor.order-1); u++ {
					sum += coupling(u, u+stride)
				}
			}
			by.rates[f] += k.perTerm[term].gaps[f].byLogRate(i) * sum
		}
	}
	add(func(u, v int) float64 {
		return -dot(adjoint[t.first*n+u*width:][:width], predicted[t.first*n+v*width:][:width])
	})
	for at := n * n; at < len(adjoint); at += n {
		vecmath.CombineRows(k.work[:inFours(t.size())], predicted[t.first:], n, adjoint[at:][:n])
		axpy(smoothed, predicted[at+t.first:][:t.size()], 1)
		add(func(u, v int) float64 {
			return dot(adjoint[at+t.first+u*t.channels:][:t.channels], smoothed[v*t.channels:][:t.channels])
		})
	}
}

// byFrequencies adds what acts through the phases. A higher frequency shifts
// all the rows after a gap, in proportion to that gap.
func (k *kalman) byFrequencies(term, i int, by *termSensitivities) {
	n, t, f := k.states, &k.terms[term], &k.tape[i]
	if len(t.cycles) == 0 {
		return
	}
	byH, h := k.work[:t.channels], f.h[t.first:]
	vecmath.CombineRows(k.work[:inFours(t.channels)], f.predicted[t.first:], n, k.correction)
	for c, v := range k.solved {
		axpy(byH, f.predicted[(n+c)*n+t.first:][:t.channels], v)
	}
	// Across a gap that the term does not remember, a shift changes nothing.
	remembered := k.before(i) != start
	for _, gaps := range k.perTerm[term].gaps {
		remembered = remembered && gaps.z[i] < forgotten
	}
	if !remembered {
		clear(by.phases)
		return
	}
	gap := k.times[i] - k.before(i)
	for j := range t.waves {
		if w := &t.waves[j]; !w.steady() {
			by.phases[j] += byH[w.channel+1]*h[w.channel] - byH[w.channel]*h[w.channel+1]
			by.frequencies[j] += gap * by.phases[j]
		}
	}
}
