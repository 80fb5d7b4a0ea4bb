package nearest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/points"
)

// Maximin orders the points of x, which is not empty: first the most central,
// then always the one farthest from all before it (Guinness 2018). Every prefix
// of the order thus covers the points evenly. It takes O(N log N) time, and in
// many dimensions it is approximate, as a [Search] is.
func Maximin(ctx context.Context, x points.Set) ([]int, error) {
	t := NewTree(x)
	unreached := []float64{math.Inf(1)}
	o := ordering{tree: t, gaps: slices.Repeat(unreached, x.Len), widest: slices.Repeat(unreached, len(t.nodes))}
	center := make([]float64, x.Dim)
	for d := range center {
		center[d] = stat.Mean(x.Column(d), nil)
	}
	place := 0
	for i := range x.Len {
		if squaredDistance(center, t.point(i)) < squaredDistance(center, t.point(place)) {
			place = i
		}
	}
	order := make([]int, x.Len)
	for i := range order {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		order[i] = int(t.indices[place])
		o.take(place, mostLeaves+8*len(t.nodes)/(i+1)) // the early points reach far
		place = o.farthest()
	}
	return order, nil
}

// ordering tracks how far each point is from those already taken.
type ordering struct {
	tree   *Tree
	gaps   []float64 // by place in the tree, squared; −1 once taken
	widest []float64 // the widest gap under each node
	taken  int       // the place of the latest
	leaves int       // how many its update may still read
}

func (o *ordering) take(place, leaves int) {
	o.gaps[place], o.taken, o.leaves = -1, place, leaves
	o.update(0, 0)
}

// update narrows the gaps under node n, whose box is at the given squared
// distance from the point just taken.
func (o *ordering) update(n int, squared float64) {
	t := o.tree
	from, to := int(t.nodes[n].from), int(t.nodes[n].to)
	holdsIt := from <= o.taken && o.taken < to
	if !holdsIt && (squared >= o.widest[n] || o.leaves <= 0) {
		return
	}
	p := t.point(o.taken)
	if t.isLeaf(n) {
		widest := -1.0
		for place := from; place < to; place++ {
			if gap := squaredDistance(p, t.point(place)); gap < o.gaps[place] {
				o.gaps[place] = gap
			}
			if o.gaps[place] > widest {
				widest = o.gaps[place]
			}
		}
		o.widest[n] = widest
		o.leaves--
		return
	}
	left, right := t.boxDistance(2*n+1, p), t.boxDistance(2*n+2, p)
	if left <= right {
		o.update(2*n+1, left)
		o.update(2*n+2, right)
	} else {
		o.update(2*n+2, right)
		o.update(2*n+1, left)
	}
	o.widest[n] = max(o.widest[2*n+1], o.widest[2*n+2])
}

// farthest returns the place of the point with the widest gap.
func (o *ordering) farthest() int {
	n := 0
	for !o.tree.isLeaf(n) {
		n = 2*n + 1
		if o.widest[n+1] > o.widest[n] {
			n++
		}
	}
	leaf := o.tree.nodes[n]
	return int(leaf.from) + slices.Index(o.gaps[leaf.from:leaf.to], o.widest[n])
}
