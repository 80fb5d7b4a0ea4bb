package points

import "sync/atomic"

// Growing is an immutable Set that can be extended in amortised O(1) time a
// point. The versions of a set share spare room, and the first to extend the
// longest of them takes it; any other copies.
type Growing struct {
	Set
	taken *atomic.Int64 // how much of the shared room is in use
}

// Values views a slice as points of one coordinate.
func Values(values []float64) Set {
	return Set{Len: len(values), Dim: 1, Stride: len(values), Data: values}
}

// Append returns g followed by more, which has the same columns unless one of
// them is empty. It leaves g as it is, and is safe for concurrent use.
func (g Growing) Append(more Set) Growing {
	if more.Len == 0 {
		return g
	}
	old, total := g.Set, g.Len+more.Len
	if g.taken == nil || total > g.Stride || !g.taken.CompareAndSwap(int64(old.Len), int64(total)) {
		g = Growing{New(total+total/2, more.Dim), new(atomic.Int64)}
		g.taken.Store(int64(total))
		for d := range old.Dim {
			copy(g.Column(d), old.Column(d))
		}
	}
	g.Len = total
	for d := range more.Dim {
		copy(g.Column(d)[old.Len:], more.Column(d))
	}
	return g
}
