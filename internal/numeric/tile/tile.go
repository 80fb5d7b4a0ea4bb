// Package tile evaluates kernels on small blocks of pairs of points, sized so
// that every intermediate array stays in cache, and walks whole matrices block
// by block. It is the fast path behind kernels.Gram and the solvers.
package tile

import (
	"sync"

	"example.com/covary/internal/numeric/points"
)

const (
	maxRows = 16
	maxArea = 2048
)

// Kernel is the vector form of a covariance function. Every slice but grad
// holds one number per pair, row by row.
type Kernel interface {
	// Fill stores k(xᵢ, yⱼ) in dst.
	Fill(dst []float64, t Tile)
	// Differentiate does what Fill does, and adds Σ wᵢⱼ ∂k(xᵢ, yⱼ)/∂θ to grad
	// for each parameter θ. It leaves w as it is.
	Differentiate(dst []float64, t Tile, w, grad []float64)
}

// Preparer is a kernel that has work to do once for each point of a whole matrix.
type Preparer interface {
	// Prepare returns a kernel, and points on which it gives what this one gives on x.
	Prepare(x points.Set) (Kernel, points.Set)
}

// Tile is all pairs of a point of X and a point of Y, with scratch space.
// It is passed by value, so what a callee takes is free again when it returns.
type Tile struct {
	X, Y    points.Set
	scratch []float64
}

// Area returns the number of pairs.
func (t *Tile) Area() int { return t.X.Len * t.Y.Len }

// Buffer returns scratch space, with arbitrary contents, for a number per pair.
func (t *Tile) Buffer() []float64 { return t.Take(t.Area()) }

// Take returns scratch space, with arbitrary contents, for n numbers.
func (t *Tile) Take(n int) []float64 {
	const cacheLine = 8
	rounded := (n + cacheLine - 1) &^ (cacheLine - 1)
	if rounded > len(t.scratch) {
		return make([]float64, n)
	}
	taken := t.scratch[:n:n]
	t.scratch = t.scratch[rounded:]
	return taken
}

// Rows copies s into scratch space point by point.
func (t *Tile) Rows(s points.Set) []float64 {
	rows := t.Take(s.Len * s.Dim)
	for i := range s.Len {
		s.Point(rows[i*s.Dim:], i)
	}
	return rows
}

// Each calls visit with the index and the two points of every pair.
func (t Tile) Each(visit func(pair int, x, y []float64)) {
	dim := t.X.Dim
	xs, ys := t.Rows(t.X), t.Rows(t.Y)
	for i := range t.X.Len {
		for j := range t.Y.Len {
			visit(i*t.Y.Len+j, xs[i*dim:][:dim:dim], ys[j*dim:][:dim:dim])
		}
	}
}

type arena [32 * maxArea]float64

var arenas = sync.Pool{New: func() any { return new(arena) }}
