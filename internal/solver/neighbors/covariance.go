package neighbors

import (
	"iter"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/solver"
)

// covariance is that of the noisy rows and of the function at some query points.
// Variable i is row i, or else query i − N.
type covariance struct {
	problem *solver.Problem
	whole   tile.Kernel
	queries points.Set
	asked   tile.Kernel   // the part of the kernel that the queries are about
	slope   *solver.Slope // asked for instead of the function, unless nil
}

func (s *solution) covariance() covariance {
	return covariance{problem: &s.problem, whole: solver.Tiled(s.problem.Kernel)}
}

func (s *solution) covarianceWith(q solver.Query) covariance {
	c := s.covariance()
	c.queries, c.asked = q.X, solver.Tiled(q.Kernel(s.problem.Kernel))
	return c
}

func (c *covariance) isRow(variable int32) bool { return int(variable) < c.problem.X.Len }

// variable returns member i of the set, or the target after the last of them.
func (r *regression) variable(i int) int32 {
	if i == len(r.members) {
		return r.target
	}
	return r.members[i]
}

// gather copies the inputs of r's variables, and returns how many are rows.
func (b *batch) gather(r *regression) (rows int) {
	x, size := b.problem.X, len(r.members)+1
	b.gathered = points.Set{Len: size, Dim: x.Dim, Stride: size, Data: resized(b.gathered.Data, size*x.Dim)}
	for rows = size; rows > 0 && !b.isRow(r.variable(rows-1)); {
		rows--
	}
	for d := range x.Dim {
		from, to := x.Column(d), b.gathered.Column(d)
		for i := range rows {
			to[i] = from[r.variable(i)]
		}
		for i := rows; i < size; i++ {
			to[i] = b.queries.At(int(r.variable(i))-x.Len, d)
		}
	}
	return rows
}

// bands yields tiles that cover the lower triangle of the gathered variables
// from ≤ i < to, each with the first i in it. A tile ends at the diagonal. Lower
// bands would waste fewer pairs above it, and cost more calls.
func (b *batch) bands(from, to int) iter.Seq2[int, tile.Tile] {
	const height = 16
	return func(yield func(int, tile.Tile) bool) {
		for top := from; top < to; top += height {
			end := min(top+height, to)
			if !yield(top, b.scratch.Tile(b.gathered.Slice(top, end), b.gathered.Slice(0, end))) {
				return
			}
		}
	}
}

// fill stores the covariances of a lane's regression in the factor, the vector and the prior.
func (b *batch) fill(lane int) {
	r := &b.regressions[lane]
	rows := b.gather(r)
	b.fillBands(lane, b.whole, 0, rows)
	if b.slope != nil {
		b.fillSlope(lane)
		return
	}
	b.fillBands(lane, b.asked, rows, b.gathered.Len)
}

func (b *batch) fillBands(lane int, k tile.Kernel, from, to int) {
	for top, t := range b.bands(from, to) {
		values := t.Buffer()
		k.Fill(values, t)
		for i := top; i < t.Y.Len; i++ {
			b.store(lane, i, values[(i-top)*t.Y.Len:][:i+1])
		}
	}
}

// store takes the kernel's values between variable i and those up to it.
func (b *batch) store(lane, i int, values []float64) {
	r := &b.regressions[lane]
	isTarget := i == len(r.members)
	if variable := r.variable(i); b.isRow(variable) {
		if noise := &b.problem.NoiseCov; noise.Rows > 0 {
			for j, member := range r.members[:i] {
				values[j] += noise.At(int(max(variable, member)), int(min(variable, member)))
			}
		}
		values[i] = (values[i] + b.problem.NoiseAt(int(variable))) * (1 + jitters[r.attempt])
	} else if !isTarget {
		// Queries have no noise, so close ones would make the set singular. One
		// without any variance is independent of the rest, and any positive number will do.
		const nugget, least = 1e-11, 1e-300
		values[i] = max(values[i]*(1+nugget+jitters[r.attempt]), least)
	}
	dst := b.vector
	if isTarget {
		b.prior[lane], values = values[i], values[:i]
	} else {
		dst = b.factor.Row(i)
	}
	dst, lane = dst[:len(values)], lane&(len(b.prior)-1) // spares the loop its bounds checks
	for j, v := range values {
		dst[j][lane] = v
	}
}

// diagnose says why no jitter gave r a solution.
func (b *batch) diagnose(r *regression) error {
	rows := b.gather(r)
	for top, t := range b.bands(0, rows) {
		values := t.Buffer()
		b.whole.Fill(values, t)
		if at := points.FirstNotFinite(values); at >= 0 {
			pair := []int{int(r.variable(top + at/t.Y.Len)), int(r.variable(at % t.Y.Len))}
			return fault.InRows(fault.ErrModel, "the kernel is %v between %v; check its parameters and the size of x",
				values[at], fault.Pair{slices.Min(pair), slices.Max(pair)})
		}
		for i := top; i < t.Y.Len; i++ {
			if row := int(r.variable(i)); math.Abs(values[(i-top)*t.Y.Len+i])+b.problem.NoiseAt(row) == 0 {
				return fault.InRows(fault.ErrNotPositiveDefinite, "%v has no variance, from the kernel or from noise; add noise", fault.Row(row))
			}
		}
	}
	return fault.InRows(fault.ErrNotPositiveDefinite, "the covariance is not positive semi-definite near %v, by more than "+
		"rounding explains; check a custom kernel with kerneltest, and any noise covariance", fault.Row(r.variable(rows-1)))
}
