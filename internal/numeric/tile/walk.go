package tile

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
)

// pairsPerTask is the least work that is worth waking another core for.
const pairsPerTask = 16 * maxArea

// Cross stores k(x, y) in dst.
func Cross(ctx context.Context, dst linalg.Matrix, k Kernel, x, y points.Set) error {
	return grid{x: x, y: y}.fill(ctx, dst, k)
}

// Lower stores the lower triangle of k(x, x) in dst, and a little above it.
func Lower(ctx context.Context, dst linalg.Matrix, k Kernel, x points.Set) error {
	return grid{x: x, y: x, lower: true}.fill(ctx, dst, k)
}

// Weights stores in dst the weights of row i, from column j on. It is called
// from several goroutines at once.
type Weights func(dst []float64, i, j int)

// From returns the weights that w holds.
func From(w linalg.Matrix) Weights {
	return func(dst []float64, i, j int) { copy(dst, w.Row(i)[j:]) }
}

// AddCrossGradient adds Σᵢⱼ wᵢⱼ ∂k(xᵢ, yⱼ)/∂θ to grad.
func AddCrossGradient(ctx context.Context, grad []float64, k Kernel, x, y points.Set, w Weights) error {
	return grid{x: x, y: y}.addGradient(ctx, grad, k, w)
}

// AddLowerGradient adds ½ Σᵢⱼ wᵢⱼ ∂k(xᵢ, xⱼ)/∂θ to grad for a symmetric w,
// of which it asks only for the lower triangle.
func AddLowerGradient(ctx context.Context, grad []float64, k Kernel, x points.Set, w Weights) error {
	return grid{x: x, y: x, lower: true}.addGradient(ctx, grad, k, func(dst []float64, i, j int) {
		below := max(0, min(len(dst), i-j+1))
		if below > 0 {
			w(dst[:below], i, j)
		}
		clear(dst[below:])
		if i >= j && i-j < len(dst) {
			dst[i-j] /= 2
		}
	})
}

// AddDiagonalGradient adds Σᵢ wᵢ ∂k(xᵢ, xᵢ)/∂θ to grad.
func AddDiagonalGradient(grad []float64, k Kernel, x points.Set, w []float64) {
	scratch := arenas.Get().(*arena)
	defer arenas.Put(scratch)
	for i := range x.Len {
		t := Tile{X: x.Slice(i, i+1), Y: x.Slice(i, i+1), scratch: scratch[:]}
		value := t.Buffer()
		k.Differentiate(value, t, w[i:i+1], grad)
	}
}

// grid cuts the pairs of x and y into tasks, each a band of whole rows.
type grid struct {
	x, y  points.Set
	lower bool
}

// prepared returns k with the grid on which to evaluate it.
func (g grid) prepared(k Kernel) (grid, Kernel) {
	p, ok := k.(Preparer)
	if !ok || min(g.x.Len, g.y.Len) <= maxRows { // nothing would be repeated
		return g, k
	}
	k, g.x = p.Prepare(g.x)
	if g.lower {
		g.y = g.x
	} else {
		_, g.y = p.Prepare(g.y)
	}
	return g, k
}

func (g grid) bandRows() int {
	width := g.y.Len
	if g.lower {
		width /= 2
	}
	return maxRows * (1 + pairsPerTask/(maxRows*max(width, 1)))
}

func (g grid) bands() int { return (g.x.Len + g.bandRows() - 1) / g.bandRows() }

func (g grid) walk(ctx context.Context, visit func(band int, t Tile, i, j int)) error {
	bands, height := g.bands(), g.bandRows()
	workers := parallel.Workers(ctx, bands)
	return parallel.For(ctx, bands, func(_ context.Context, task int) error {
		scratch := arenas.Get().(*arena)
		defer arenas.Put(scratch)
		band := bands - 1 - spread(task, bands, workers) // a triangle's widest bands go first
		for i := band * height; i < min(g.x.Len, (band+1)*height); i += maxRows {
			x := g.x.Slice(i, min(i+maxRows, g.x.Len))
			end, width := g.y.Len, maxArea/x.Len
			if g.lower {
				end = i + x.Len
			}
			for j := 0; j < end; j += width {
				visit(band, Tile{X: x, Y: g.y.Slice(j, min(j+width, end)), scratch: scratch[:]}, i, j)
			}
		}
		return nil
	})
}

// spread reorders the tasks so that those running at once lie far apart, if there
// are many. Neighbouring bands of a new matrix share a huge page, which each core
// that touches it would clear, or wait for.
func spread(task, tasks, workers int) int {
	const shortest = 16
	run := tasks / workers
	if run < shortest || task >= run*workers {
		return task
	}
	return task%workers*run + task/workers
}

func (g grid) fill(ctx context.Context, dst linalg.Matrix, k Kernel) error {
	g, k = g.prepared(k)
	return g.walk(ctx, func(_ int, t Tile, i, j int) {
		values := t.Buffer()
		k.Fill(values, t)
		dst.View(i, j, t.X.Len, t.Y.Len).CopyFrom(linalg.Wrap(t.X.Len, t.Y.Len, values))
	})
}

func (g grid) addGradient(ctx context.Context, grad []float64, k Kernel, weights Weights) error {
	g, k = g.prepared(k)
	// A sum per band, added up in order, gives the same bits on any number of cores.
	const apart = 8 // keeps the bands' sums in different cache lines
	sums := linalg.Wrap(g.bands(), len(grad)+apart, make([]float64, g.bands()*(len(grad)+apart)))
	err := g.walk(ctx, func(band int, t Tile, i, j int) {
		values, w := t.Buffer(), t.Buffer()
		for row := range t.X.Len {
			weights(w[row*t.Y.Len:][:t.Y.Len], i+row, j)
		}
		k.Differentiate(values, t, w, sums.Row(band)[:len(grad)])
	})
	for band := range sums.Rows {
		for p := range grad {
			grad[p] += sums.At(band, p)
		}
	}
	return err
}
