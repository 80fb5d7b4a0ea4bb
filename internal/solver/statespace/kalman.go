package statespace

import (
	"math"

	"example.com/covary/internal/numeric/vecmath"
)

// kalman holds the recursions for any model.
type kalman struct {
	*discretization
	innovations
	tape             []frame
	work, correction []float64 // S numbers each

	// These serve the gradient.
	generators []generator
	shifts     []float64 // for each generator
	byQ        []float64 // laid out as step.q
}

// frame is what the backward pass needs to know of a row.
type frame struct {
	step
	gain  []float64 // P·h over the innovation's variance
	along []float64 // see kalman.record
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
	if keep == everything && k.byQ == nil {
		k.generators, k.byQ = k.model.generators(), make([]float64, k.matrices)
	}
	k.discretize(g.before, g.x)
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
			k.record(x, f)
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
