package neighbors

import (
	"context"
	"slices"

	"example.com/covary/internal/numeric/lanes"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/nearest"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// taskSize is how many targets a core takes at a time.
const taskSize = 32 * lanes.Count

func tasksFor(targets int) int { return (targets + taskSize - 1) / taskSize }

// jitters are the fractions of itself by which the diagonal of a set's covariance
// is raised, in turn, as in the dense solver.
var jitters = [...]float64{0, 1e-10, 1e-8, 1e-6}

// chooser returns target i and the members of its set, the rows before the queries.
// They need to last only until the next call with the same searcher.
type chooser func(i int, s *searcher) (target int32, members []int32)

// searcher is one goroutine's buffers for choosing sets.
type searcher struct {
	nearest.Search
	point   []float64
	members []int32
}

// regression is the distribution of a target given its set: its mean is
// Σ coefficients·members, and its variance is variance.
type regression struct {
	index        int // which target
	target       int32
	members      []int32
	coefficients []float64
	variance     float64
	attempt      int // an index into jitters
}

// combine returns Σ coefficients·values[members].
func (r *regression) combine(values []float64) (sum float64) {
	for j, member := range r.members {
		sum += r.coefficients[j] * values[member]
	}
	return sum
}

// batch is regressions that are solved together, one in each lane.
type batch struct {
	covariance
	task        int
	regressions []regression
	width       int            // the size of the largest set; the others are padded
	factor      lanes.Lower    // of the members' covariance
	vector      []lanes.Number // a right-hand side
	prior       lanes.Number   // the targets' variances

	scratch  tile.Scratch
	gathered points.Set // the members of one set, and then its target
	u, v     []float64  // see Gradient
}

// regress solves the regressions of all the targets, and shows them to visit
// batch by batch. The batches of one task come in order, on one goroutine.
func (c covariance) regress(ctx context.Context, targets int, choose chooser, visit func(*batch)) error {
	return parallel.For(ctx, tasksFor(targets), func(ctx context.Context, task int) error {
		b := batch{covariance: c, task: task, regressions: make([]regression, lanes.Count)}
		b.scratch = tile.Borrow()
		defer b.scratch.Release()
		var s searcher
		end := min(targets, (task+1)*taskSize)
		for from := task * taskSize; from < end && ctx.Err() == nil; from += lanes.Count {
			b.regressions, b.width = b.regressions[:min(lanes.Count, end-from)], 0
			for lane := range b.regressions {
				r := &b.regressions[lane]
				target, members := choose(from+lane, &s)
				r.index, r.target, r.members, r.attempt = from+lane, target, append(r.members[:0], members...), 0
				b.width = max(b.width, len(members))
			}
			if err := b.solve(); err != nil {
				return err
			}
			visit(&b)
		}
		return ctx.Err()
	})
}

// solve raises the jitter of each regression until it has a solution.
func (b *batch) solve() error {
	b.factor, b.vector = resized(b.factor, lanes.Entries(b.width)), resized(b.vector, b.width)
	for again := true; again; {
		again = false
		failed := b.trySolve()
		for lane := range b.regressions {
			if r := &b.regressions[lane]; failed[lane] {
				r.attempt, again = r.attempt+1, true
				if r.attempt == len(jitters) {
					return b.diagnose(r)
				}
			}
		}
	}
	return nil
}

func (b *batch) trySolve() (failed [lanes.Count]bool) {
	for lane := range lanes.Count {
		used := 0
		if lane < len(b.regressions) {
			b.fill(lane)
			used = len(b.regressions[lane].members)
		}
		b.pad(lane, used)
	}
	failed = b.factor.Cholesky(b.width)
	explained := b.factor.Forward(b.vector)
	b.factor.Backward(b.vector)
	for lane := range b.regressions {
		r := &b.regressions[lane]
		r.variance = b.prior[lane] - explained[lane]
		r.coefficients = b.extract(r.coefficients, lane)
		// A row's variance is a divisor. A query's may be zero.
		if b.isRow(r.target) && !(r.variance > linalg.PivotFloor(len(r.members)+1, b.prior[lane])) {
			failed[lane] = true
		}
	}
	return failed
}

// pad makes the rest of a lane independent variables that the target ignores.
func (b *batch) pad(lane, used int) {
	for i := used; i < b.width; i++ {
		row := b.factor.Row(i)
		for j := range row {
			row[j][lane] = 0
		}
		row[i][lane], b.vector[i][lane] = 1, 0
	}
}

// extract copies the part of the vector that belongs to a lane's members.
func (b *batch) extract(dst []float64, lane int) []float64 {
	dst = resized(dst, len(b.regressions[lane].members))
	for j := range dst {
		dst[j] = b.vector[j][lane]
	}
	return dst
}

// resized returns s with the given length and arbitrary contents.
func resized[S ~[]E, E any](s S, length int) S { return slices.Grow(s[:0], length)[:length] }
