// Package nearest finds the nearest neighbours of points, and puts points in
// maximin order, by a k-d tree (Friedman, Bentley and Finkel 1977). Distances
// are Euclidean. Ties go to the lower index, so results depend on the points alone.
package nearest

import "example.com/covary/internal/numeric/points"

const leafSize = 16

// Tree is a balanced k-d tree. It is immutable, and safe for concurrent use.
// Node 0 is the root, and the children of node i are 2i+1 and 2i+2.
type Tree struct {
	dim         int
	indices     []int32   // of the points, leaf by leaf
	coordinates []float64 // point by point, in the order of indices
	nodes       []node
	boxes       []float64 // for each node, the lowest and highest value of each coordinate
}

// node holds the points at the places from ≤ i < to.
type node struct {
	from, to int32
	first    int32 // the lowest index among them
}

// NewTree indexes x, which is not empty, in O(N log N) time.
func NewTree(x points.Set) *Tree {
	leaves := 1
	for leaves*leafSize < x.Len {
		leaves *= 2
	}
	t := &Tree{dim: x.Dim, indices: make([]int32, x.Len), nodes: make([]node, 2*leaves-1)}
	t.boxes = make([]float64, 2*x.Dim*len(t.nodes))
	for i := range t.indices {
		t.indices[i] = int32(i)
	}
	t.build(x, 0, 0, x.Len, make([]float64, x.Len))
	t.coordinates = make([]float64, x.Len*x.Dim)
	for place, index := range t.indices {
		x.Point(t.point(place), int(index))
	}
	return t
}

// Indices lists all the points so that those close in the list are close in
// space. The caller must not change it.
func (t *Tree) Indices() []int32 { return t.indices }

func (t *Tree) isLeaf(n int) bool         { return 2*n+1 >= len(t.nodes) }
func (t *Tree) point(place int) []float64 { return t.coordinates[place*t.dim:][:t.dim] }
func (t *Tree) box(n int) []float64       { return t.boxes[2*n*t.dim:][:2*t.dim] }

// build halves the points of node n across the widest side of their box.
func (t *Tree) build(x points.Set, n, from, to int, keys []float64) {
	indices, box := t.indices[from:to], t.box(n)
	widest := 0
	for d := range x.Dim {
		box[2*d], box[2*d+1] = extent(x.Column(d), indices)
		if box[2*d+1]-box[2*d] > box[2*widest+1]-box[2*widest] {
			widest = d
		}
	}
	t.nodes[n] = node{from: int32(from), to: int32(to), first: indices[0]}
	if t.isLeaf(n) {
		for _, index := range indices {
			t.nodes[n].first = min(t.nodes[n].first, index)
		}
		return
	}
	column := x.Column(widest)
	for i, index := range indices {
		keys[i] = column[index]
	}
	half := len(indices) / 2
	partition(keys[:len(indices)], indices, half)
	t.build(x, 2*n+1, from, from+half, keys)
	t.build(x, 2*n+2, from+half, to, keys)
	t.nodes[n].first = min(t.nodes[2*n+1].first, t.nodes[2*n+2].first)
}

func extent(column []float64, indices []int32) (low, high float64) {
	low, high = column[indices[0]], column[indices[0]]
	for _, index := range indices {
		if v := column[index]; v < low {
			low = v
		} else if v > high {
			high = v
		}
	}
	return low, high
}

// partition moves the k lowest keys to the front, with their indices (Hoare's
// selection). Its pivots are scattered, so that no order of real data is slow.
func partition(keys []float64, indices []int32, k int) {
	state := uint64(len(keys))
	for low, high := 0, len(keys)-1; low < high; {
		state = state*6364136223846793005 + 1442695040888963407
		pivot := keys[low+int((state>>32)*uint64(high-low+1)>>32)]
		i, j := low, high
		for i <= j {
			for keys[i] < pivot {
				i++
			}
			for keys[j] > pivot {
				j--
			}
			if i <= j {
				keys[i], keys[j] = keys[j], keys[i]
				indices[i], indices[j] = indices[j], indices[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}

// boxDistance returns the squared distance from p to the box of node n.
func (t *Tree) boxDistance(n int, p []float64) (sum float64) {
	box := t.box(n)
	for d, v := range p {
		if gap := box[2*d] - v; gap > 0 {
			sum += gap * gap
		} else if gap := v - box[2*d+1]; gap > 0 {
			sum += gap * gap
		}
	}
	return sum
}

func squaredDistance(p, q []float64) (sum float64) {
	q = q[:len(p)]
	for d, v := range p {
		gap := v - q[d]
		sum += gap * gap
	}
	return sum
}
