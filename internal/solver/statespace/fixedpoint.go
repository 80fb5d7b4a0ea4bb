package statespace

import (
	"context"
	"math"
	"slices"
	"sort"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// fixedPoint is a fixed-point smoother. It predicts at some times by replaying a
// window of rows around them. When the filter reaches such a query, the state is
// augmented by the function's value there: one more column of cross, that value's
// covariance with the state. Each later row of the window conditions all columns,
// and the adjoint at the window's end stands for the rows beyond.
type fixedPoint struct {
	*kalman
	summand int
	slope   *solver.Slope
	queries points.Set // in order of time
	reached int        // how many of them have a column
	// For a joint covariance, the first lead columns start as the identity. They
	// become the linear map that the window applies to the columns of earlier windows.
	lead  int
	cross linalg.Matrix // a row for each state, with no gap between the rows

	// These have the columns of cross.
	means     linalg.Matrix // a row for each column of Y
	variances []float64     // given the rows before the query
	explained []float64     // of that, by the rows after it
	pairs     linalg.Matrix // the lower triangle of the covariance, if wanted

	priors []float64 // the prior variance of each query
}

// smoothAt replays the rows [from, to), which begin and end at checkpoints.
func (r *request) smoothAt(ctx context.Context, from, to int, queries points.Set, joint bool) (*fixedPoint, error) {
	s := r.solution
	w := &fixedPoint{kalman: s.newKalman(), summand: r.Summand, slope: r.slope, queries: queries}
	if joint {
		w.lead = s.states
	}
	width := inFours(w.lead + queries.Len)
	w.cross = linalg.Wrap(s.states, width, make([]float64, s.states*width))
	w.means, w.variances, w.explained = linalg.New(s.y.Dim, width), make([]float64, width), make([]float64, width)
	for i := range w.lead {
		w.cross.Set(i, i, 1)
	}
	if joint && queries.Len > 0 {
		w.pairs = linalg.New(width, width)
	}
	x := slices.Clone(s.checkpoint(from))
	var g segment
	for first := from; first < to; first += segmentRows {
		g.load(&s.series, first, s.problem.Noise)
		if err := w.pass(ctx, x, &g, false); err != nil {
			return nil, err
		}
	}
	if w.reached < queries.Len {
		return w, w.pass(ctx, x, &segment{before: s.before(to)}, true)
	}
	return w, nil
}

// pass visits the rows of g and the queries before its last, or else all that are left.
func (w *fixedPoint) pass(ctx context.Context, x moments, g *segment, rest bool) error {
	w.discretize(g.before, w.merge(g, rest))
	w.resize(len(g.times), g.y.Dim)
	kept := 1 // rows of whitened
	if w.pairs.Rows > 0 {
		kept = max(1, len(g.times))
	}
	whitened := linalg.New(kept, w.cross.Cols) // each innovation's covariance with the queries
	f, row := w.frame(0), 0
	for i, time := range w.times {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.fill(&f.step, i)
		w.predict(x, &f.step)
		w.propagateCross(w.cross.Data, w.cross.Cols, &f.step)
		if row == len(g.times) || time < g.times[row] {
			w.augment(x, w.observing(f, i, w.slope))
			continue
		}
		w.update(x, f, g, row)
		w.conditionQueries(whitened.Row(row%kept), f, row)
		row++
	}
	if w.pairs.Rows == 0 || rest {
		return nil
	}
	return linalg.RankUpdate(ctx, w.pairs, -1, whitened, linalg.Transposed)
}

// merge returns the points that pass visits, in order. A query at a row's time comes after the row.
func (w *fixedPoint) merge(g *segment, rest bool) points.Set {
	times, next := w.queries.Column(w.timeColumn), w.reached
	end := len(times)
	if !rest {
		end = sort.SearchFloat64s(times, g.times[len(g.times)-1])
	}
	merged, row := points.New(len(g.times)+end-next, w.queries.Dim), 0
	for i := range merged.Len {
		from, index := g.x, row
		if next < end && (row == len(g.times) || times[next] < g.times[row]) {
			from, index = w.queries, next
			next++
		} else {
			row++
		}
		for d := range merged.Dim {
			merged.Column(d)[i] = from.At(index, d)
		}
	}
	return merged
}

// augment gives the next query its column.
func (w *fixedPoint) augment(x moments, f *frame) {
	n, column := w.states, w.lead+w.reached
	for k := range w.terms {
		if t := &w.terms[k]; w.summand != solver.Whole && t.summand != w.summand {
			clear(f.h[t.first:][:t.channels])
		}
	}
	vecmath.CombineRows(w.work, x, n, f.h)
	for i, v := range w.work {
		w.cross.Set(i, column, v)
	}
	for c := range w.means.Rows {
		w.means.Set(c, column, dot(f.h, x[(n+c)*n:][:n]))
	}
	w.variances[column], w.priors = dot(f.h, w.work), append(w.priors, f.prior)
	if w.pairs.Rows > 0 {
		vecmath.CombineRows(w.pairs.Row(column)[:column+1], w.cross.Data, w.cross.Cols, f.h)
	}
	w.reached++
}

// conditionQueries conditions the queries on a row that has just been observed.
func (w *fixedPoint) conditionQueries(whitened []float64, f *frame, row int) {
	if w.lead+w.reached == 0 {
		return
	}
	whitened = whitened[:inFours(w.lead+w.reached)]
	vecmath.CombineRows(whitened, w.cross.Data, w.cross.Cols, f.h)
	vecmath.SubtractOuter(w.cross.Data, w.cross.Cols, f.gain, whitened)
	for c := range w.means.Rows {
		axpy(w.means.Row(c)[:len(whitened)], whitened, w.errors.At(c, row)*w.precisions[row])
	}
	vecmath.Scale(whitened, whitened, math.Sqrt(w.precisions[row]))
	vecmath.MulAdd(w.explained[:len(whitened)], whitened, whitened)
}

func (w *fixedPoint) variance(query int) float64 {
	return w.variances[w.lead+query] - w.explained[w.lead+query]
}

// addLaterRows brings in the rows after the window. It reports whether the rounding in
// N was harmless. It is not when those rows settle what the earlier ones left
// wide open, as a phase of a cycle that had not been seen.
func (w *fixedPoint) addLaterRows(ctx context.Context, adjoint moments) (accurate bool, err error) {
	n := w.states
	information, scores := w.split(adjoint)
	weighted := linalg.New(n, w.cross.Cols)
	if err := linalg.MulAdd(ctx, weighted, 1, linalg.Wrap(n, n, information), linalg.Plain, w.cross, linalg.Plain); err != nil {
		return false, err
	}
	accurate = true
	for j, prior := range w.priors {
		column, bound := w.lead+j, 0.0
		for i := range n {
			v := w.cross.At(i, column)
			w.explained[column] += v * weighted.At(i, column)
			bound += v * v * math.Abs(information[i*n+i])
		}
		const tolerated = 1e4 // times ε, of the variance
		accurate = accurate && bound <= tolerated*w.variance(j)+prior
	}
	if w.pairs.Rows > 0 {
		err = linalg.MulAdd(ctx, w.pairs, -1, w.cross, linalg.Transposed, weighted, linalg.Plain)
	}
	if err == nil {
		err = linalg.MulAdd(ctx, w.means, 1, linalg.Wrap(w.means.Rows, n, scores), linalg.Plain, w.cross, linalg.Plain)
	}
	return accurate, err
}
