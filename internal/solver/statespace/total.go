package statespace

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Total implements solver.Linear, in O((N + M)·S²) time. It filters from the
// first point to the last row, with the sum so far as one more state.
func (s *solution) Total(ctx context.Context, x points.Set, weights []float64) (solver.Prediction, error) {
	r := s.newRequest(solver.Query{X: x})
	first := r.entry(0)
	sum := runningTotal{kalman: s.newKalman(), now: s.before(first), cross: make([]float64, s.states), means: make([]float64, s.y.Dim)}
	state, next := slices.Clone(s.checkpoint(first)), 0
	addPoints := func(before float64) {
		for ; next < len(r.queries) && r.queries[next] < before; next++ {
			sum.add(state, sum.advance(state, r.sorted.Slice(next, next+1)), weights[r.order[next]])
		}
	}
	var g segment
	for ; first < len(s.times); first += segmentRows {
		if err := ctx.Err(); err != nil {
			return solver.Prediction{}, err
		}
		g.load(&s.series, first, s.problem.Noise)
		sum.resize(len(g.times), s.y.Dim)
		for row, time := range g.times {
			addPoints(time)
			sum.condition(state, sum.advance(state, g.x.Slice(row, row+1)), &g, row)
		}
	}
	addPoints(math.Inf(1))
	return solver.Prediction{Means: linalg.Wrap(1, s.y.Dim, sum.means), Variances: []float64{sum.variance}}, nil
}

// runningTotal is the distribution of a weighted sum of the function's values so far.
type runningTotal struct {
	*kalman
	now      float64
	means    []float64 // for each column of Y
	variance float64
	cross    []float64 // its covariance with the state
}

// advance is the time update to one point, which leaves the sum as it is.
func (r *runningTotal) advance(x moments, to points.Set) *frame {
	f := r.frame(0)
	r.discretize(r.now, to)
	r.now = r.times[0]
	r.fill(&f.step, 0)
	r.predict(x, &f.step)
	r.propagateCross(r.cross, 1, &f.step)
	return f
}

// add adds the function's present value, times weight.
func (r *runningTotal) add(x moments, f *frame, weight float64) {
	n := r.states
	covariance, means := r.split(x)
	vecmath.CombineRows(r.work, covariance, n, f.h)
	r.variance += weight * (2*dot(f.h, r.cross) + weight*dot(f.h, r.work))
	axpy(r.cross, r.work, weight)
	for c := range r.means {
		r.means[c] += weight * dot(f.h, means[c*n:][:n])
	}
}

// condition is the measurement update for one row of g.
func (r *runningTotal) condition(x moments, f *frame, g *segment, row int) {
	r.update(x, f, g, row)
	withRow := dot(f.h, r.cross)
	axpy(r.cross, f.gain, -withRow)
	r.variance -= withRow * withRow * r.precisions[row]
	for c := range r.means {
		r.means[c] += withRow * r.precisions[row] * r.errors.At(c, row)
	}
}
