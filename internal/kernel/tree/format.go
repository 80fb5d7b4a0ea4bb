package tree

import (
	"slices"
	"strings"

	"example.com/covary/internal/kernel/expr"
)

// firstNames are all the names that the kernels and trends of a format-1 model
// file may use. The list is closed: a release that reads only format 1 knows no others.
var firstNames = strings.Fields(`arcsine basis brownian constant cosine linear matern matern12 matern32 matern52
	periodic polynomial rbf rq select fixed bounded gaussian sigmoid fourier radial true false`)

// FitsFormat1 reports whether a model file of format 1 can hold the text of a kernel or a basis.
func FitsFormat1(text string) bool {
	n, err := expr.Parse(text)
	return err == nil && !usesNewName(n)
}

func usesNewName(n expr.Node) bool {
	// Of the two named linear, format 1 has the kernel and not the basis.
	linearBasis := n.Name == "linear" && len(n.Items) > 0 && n.Items[0].Key == "columns"
	return linearBasis || (n.Kind == expr.Call && !slices.Contains(firstNames, n.Name)) || slices.ContainsFunc(n.Items, usesNewName)
}
