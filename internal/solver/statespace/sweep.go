package statespace

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// sweep predicts at some times by replaying the rows around them. Each time
// becomes a probe: the covariance of the function there with the current state.
// Every row updates the probes as a Cholesky factorisation would, and at the
// end the backward pass supplies the rows that remain.
type sweep struct {
	*kalman
	summand int
	queries []float64 // in order
	placed  int       // how many of them have been reached
	// The first lead probes are unit vectors at the first checkpoint. They
	// stand for any probes made before it.
	lead   int
	probes linalg.Matrix // a column for each, with no gap between the rows

	means     linalg.Matrix // a row for each column of Y, a column for each probe
	variances []float64     // for each probe, when it was placed
	explained []float64     // of that, by the rows since
	priors    []float64     // for each query
	pairs     linalg.Matrix // the lower triangle of the probes' covariance, if wanted
}

// sweep replays the rows [from, to), which begin and end at checkpoints.
func (s *solution) sweep(ctx context.Context, from, to int, queries []float64, summand int, joint bool) (*sweep, error) {
	w := &sweep{kalman: s.newKalman(), summand: summand, queries: queries}
	if joint {
		w.lead = s.states
	}
	width := inFours(w.lead + len(queries))
	w.probes = linalg.Wrap(s.states, width, make([]float64, s.states*width))
	w.means, w.variances, w.explained = linalg.New(s.y.Dim, width), make([]float64, width), make([]float64, width)
	for i := range w.lead {
		w.probes.Set(i, i, 1)
	}
	if joint && len(queries) > 0 {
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
	if w.placed < len(queries) {
		return w, w.pass(ctx, x, &segment{before: s.before(to)}, true)
	}
	return w, nil
}

// pass visits the rows of g and the queries before its last, or else all that are left.
func (w *sweep) pass(ctx context.Context, x moments, g *segment, rest bool) error {
	times, next := make([]float64, 0, len(g.times)+len(w.queries)-w.placed), w.placed
	for _, time := range g.times {
		for ; next < len(w.queries) && w.queries[next] < time; next++ {
			times = append(times, w.queries[next])
		}
		times = append(times, time)
	}
	if rest {
		times = append(times, w.queries[next:]...)
	}
	w.plan(g.before, times)
	w.resize(len(g.times), g.y.Dim)
	kept := 1 // rows of whitened
	if w.pairs.Rows > 0 {
		kept = max(1, len(g.times))
	}
	whitened := linalg.New(kept, w.probes.Cols) // each innovation's covariance with the probes
	f, row := w.frame(0), 0
	for i, time := range times {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.fill(&f.step, i)
		w.advance(x, &f.step)
		for k := range w.terms {
			if t := &w.terms[k]; len(t.materns) > 0 {
				transform(w.probes.Data[t.first*w.probes.Cols:], t.channels*w.probes.Cols, f.a[t.matrixAt:], t.order, forward)
			}
		}
		if row == len(g.times) || time < g.times[row] {
			w.place(x, f)
			continue
		}
		w.observe(x, f, g, row)
		w.update(whitened.Row(row%kept), f, row)
		row++
	}
	if w.pairs.Rows == 0 || rest {
		return nil
	}
	return linalg.RankUpdate(ctx, w.pairs, -1, whitened, linalg.Transposed)
}

// place makes the next query a probe.
func (w *sweep) place(x moments, f *frame) {
	n, probe := w.states, w.lead+w.placed
	for k := range w.terms {
		if t := &w.terms[k]; w.summand != solver.Whole && t.summand != w.summand {
			clear(f.load[t.first:][:t.channels])
		}
	}
	vecmath.CombineRows(w.work, x, n, f.load)
	for i, v := range w.work {
		w.probes.Set(i, probe, v)
	}
	for c := range w.means.Rows {
		w.means.Set(c, probe, dot(f.load, x[(n+c)*n:][:n]))
	}
	w.variances[probe], w.priors = dot(f.load, w.work), append(w.priors, f.prior)
	if w.pairs.Rows > 0 {
		vecmath.CombineRows(w.pairs.Row(probe)[:probe+1], w.probes.Data, w.probes.Cols, f.load)
	}
	w.placed++
}

// update conditions the probes on a row that has just been observed.
func (w *sweep) update(whitened []float64, f *frame, row int) {
	if w.lead+w.placed == 0 {
		return
	}
	whitened = whitened[:inFours(w.lead+w.placed)]
	vecmath.CombineRows(whitened, w.probes.Data, w.probes.Cols, f.load)
	vecmath.SubtractOuter(w.probes.Data, w.probes.Cols, f.gain, whitened)
	for c := range w.means.Rows {
		axpy(w.means.Row(c)[:len(whitened)], whitened, w.errors.At(c, row)*w.precisions[row])
	}
	vecmath.Scale(whitened, whitened, math.Sqrt(w.precisions[row]))
	vecmath.MulAdd(w.explained[:len(whitened)], whitened, whitened)
}

func (w *sweep) variance(query int) float64 {
	return w.variances[w.lead+query] - w.explained[w.lead+query]
}

// finish brings in the rows after the sweep. It reports whether the rounding in
// N was harmless. It is not when those rows settle what the earlier ones left
// wide open, as a phase of a cycle that had not been seen.
func (w *sweep) finish(ctx context.Context, later moments) (accurate bool, err error) {
	n := w.states
	information, scores := w.split(later)
	weighted := linalg.New(n, w.probes.Cols)
	if err := linalg.MulAdd(ctx, weighted, 1, linalg.Wrap(n, n, information), linalg.Plain, w.probes, linalg.Plain); err != nil {
		return false, err
	}
	accurate = true
	for j, prior := range w.priors {
		probe, bound := w.lead+j, 0.0
		for i := range n {
			v := w.probes.At(i, probe)
			w.explained[probe] += v * weighted.At(i, probe)
			bound += v * v * math.Abs(information[i*n+i])
		}
		const tolerated = 1e4 // times ε, of the variance
		accurate = accurate && bound <= tolerated*w.variance(j)+prior
	}
	if w.pairs.Rows > 0 {
		err = linalg.MulAdd(ctx, w.pairs, -1, w.probes, linalg.Transposed, weighted, linalg.Plain)
	}
	if err == nil {
		err = linalg.MulAdd(ctx, w.means, 1, linalg.Wrap(w.means.Rows, n, scores), linalg.Plain, w.probes, linalg.Plain)
	}
	return accurate, err
}
