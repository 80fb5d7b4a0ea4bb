package optimize

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// part is a node of a kernel's tree, with its place among the model's
// parameters and input columns.
type part struct {
	kernel   kernels.Kernel
	node     kernels.Node
	from, to int   // its parameters, those of its parts included
	columns  []int // the data's columns that it sees
	parts    []*part
}

func newTree(k kernels.Kernel, columns int) *part { return newPart(k, 0, upTo(columns)) }

func newPart(k kernels.Kernel, from int, columns []int) *part {
	p := &part{kernel: k, node: kernels.Describe(k), from: from, columns: columns}
	p.to = from + len(p.node.Params)
	if p.node.Name == "select" {
		p.columns = nil
		for _, c := range p.node.Settings["columns"] {
			p.columns = append(p.columns, columns[int(c)])
		}
	}
	for _, inner := range p.node.Parts {
		child := newPart(inner, p.to, p.columns)
		p.parts, p.to = append(p.parts, child), child.to
	}
	return p
}

func (p *part) leaves() (leaves []*part) {
	if len(p.parts) == 0 {
		return []*part{p}
	}
	for _, child := range p.parts {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

// summands returns the parts of a sum, or else p alone.
func (p *part) summands() []*part {
	if p.node.Name == "sum" {
		return p.parts
	}
	return []*part{p}
}

// dials returns the parameters that, all multiplied by one factor, multiply p by
// it. It reports false if those that may be changed cannot do that.
func (p *part) dials(open func(i int) bool) (dials []int, ok bool) {
	if p.node.Name == "sum" {
		ok = true
		for _, child := range p.parts {
			more, found := child.dials(open)
			dials, ok = append(dials, more...), ok && found
		}
		return dials, ok
	}
	for _, child := range p.parts {
		if dials, ok := child.dials(open); ok {
			return dials, true
		}
	}
	for i, param := range p.node.Params {
		if param.Kind == kernels.Variance && open(p.from+i) {
			return []int{p.from + i}, true
		}
	}
	return nil, p.node.Name == "constant" && p.node.Params[0].Value == 0
}

// balancer sets a kernel's variances so that it has a given size on the data,
// whatever the units of its factors.
type balancer struct {
	values []float64
	open   func(i int) bool
	probe  points.Set
	share  func() float64 // of a sum's target that one of its terms gets
}

// balance aims p's mean prior variance at target, and returns what it came to.
func (b balancer) balance(p *part, target float64) (variance float64) {
	switch {
	case p.node.Name == "sum":
		for _, child := range p.parts {
			variance += b.balance(child, target*b.share())
		}
		return variance
	case len(p.parts) > 0:
		lead := max(0, slices.IndexFunc(p.parts, func(child *part) bool {
			dials, _ := child.dials(b.open)
			return len(dials) > 0
		}))
		variance = 1
		for i, child := range p.parts {
			if i != lead {
				variance *= b.balance(child, 1)
			}
		}
		return variance * b.balance(p.parts[lead], target/variance)
	}
	variance = b.measure(p)
	if dials, _ := p.dials(b.open); len(dials) > 0 {
		if value := b.values[dials[0]] / variance * target; value > 1e-300 && value < 1e300 {
			b.values[dials[0]] = value
			return target
		}
	}
	return variance
}

// measure returns the mean prior variance of a leaf, or NaN if it has none.
func (b balancer) measure(leaf *part) float64 {
	k, err := kernels.WithParams(leaf.kernel, b.values[leaf.from:leaf.to])
	if err != nil {
		return math.NaN()
	}
	point, variances := make([]float64, len(leaf.columns)), make([]float64, b.probe.Len)
	for i := range variances {
		for d, c := range leaf.columns {
			point[d] = b.probe.At(i, c)
		}
		variances[i] = k.Eval(point, point)
	}
	return stat.Mean(variances, nil)
}
