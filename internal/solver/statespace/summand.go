package statespace

import (
	"context"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// isOfSummandAtRows reports whether q asks only for the mean of one summand at the
// problem's own rows, as a decomposition does, and whether summandAtRows can answer.
func (s *solution) isOfSummandAtRows(q solver.Query) bool {
	if q.Detail != solver.Means || q.Summand == solver.Whole || q.X.Len != len(s.times) {
		return false
	}
	for d := range q.X.Dim {
		if !slices.Equal(q.X.Column(d), s.x.Column(d)) {
			return false
		}
	}
	return s.sorted.Len == 0 && !slices.ContainsFunc(s.terms, func(t term) bool { return t.walks }) && WellConditioned(s.problem)
}

// summandAtRows multiplies A⁻¹Y by a summand's covariance. That takes one sweep
// in each direction over the term's own states, and none over their covariance.
func (s *solution) summandAtRows(ctx context.Context, summand int) (linalg.Matrix, error) {
	solved, err := s.Solved(ctx)
	if err != nil {
		return linalg.Matrix{}, err
	}
	means := linalg.New(len(s.times), solved.Rows)
	for _, t := range s.terms {
		if t.summand == summand {
			s.sweep(&t, solved, means, false)
			s.sweep(&t, solved, means, true)
		}
	}
	return means, ctx.Err()
}

// sweep adds to each row of means the term's covariance with that row and the earlier
// ones, or else with the later ones, times their entries of solved. A stationary
// process looks the same in both directions, so both use the same transitions.
func (s *solution) sweep(t *term, solved, means linalg.Matrix, backwards bool) {
	order, n := t.order, len(s.times)
	steps := termSteps{gaps: make([]gaps, len(t.materns))}
	a, q, scratch := make([]float64, order*order), make([]float64, order*order), make([]float64, order*order)
	states, moved := linalg.New(solved.Rows, t.size()), make([]float64, t.size())
	h, weighted := make([]float64, t.channels), make([]float64, t.channels)
	entry := []float64{1} // the covariance of each state with the first
	indices, times, before := make([]int, 0, segmentRows), make([]float64, segmentRows), start
	for done := 0; done < n; done += len(indices) {
		indices = indices[:min(segmentRows, n-done)]
		for i := range indices {
			indices[i], times[i] = done+i, s.times[done+i]
			if backwards {
				indices[i], times[i] = n-1-done-i, -s.times[n-1-done-i]
			}
		}
		steps.prepare(t, s.x.Pick(indices), s.model.timeColumn, before, times[:len(indices)])
		before = times[len(indices)-1]
		for i, row := range indices {
			a[0] = 1
			if len(t.materns) > 0 {
				steps.transition(t, a, q, scratch, i)
			}
			if len(t.materns) > 0 && done+i == 0 { // the first step brings in the whole prior
				entry = slices.Clone(q[:order])
			}
			for b := range h {
				h[b] = steps.values.At(b, i)
				weighted[b] = h[b] * t.variances[b]
			}
			for c := range solved.Rows {
				state := states.Row(c)
				for r := range order {
					vecmath.CombineRows(moved[r*t.channels:][:t.channels], state, t.channels, a[r*order:][:order])
				}
				copy(state, moved)
				for r, covariance := range entry {
					axpy(state[r*t.channels:][:t.channels], h, covariance*solved.At(c, row))
				}
				if backwards { // the row itself has been counted
					state = moved
				}
				means.Row(row)[c] += dot(weighted, state)
			}
		}
	}
}

// prepare evaluates the term's functions at x, and its transitions between the given times.
func (steps *termSteps) prepare(t *term, x points.Set, timeColumn int, from float64, times []float64) {
	for f, factor := range t.materns {
		steps.gaps[f].discretize(factor, from, times)
	}
	steps.evaluate(t, x, x.Column(timeColumn))
}
