package neighbors

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// metric maps inputs to a space where the nearest points are the most correlated
// (Katzfuss, Guinness and Lawrence 2022).
type metric struct {
	scales []float64 // one for each column; the largest is 1
}

func (s Solver) metric(p solver.Problem) metric {
	scales := slices.Repeat([]float64{1}, p.X.Dim)
	if s.KeepOrder {
		return metric{scales}
	}
	guide := s.Guide
	if guide == nil {
		guide = p.Kernel
	}
	rates := make([]float64, p.X.Dim)
	addRates(rates, tree.New(guide, p.X.Dim), 1, p.X)
	if fastest := slices.Max(rates); fastest > 0 && !math.IsInf(fastest, 0) {
		for d, rate := range rates {
			scales[d] = coarsely(rate / fastest)
		}
	}
	return metric{scales}
}

// coarsely rounds to a power of √2. Finer distinctions do not improve the sets,
// and without them a small change of a length rarely changes the sets at all.
func coarsely(ratio float64) float64 { return math.Exp2(math.Round(2*math.Log2(ratio)) / 2) }

// addRates adds to rates how fast the node's functions change along each column,
// if their standard deviation is sd. Independent parts add in squares.
func addRates(rates []float64, node *tree.Node, sd float64, x points.Set) {
	if node.Operator == traits.Product {
		for _, part := range node.Parts {
			if part.Constant {
				sd *= math.Sqrt(part.Own[0].Value)
			}
		}
	}
	for _, part := range node.Parts {
		// A few numbers settle a line or an offset for each category, wherever the rows lie.
		if node.Operator != traits.Sum || isLocal(part) || !isLocal(node) {
			addRates(rates, part, sd, x)
		}
	}
	if len(node.Parts) > 0 || node.Constant {
		return
	}
	for _, d := range node.Columns {
		if length := lengthAlong(node, d, x); length > 0 {
			rates[d] = math.Hypot(rates[d], sd/length)
		}
	}
}

// isLocal reports whether near rows can tell more about the node's functions than far ones.
func isLocal(node *tree.Node) bool {
	return slices.ContainsFunc(node.Leaves(), func(leaf *tree.Node) bool {
		return (leaf.Stationary && !leaf.Constant && !leaf.Codes) || leaf.Custom || leaf.StateSpace.Process == traits.Walk
	})
}

// lengthAlong returns the distance along column d over which a leaf's functions
// change. For a leaf that names none, that is the spread of the column.
func lengthAlong(leaf *tree.Node, d int, x points.Set) float64 {
	if leaf.Codes {
		return 0.25 // rows of another category are far away
	}
	for i, param := range leaf.Own {
		switch {
		case param.Kind == kernels.Length && isLocal(leaf) && slices.Contains(leaf.ColumnsOf(i), d):
			return param.Value
		case param.Kind == kernels.Period:
			return param.Value / (2 * math.Pi)
		}
	}
	return stat.PopStdDev(x.Column(d), nil)
}

func (m metric) equal(other metric) bool { return slices.Equal(m.scales, other.scales) }

// place returns the points of x in the metric's space.
func (m metric) place(x points.Set) points.Set {
	placed := points.New(x.Len, x.Dim)
	for d, scale := range m.scales {
		vecmath.Scale(placed.Column(d), x.Column(d), scale)
	}
	return placed
}
