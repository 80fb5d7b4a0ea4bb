// Package tree reads a kernel as a tree whose nodes know their traits, their
// place among the parameters, and the input columns that they see.
package tree

import (
	"slices"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/kernels"
)

// Node is a kernel with its parts.
type Node struct {
	Kernel kernels.Kernel
	Name   string
	traits.Traits
	// Own are the node's own parameters, under their short names. From and To
	// are the place, in the whole kernel's list, of those and its parts'.
	Own      []kernels.Param
	From, To int
	Columns  []int // the data's columns that it sees
	Parts    []*Node
}

// New returns the tree of k, which has been checked against that many input columns.
func New(k kernels.Kernel, columns int) *Node {
	root := new(Node)
	root.Reset(k, columns)
	return root
}

// Reset makes n the tree that [New] returns, in the memory of its present nodes.
func (n *Node) Reset(k kernels.Kernel, columns int) {
	all := make([]int, columns)
	for c := range all {
		all[c] = c
	}
	n.fill(k, 0, all)
}

// TraitsOf returns the traits of k's top node.
func TraitsOf(k kernels.Kernel) traits.Traits {
	// A sum of one is that one, lifted to a Provider if it is from another package.
	return kernels.Sum(k).(traits.Provider).Traits()
}

func (n *Node) fill(k kernels.Kernel, from int, columns []int) {
	described, old := kernels.Describe(k), n.Parts
	*n = Node{Kernel: k, Name: described.Name, Traits: TraitsOf(k), Own: described.Params, From: from, Columns: columns}
	n.To = from + len(n.Own)
	if n.Picks != nil && len(columns) > 0 {
		n.Columns = nil
		for _, pick := range n.Picks {
			n.Columns = append(n.Columns, columns[pick])
		}
	}
	for len(old) < len(described.Parts) {
		old = append(old, new(Node))
	}
	n.Parts = old[:len(described.Parts)]
	for i, part := range n.Parts {
		part.fill(described.Parts[i], n.To, n.Columns)
		n.To = part.To
	}
	if n.Globe {
		n.moveToGlobe()
	}
}

// moveToGlobe withdraws what the nodes say of flat inputs, as it is untrue of degrees.
func (n *Node) moveToGlobe() {
	n.Globe, n.Stationary, n.Spectrum = true, n.Constant, nil
	if !n.Constant {
		n.StateSpace = traits.StateSpace{}
	}
	for _, part := range n.Parts {
		part.moveToGlobe()
	}
}

// GlobeColumns returns the longitude and the latitude that the first node on the globe reads, or nil.
func (n *Node) GlobeColumns() []int {
	if n.Globe {
		return n.Columns
	}
	for _, part := range n.Parts {
		if columns := part.GlobeColumns(); columns != nil {
			return columns
		}
	}
	return nil
}

// Leaves returns the nodes under n that have no parts, from left to right.
func (n *Node) Leaves() (leaves []*Node) {
	if len(n.Parts) == 0 {
		return []*Node{n}
	}
	for _, part := range n.Parts {
		leaves = append(leaves, part.Leaves()...)
	}
	return leaves
}

// Summands returns the parts of a sum, or else n alone.
func (n *Node) Summands() []*Node {
	if n.Operator == traits.Sum {
		return n.Parts
	}
	return []*Node{n}
}

// HasCustom reports whether any leaf is from another package.
func (n *Node) HasCustom() bool {
	return slices.ContainsFunc(n.Leaves(), func(leaf *Node) bool { return leaf.Custom })
}

// AllStationary reports whether every leaf is stationary.
func (n *Node) AllStationary() bool {
	if len(n.Parts) == 0 {
		return n.Stationary
	}
	return !slices.ContainsFunc(n.Parts, func(part *Node) bool { return !part.AllStationary() })
}

// CodeColumns returns, in order, the data's columns that some leaf reads as codes.
func (n *Node) CodeColumns() (columns []int) {
	for _, leaf := range n.Leaves() {
		if leaf.Codes {
			columns = append(columns, leaf.Columns...)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Count returns how many of the node's own parameters are of the given kind.
func (n *Node) Count(kind kernels.Kind) (count int) {
	for _, p := range n.Own {
		if p.Kind == kind {
			count++
		}
	}
	return count
}

// ColumnsOf returns the data's columns in whose units the node's own parameter i
// is: one of them if it is one of a length for each, and else all that it sees.
func (n *Node) ColumnsOf(i int) []int {
	if n.Own[i].Kind != kernels.Length || n.Count(kernels.Length) != len(n.Columns) || n.Count(kernels.Angle) > 0 {
		return n.Columns
	}
	first := slices.IndexFunc(n.Own, func(p kernels.Param) bool { return p.Kind == kernels.Length })
	return n.Columns[i-first:][:1]
}
