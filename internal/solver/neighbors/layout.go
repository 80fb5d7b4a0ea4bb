package neighbors

import (
	"context"

	"example.com/covary/internal/numeric/nearest"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
)

// layout is who is conditioned on whom. It depends on X and the metric alone.
type layout struct {
	metric    metric
	x         points.Set
	keepOrder bool
	pyramid   *pyramid
	earlier   sets
	others    lazy[sets]     // for leave-one-out
	covers    lazy[*pyramid] // for predictions, if pyramid is not in maximin order
}

func newLayout(ctx context.Context, m metric, x points.Set, width int, keepOrder bool) (l *layout, err error) {
	l = &layout{metric: m, x: x, keepOrder: keepOrder}
	l.pyramid, err = newPyramid(ctx, m.place(x), keepOrder)
	if err != nil {
		return nil, err
	}
	l.earlier, err = l.pyramid.earlier(ctx, width, keepOrder)
	return l, err
}

// maximin returns a pyramid each of whose levels covers the rows evenly.
func (l *layout) maximin(ctx context.Context) (*pyramid, error) {
	if !l.keepOrder {
		return l.pyramid, nil
	}
	return l.covers.get(func() (*pyramid, error) { return newPyramid(ctx, l.metric.place(l.x), false) })
}

// pyramid is ordered points, with a tree of them all, one of the first half,
// one of the first quarter, and so on. A point's rank is its place in the order.
type pyramid struct {
	rows   []int      // by rank
	placed points.Set // by rank
	levels []*nearest.Tree
}

func newPyramid(ctx context.Context, placed points.Set, keepOrder bool) (p *pyramid, err error) {
	p = &pyramid{placed: placed}
	if keepOrder {
		p.rows = make([]int, placed.Len)
		for i := range p.rows {
			p.rows[i] = i
		}
	} else {
		p.rows, err = nearest.Maximin(ctx, placed)
		if err != nil {
			return nil, err
		}
		p.placed = placed.Pick(p.rows)
	}
	for size := placed.Len; size > 0; size /= 2 {
		p.levels = append(p.levels, nil)
	}
	return p, parallel.For(ctx, len(p.levels), func(_ context.Context, level int) error {
		p.levels[level] = nearest.NewTree(p.placed.Slice(0, placed.Len>>level))
		return nil
	})
}

// sets holds a target and its neighbours for each point. Sets that follow one
// another share many rows, which keeps those in cache.
type sets struct {
	width   int
	targets []int32
	counts  []int32
	members []int32 // width for each target, of which its count are in use
}

func (s sets) of(i int) []int32 { return s.members[i*s.width:][:s.counts[i]] }

// choose implements chooser.
func (s sets) choose(i int, _ *searcher) (target int32, members []int32) {
	return s.targets[i], s.of(i)
}

// earlier finds the nearest earlier points of each. It looks in the smallest
// level that holds the point, where at least half of the others are earlier.
func (p *pyramid) earlier(ctx context.Context, width int, exact bool) (sets, error) {
	ranks, trees := make([]int32, 0, p.placed.Len), make([]*nearest.Tree, 0, p.placed.Len)
	for level := len(p.levels) - 1; level >= 0; level-- {
		for _, rank := range p.levels[level].Indices() {
			if int(rank) >= p.placed.Len>>(level+1) {
				ranks, trees = append(ranks, rank), append(trees, p.levels[level])
			}
		}
	}
	return p.collect(ctx, ranks, width, func(i int, point []float64, search *nearest.Search) []nearest.Neighbor {
		search.Exact = exact
		return search.Nearest(trees[i], point, width, int(ranks[i]))
	})
}

// others finds the nearest other points of each.
func (p *pyramid) others(ctx context.Context, width int) (sets, error) {
	all := p.levels[0]
	return p.collect(ctx, all.Indices(), width, func(_ int, point []float64, search *nearest.Search) []nearest.Neighbor {
		return search.Nearest(all, point, width+1, p.placed.Len)
	})
}

// collect records, as rows, what find returns for each of the ranks, but for that rank itself.
func (p *pyramid) collect(ctx context.Context, ranks []int32, width int,
	find func(i int, point []float64, search *nearest.Search) []nearest.Neighbor,
) (sets, error) {
	n := len(ranks)
	s := sets{width: width, targets: make([]int32, n), counts: make([]int32, n), members: make([]int32, n*width)}
	return s, parallel.For(ctx, tasksFor(n), func(_ context.Context, task int) error {
		var search nearest.Search
		point := make([]float64, p.placed.Dim)
		for i := task * taskSize; i < min(n, (task+1)*taskSize); i++ {
			members := s.members[i*width:][:0]
			for _, found := range find(i, p.placed.Point(point, int(ranks[i])), &search) {
				if found.Index != ranks[i] && len(members) < width {
					members = append(members, int32(p.rows[found.Index]))
				}
			}
			s.targets[i], s.counts[i] = int32(p.rows[ranks[i]]), int32(len(members))
		}
		return nil
	})
}
