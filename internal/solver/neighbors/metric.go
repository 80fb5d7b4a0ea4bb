package neighbors

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// metric maps inputs to a space where the nearest points are the most correlated
// (Katzfuss, Guinness and Lawrence 2022).
type metric struct {
	// scales has one for each column, and a last one for distances on the globe.
	// The largest is 1.
	scales []float64
	globe  []int // the longitude and the latitude, or nil
}

func (s Solver) metric(p solver.Problem) metric {
	plain := metric{scales: append(slices.Repeat([]float64{1}, p.X.Dim), 0)}
	if s.KeepOrder {
		return plain
	}
	guide := s.Guide
	if guide == nil {
		guide = p.Kernel
	}
	root := tree.New(guide, p.X.Dim)
	m := metric{scales: make([]float64, p.X.Dim+1), globe: root.GlobeColumns()}
	addRates(m.scales, root, 1, p.X)
	fastest := slices.Max(m.scales)
	if !(fastest > 0) || math.IsInf(fastest, 0) {
		return plain
	}
	for d, rate := range m.scales {
		m.scales[d] = coarsely(rate / fastest)
	}
	return m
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
	if node.Globe {
		rates[x.Dim] = math.Hypot(rates[x.Dim], sd/lengthOnGlobe(node))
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
		return ((leaf.Stationary || leaf.Globe) && !leaf.Constant && !leaf.Codes) || leaf.Custom || leaf.StateSpace.Process == traits.Walk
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

func lengthOnGlobe(leaf *tree.Node) float64 {
	for _, param := range leaf.Own {
		if param.Kind == kernels.Length {
			return param.Value
		}
	}
	return globe.Radius
}

func (m metric) equal(other metric) bool {
	return slices.Equal(m.scales, other.scales) && slices.Equal(m.globe, other.globe)
}

// place returns the points of x in the metric's space, which leaves out the columns that do not count.
func (m metric) place(x points.Set) points.Set {
	placed := points.Set{Len: x.Len, Stride: x.Len}
	add := func(column []float64, scale float64) {
		if scale > 0 {
			placed.Data, placed.Dim = append(placed.Data, column...), placed.Dim+1
			vecmath.Scale(placed.Column(placed.Dim-1), column, scale)
		}
	}
	for d := range x.Dim {
		add(x.Column(d), m.scales[d])
	}
	if m.globe != nil {
		inSpace := globe.Place(make([]float64, 3*x.Len), x.Column(m.globe[0]), x.Column(m.globe[1]))
		for d := range inSpace.Dim {
			add(inSpace.Column(d), m.scales[x.Dim])
		}
	}
	return placed
}
