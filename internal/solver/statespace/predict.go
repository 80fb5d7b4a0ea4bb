package statespace

import (
	"context"
	"fmt"
	"sort"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

const (
	// queriesPerWindow keeps the cross-covariances in cache.
	queriesPerWindow = 256
	// longestWindow limits how far a window is lengthened for accuracy.
	longestWindow = 16 * segmentRows
)

// request is a query with its points in order of time.
type request struct {
	*solution
	solver.Query
	out     solver.Prediction
	order   []int // the caller's index of each
	sorted  points.Set
	queries []float64     // their times
	slope   *solver.Slope // asked for instead of the function, unless nil
}

func (s *solution) newRequest(q solver.Query) *request {
	m := q.X.Len
	r := &request{solution: s, Query: q, order: timeOrder(q.X.Column(s.model.timeColumn))}
	r.sorted = q.X.Pick(r.order)
	r.queries = r.sorted.Column(s.model.timeColumn)
	r.out.Means = linalg.New(m, s.y.Dim)
	if q.Detail >= solver.Variances {
		r.out.Variances = make([]float64, m)
	}
	return r
}

func (s *solution) Predict(ctx context.Context, q solver.Query) (solver.Prediction, error) {
	if s.isOfSummandAtRows(q) {
		means, err := s.summandAtRows(ctx, q.Summand)
		return solver.Prediction{Means: means}, err
	}
	r := s.newRequest(q)
	answer := r.marginals
	if q.Detail == solver.Covariance {
		answer = r.joint
	}
	err := answer(ctx)
	return r.out, err
}

// entry returns the last checkpoint before query i.
func (r *request) entry(i int) int {
	rows := len(r.times)
	if r.queries[i] >= r.times[rows-1] {
		return rows
	}
	return sort.Search(rows, func(row int) bool { return r.times[row] > r.queries[i] }) / segmentRows * segmentRows
}

// reached returns how many queries come before a checkpoint. The last has all.
func (r *request) reached(checkpoint int) int {
	if checkpoint >= len(r.times) {
		return len(r.queries)
	}
	return sort.SearchFloat64s(r.queries, r.times[checkpoint-1])
}

// answer stores the means and variances of the queries from first on, up to
// limit, that one window holds. It returns the smoother and its last checkpoint.
func (r *request) answer(ctx context.Context, first, limit int) (w *fixedPoint, to int, err error) {
	from := r.entry(first)
	for length, accurate := segmentRows, false; !accurate && length <= longestWindow; length *= 2 {
		to = min(from+length, len(r.times))
		queries := r.sorted.Slice(first, min(limit, r.reached(to)))
		w, err = r.smoothAt(ctx, from, to, queries, r.Detail == solver.Covariance)
		if err != nil {
			return nil, 0, err
		}
		if to == len(r.times) {
			break
		}
		adjoint, err := r.adjointAt(ctx, to)
		if err == nil {
			accurate, err = w.addLaterRows(ctx, adjoint)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	for j, index := range r.order[first:][:w.reached] {
		for c := range w.means.Rows {
			r.out.Means.Set(index, c, w.means.At(c, w.lead+j))
		}
		if r.out.Variances != nil {
			r.out.Variances[index] = w.variance(j)
		}
	}
	return w, to, nil
}

func (r *request) marginals(ctx context.Context) error {
	cuts := []int{0}
	for first := 0; first < len(r.queries); {
		first = min(first+queriesPerWindow, r.reached(r.entry(first)+segmentRows))
		cuts = append(cuts, first)
	}
	return parallel.For(ctx, len(cuts)-1, func(ctx context.Context, task int) error {
		_, _, err := r.answer(ctx, cuts[task], cuts[task+1])
		return err
	})
}

// joint goes from the first query to the last, window by window. The queries of
// finished windows are not carried row by row: each later window maps them all at once.
func (r *request) joint(ctx context.Context) error {
	m, n := len(r.queries), r.states
	if err := r.problem.Memory.Allow(2*float64(m)*float64(m+n), fmt.Sprintf("the joint covariance of %d points", m),
		"ask for fewer points"); err != nil {
		return err
	}
	r.out.Covariance = linalg.New(m, m)
	var earlier linalg.Matrix // a row for each finished query: its covariance with the state
	for at := r.entry(0); earlier.Rows < m; {
		w, end, err := r.nextWindow(ctx, at, earlier)
		if err != nil {
			return err
		}
		at = end
		earlier, err = w.carryForward(ctx, earlier)
		if err != nil {
			return err
		}
	}
	return nil
}

// nextWindow smooths the window that starts at a checkpoint, and returns its end.
// If the next query is in a later segment, the window is the rows up to that one.
func (r *request) nextWindow(ctx context.Context, at int, earlier linalg.Matrix) (w *fixedPoint, end int, err error) {
	end = r.entry(earlier.Rows)
	if end > at {
		w, err = r.smoothAt(ctx, at, end, r.sorted.Slice(0, 0), true)
		return w, end, err
	}
	w, end, err = r.answer(ctx, earlier.Rows, len(r.queries))
	if err != nil {
		return nil, 0, err
	}
	return w, end, r.storePairs(ctx, w, earlier)
}

// storePairs stores the covariances of a window's queries with each other and with all earlier ones.
func (r *request) storePairs(ctx context.Context, w *fixedPoint, earlier linalg.Matrix) error {
	done := earlier.Rows
	across := linalg.New(w.reached, done)
	if done > 0 {
		if err := linalg.MulAdd(ctx, across, 1, w.pairs.View(w.lead, 0, w.reached, w.lead), linalg.Plain, earlier, linalg.Transposed); err != nil {
			return err
		}
	}
	for j, a := range r.order[done:][:w.reached] {
		store := func(values []float64, others []int) {
			for i, v := range values {
				r.out.Covariance.Set(max(a, others[i]), min(a, others[i]), v)
			}
		}
		store(across.Row(j), r.order)
		store(w.pairs.Row(w.lead + j)[w.lead:][:j+1], r.order[done:])
	}
	return nil
}

// carryForward returns the covariances of the earlier queries, and then of the
// window's own, with the state at its end.
func (w *fixedPoint) carryForward(ctx context.Context, earlier linalg.Matrix) (linalg.Matrix, error) {
	n, done := w.states, earlier.Rows
	all := linalg.New(done+w.reached, n)
	for j := range w.reached {
		for i := range n {
			all.Set(done+j, i, w.cross.At(i, w.lead+j))
		}
	}
	if done == 0 {
		return all, nil
	}
	return all, linalg.MulAdd(ctx, all.View(0, 0, done, n), 1, earlier, linalg.Plain, w.cross.View(0, 0, n, n), linalg.Transposed)
}
