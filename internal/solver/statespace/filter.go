package statespace

import (
	"math"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
)

// innovations are the errors of predicting each row of a segment from the rows before it.
type innovations struct {
	precisions []float64
	errors     linalg.Matrix // a row for each column of Y
	weighted   []float64
}

func (v *innovations) resize(rows, columns int) {
	v.precisions, v.weighted = sized(v.precisions, rows), sized(v.weighted, rows)
	v.errors = linalg.Wrap(columns, rows, sized(v.errors.Data, columns*rows))
}

// summarise stores the segment's share of YᵀA⁻¹Y, and returns its share of ln det A.
func (v *innovations) summarise(quadratic linalg.Matrix) (logDet float64) {
	for a := range v.errors.Rows {
		vecmath.Mul(v.weighted, v.errors.Row(a), v.precisions)
		for b := range a + 1 {
			sum := vecmath.Dot(v.weighted, v.errors.Row(b))
			quadratic.Set(a, b, sum)
			quadratic.Set(b, a, sum)
		}
	}
	// One logarithm serves the segment: the exponents add, and the mantissas,
	// each below 2, multiply without overflow.
	const mantissaBits, bias = 52, 1023
	product, exponent := 1.0, 0
	for _, precision := range v.precisions {
		bits := math.Float64bits(precision)
		exponent += int(bits>>mantissaBits) - bias
		product *= math.Float64frombits(bits&(1<<mantissaBits-1) | bias<<mantissaBits)
	}
	fraction, more := math.Frexp(product)
	return -math.Log(fraction) - float64(exponent+more)*math.Ln2
}

// highestPrecision returns the limit on an innovation's precision. A smaller
// variance than that could be rounding error in the state's covariance alone.
func highestPrecision(prior float64, states int) float64 {
	return 1 / (0x1p-50*float64(states)*prior + 0x1p-1000)
}

func resolvable(precision, highest float64) bool { return precision > 0x1p-1000 && precision < highest }

// recursions are the passes over a segment that an optimiser repeats.
type recursions interface {
	// filter moves x through the segment. It returns the innovations, and the
	// index of the first that is not resolvable, or -1.
	filter(x moments, g *segment) (v *innovations, failed int)
	// differentiate moves x forward through the segment, and the adjoint backward,
	// and adds the segment's share to sums.
	differentiate(x, adjoint moments, g *segment, sums *sensitivities)
}

func (m *model) newRecursions() recursions {
	if !m.isOneMatern() {
		return m.newKalman()
	}
	switch t := &m.terms[0]; t.order {
	case 1:
		return &unrolled[[1]float64]{matern: t.materns[0], variance: t.variances[0]}
	case 2:
		return &unrolled[[2]float64]{matern: t.materns[0], variance: t.variances[0]}
	default:
		return &unrolled[[3]float64]{matern: t.materns[0], variance: t.variances[0]}
	}
}

// kalman holds the recursions for any model.
type kalman struct {
	*discretization
	innovations
	tape             []frame
	work, correction []float64 // S numbers each
	solved           []float64 // a row's entries of A⁻¹Y
}

// frame is what the backward pass needs to know of a row.
type frame struct {
	step
	gain      []float64 // P·h over the innovation's variance
	predicted moments   // kept only for the gradient
}

func (m *model) newKalman() *kalman {
	return &kalman{discretization: m.newDiscretization(), work: make([]float64, m.states), correction: make([]float64, m.states)}
}

func (k *kalman) frame(i int) *frame {
	for len(k.tape) <= i {
		k.tape = append(k.tape, frame{step: k.newStep(), gain: make([]float64, k.states)})
	}
	return &k.tape[i]
}

// recording says how much of a segment goes on the tape.
type recording int

const (
	nothing recording = iota
	gains
	everything
)

func (k *kalman) filter(x moments, g *segment) (*innovations, int) {
	return &k.innovations, k.replay(x, g, nothing)
}

// replay is filter, with a tape.
func (k *kalman) replay(x moments, g *segment, keep recording) (failed int) {
	k.discretize(g.before, g.times)
	k.resize(len(g.times), g.y.Dim)
	failed = -1
	for i := range g.times {
		f := k.frame(0) // each row overwrites the last, unless they are kept
		if keep != nothing {
			f = k.frame(i)
		}
		k.fill(&f.step, i)
		k.predict(x, &f.step)
		if keep == everything {
			f.predicted = append(f.predicted[:0], x...)
		}
		k.update(x, f, g, i)
		if failed < 0 && !resolvable(k.precisions[i], highestPrecision(f.prior, k.states)) {
			failed = i
		}
	}
	return failed
}

// predict is the filter's time update: m becomes A·m, and P becomes A·P·Aᵀ + Q.
func (m *model) predict(x moments, s *step) {
	m.propagate(x, s, forward)
	for k := range m.terms {
		t := &m.terms[k]
		for i := range t.order {
			for j, q := range s.q[t.matrixAt+i*t.order:][:t.order] {
				if q == 0 {
					continue
				}
				at := (t.first+i*t.channels)*m.states + t.first + j*t.channels
				for b, variance := range t.variances {
					x[at+b*(m.states+1)] += variance * q
				}
			}
		}
	}
}

// update is the filter's measurement update: it conditions x on row i of g.
func (k *kalman) update(x moments, f *frame, g *segment, i int) {
	n := k.states
	covariance, means := k.split(x)
	vecmath.CombineRows(f.gain, covariance, n, f.h)
	precision := 1 / (dot(f.h, f.gain) + g.noise[i])
	vecmath.Scale(k.work, f.gain, math.Sqrt(precision))
	vecmath.Scale(f.gain, f.gain, precision)
	vecmath.SubtractOuter(covariance, n, k.work, k.work)
	k.precisions[i] = precision
	for c := range g.y.Dim {
		mean := means[c*n:][:n]
		innovation := g.y.At(i, c) - dot(f.h, mean)
		axpy(mean, f.gain, innovation)
		k.errors.Set(c, i, innovation)
	}
}
