package hyper

import (
	"math"

	"example.com/covary/internal/kernel/tree"
)

// Offset is an input that lies far from zero under a kernel made of its powers.
// There the powers are all nearly the same line: the curvature that the data can
// show is a tiny part of the kernel's variance.
type Offset struct {
	Leaf   *tree.Node
	Column int
	// Share is about that part, for the highest power.
	Share float64
}

// Offsets returns those of the leaves under n, at most one for each.
func (s *Space) Offsets(n *tree.Node) (offsets []Offset) {
	for _, leaf := range n.Leaves() {
		if leaf.Degree < 2 {
			continue
		}
		worst := Offset{Leaf: leaf, Share: 1}
		for _, index := range leaf.Columns {
			c := s.Stats.Columns[index]
			// A monic polynomial can stay within 2·(span/4)^degree of zero (Chebyshev).
			share := math.Pow(c.Span/4/math.Abs(c.Mean), 2*float64(leaf.Degree))
			if !c.Constant && math.Abs(c.Mean) > c.Span && share < worst.Share {
				worst.Column, worst.Share = index, share
			}
		}
		if worst.Share < 1 {
			offsets = append(offsets, worst)
		}
	}
	return offsets
}

// headroom returns how many times the data's variance a summand may need before
// its highest powers show, as far as double precision can follow.
func (s *Space) headroom(summand *tree.Node) float64 {
	factor := 1.0
	for _, offset := range s.Offsets(summand) {
		factor /= offset.Share
	}
	return min(factor, 1e12)
}
