package nearest

import "math"

// mostLeaves is how many leaves a search reads, beyond one for each neighbour,
// before it settles for the best so far. In up to five dimensions or so it is
// never reached. In many, an exact search would read nearly every point.
const mostLeaves = 256

// Neighbor is a point that a search found.
type Neighbor struct {
	Squared float64 // its distance, squared
	Index   int32
}

func (a Neighbor) closerThan(b Neighbor) bool {
	return a.Squared < b.Squared || (a.Squared == b.Squared && a.Index < b.Index)
}

// Search holds the buffers of one goroutine's searches. The zero value is ready.
type Search struct {
	// Exact lifts the limit on a search's work, which matters only in many dimensions.
	Exact bool

	tree   *Tree
	point  []float64
	before int32
	count  int
	found  []Neighbor // nearest first
	limit  Neighbor   // what a point must beat to be among them
	leaves int        // how many may still be read
}

// Nearest returns the count points of t nearest to p, nearest first, among those
// whose index is under before. The result is valid until the next call.
func (s *Search) Nearest(t *Tree, p []float64, count, before int) []Neighbor {
	s.tree, s.point, s.before = t, p, int32(before)
	s.count, s.found = count, s.found[:0]
	s.limit = Neighbor{Squared: math.Inf(1), Index: math.MaxInt32}
	s.leaves = mostLeaves + count
	if count > 0 {
		s.visit(0, 0)
	}
	return s.found
}

// visit searches node n, whose box is at the given squared distance.
func (s *Search) visit(n int, squared float64) {
	t := s.tree
	first := t.nodes[n].first
	if first >= s.before || !(Neighbor{squared, first}).closerThan(s.limit) || (s.leaves <= 0 && !s.Exact) {
		return
	}
	if t.isLeaf(n) {
		s.read(t.nodes[n])
		return
	}
	left, right := t.boxDistance(2*n+1, s.point), t.boxDistance(2*n+2, s.point)
	if left < right || (left == right && t.nodes[2*n+1].first == first) {
		s.visit(2*n+1, left)
		s.visit(2*n+2, right)
	} else {
		s.visit(2*n+2, right)
		s.visit(2*n+1, left)
	}
}

func (s *Search) read(leaf node) {
	s.leaves--
	for place := int(leaf.from); place < int(leaf.to); place++ {
		candidate := Neighbor{squaredDistance(s.point, s.tree.point(place)), s.tree.indices[place]}
		if candidate.closerThan(s.limit) && candidate.Index < s.before {
			s.insert(candidate)
		}
	}
}

func (s *Search) insert(candidate Neighbor) {
	if len(s.found) < s.count {
		s.found = append(s.found, candidate)
	}
	found := s.found
	i := len(found) - 1
	for ; i > 0 && candidate.closerThan(found[i-1]); i-- {
		found[i] = found[i-1]
	}
	found[i] = candidate
	if len(found) == s.count {
		s.limit = found[len(found)-1]
	}
}
