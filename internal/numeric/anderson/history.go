package anderson

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// history is the last point and its residual, and how both changed in the steps before.
type history struct {
	x, residual []float64
	// The changes only steer the search, so half the digits are enough.
	steps, changes [][]float32
	depth          int
}

func newHistory(size int) *history {
	const large = 1 << 18
	if size > large {
		return &history{depth: 3}
	}
	return &history{depth: 8}
}

func (h *history) size() int { return len(h.steps) }

func (h *history) forget() { h.steps, h.changes = h.steps[:0], h.changes[:0] }

// add makes x the last point, and keeps the step to it if asked.
func (h *history) add(x, residual []float64, keepStep bool) {
	if h.x != nil && keepStep {
		h.steps = h.push(h.steps, x, h.x)
		h.changes = h.push(h.changes, residual, h.residual)
	}
	h.x, h.residual = append(h.x[:0], x...), append(h.residual[:0], residual...)
}

// push appends after − before, in the place of the oldest entry if there is no room.
func (h *history) push(list [][]float32, after, before []float64) [][]float32 {
	var entry []float32
	if len(list) == h.depth {
		entry = list[0]
		list = slices.Delete(list, 0, 1)
	} else {
		entry = make([]float32, len(after))
	}
	for i := range entry {
		entry[i] = float32(after[i] - before[i])
	}
	return append(list, entry)
}

// extrapolate corrects the plain step x by the earlier steps, with the weights
// that minimise |residual − Σ weight·change|.
func (h *history) extrapolate(x []float64, damping float64) {
	m := h.size()
	if m == 0 {
		return
	}
	gram, target := mat.NewSymDense(m, nil), mat.NewVecDense(m, nil)
	for a, change := range h.changes {
		target.SetVec(a, dot(change, h.residual))
		for b := range a {
			gram.SetSym(a, b, dot(change, h.changes[b]))
		}
		const ridge = 1 + 1e-6 // for changes that are nearly parallel
		gram.SetSym(a, a, ridge*dot(change, change))
	}
	var factor mat.Cholesky
	if !factor.Factorize(gram) {
		return
	}
	var weights mat.VecDense
	// The only complaint can be of the condition number, which here comes from
	// changes of very different sizes and does no harm.
	_ = factor.SolveVecTo(&weights, target)
	for a, step := range h.steps {
		weight, change := weights.AtVec(a), h.changes[a]
		for i := range x {
			x[i] -= weight * (float64(step[i]) + damping*float64(change[i]))
		}
	}
}

func dot[T float32 | float64](a []float32, b []T) (sum float64) {
	for i, v := range a {
		sum += float64(v) * float64(b[i])
	}
	return sum
}

// Sequence is what one solve leaves to the next, when g changes little between
// them. The zero value starts one.
type Sequence struct {
	// Next is where the last solve would have gone next, or nil.
	Next      []float64
	objective float64  // where the last solve ended
	history   *history // how g responds is much the same as before
}
