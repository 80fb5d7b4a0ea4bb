package kernels

import "example.com/covary/kernels/basis"

// The names of the nodes that have no entry in the catalog.
const (
	sumName     = "sum"
	productName = "product"
	customName  = "custom"
)

// Node is the top of a kernel, read as a tree.
type Node struct {
	// Name is "sum", "product", "select", "constant", the name of any other
	// kernel in expressions, or "custom" for a kernel from another package.
	Name string
	// Params are the node's own parameters under their short names, such as
	// "length" or "length[0]". Nodes with parts have none.
	Params []Param
	// Settings are the arguments that are never fitted: "nu", "center",
	// "degree", "levels", "rank", and the "columns" of a select.
	Settings map[string][]float64
	// Parts are the operands of a sum, product, select, earth or warp.
	Parts []Kernel
	// Basis holds the functions of a "basis" node.
	Basis basis.Basis
	// Custom is the user's own value behind a "custom" node.
	Custom Kernel
}

// Describe returns the top node of k. Changing the node does not change k.
func Describe(k Kernel) Node { return lift(k).describe() }

// peek is Describe without the settings, and without copies. A fit walks the kernel several times at every step.
func peek(k Kernel) Node {
	switch k := k.(type) {
	case leaf:
		return Node{Name: k.form.name, Params: k.params}
	case selection:
		return Node{Name: selectName, Parts: []Kernel{k.inner}}
	}
	return Describe(k)
}

// Summands returns the terms of a sum, or else k alone.
func Summands(k Kernel) []Kernel {
	if n := Describe(k); n.Name == sumName {
		return n.Parts
	}
	return []Kernel{k}
}
