package inputs

import (
	"slices"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels"
)

// wrapAngles makes each kernel of distance k under n that sees angles into k of its other
// columns, times a periodic kernel of each angle with a period of 360.
func wrapAngles(n *expr.Node, columns []Column) error {
	isAngle := func(c int) bool { return columns[c].Angle }
	circle, err := expr.Parse("periodic(period=fixed(360))")
	if err != nil {
		return err
	}
	return visitLeaves(n, indices(len(columns)), false, func(leaf *expr.Node, seen []int, _ bool) error {
		if !slices.ContainsFunc(seen, isAngle) || !isOfDistance(*leaf) {
			return nil
		}
		var factors []expr.Node
		if others := slices.DeleteFunc(slices.Clone(seen), isAngle); len(others) > 0 {
			factors = append(factors, narrowed(*leaf, others, seen))
		}
		for _, c := range seen {
			if isAngle(c) {
				factors = append(factors, narrowed(circle, []int{c}, seen))
			}
		}
		*leaf = expr.Node{Kind: expr.Product, Items: factors}
		return nil
	})
}

// isOfDistance reports whether a leaf fades with distance, and has no cycle of its own.
func isOfDistance(leaf expr.Node) bool {
	has := func(kind kernels.Kind) bool {
		return slices.ContainsFunc(kernels.Params(bare(leaf)), func(p kernels.Param) bool { return p.Kind == kind })
	}
	own := traitsOf(leaf)
	return own.Stationary && !own.Globe && !own.Codes && has(kernels.Length) && !has(kernels.Period)
}
