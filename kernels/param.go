package kernels

import (
	"fmt"
	"math"
	"slices"
)

// Kind says in what units a parameter is, and so where to look for its value.
type Kind int

// The kinds of parameter.
const (
	Unitless Kind = iota // none of the others
	Variance             // in squared units of the output
	Length               // a distance, in units of the input
	Period               // a repeat distance, in units of the input
	Location             // a place on the input's axis; signed
	Loading              // a weight without units; signed
	Angle                // a direction, in degrees; signed
)

// Signed reports whether a parameter of this kind may be zero or negative. It
// is then fitted as it is, where the others are fitted in their logarithms.
func (k Kind) Signed() bool { return k == Location || k == Loading || k == Angle }

// String returns the kind's name in lower case.
func (k Kind) String() string {
	switch k {
	case Variance:
		return "variance"
	case Length:
		return "length"
	case Period:
		return "period"
	case Location:
		return "location"
	case Loading:
		return "loading"
	case Angle:
		return "angle"
	default:
		return "unitless"
	}
}

// Param is a parameter in the user's own units. Unless its kind is signed its
// value is positive, except that the variance, offset or bias of a built-in
// kernel may be 0, and fitting then leaves it there.
type Param struct {
	Name  string
	Value float64
	Kind  Kind
	// Min and Max limit fitting. 0 stands for no limit; for a signed kind it does
	// so only if both are 0, and otherwise −Inf and +Inf do. See [Param.Limits].
	Min, Max float64
	// Fixed keeps the value out of fitting.
	Fixed bool
	// Prior is where the value is believed to lie, with probability 95%: the prior is
	// log-normal, or for a signed kind normal. The zero value states none.
	Prior Interval
}

// Interval is the values from Low to High.
type Interval struct{ Low, High float64 }

// Limits returns the range that Min and Max leave to the value. A side without
// a limit is infinite, or 0 below a positive parameter.
func (p Param) Limits() (low, high float64) {
	switch {
	case p.Kind.Signed() && p.Min == 0 && p.Max == 0:
		return math.Inf(-1), math.Inf(1)
	case !p.Kind.Signed() && p.Max == 0:
		return p.Min, math.Inf(1)
	}
	return p.Min, p.Max
}

// Params returns the parameters of k, from left to right, fixed ones included.
// Names are unique: "rbf.length", "rbf.length[1]" for one of several lengths,
// "rbf#2.length" where a kernel occurs more than once, and "rbf.variance" for
// the constant in front of a kernel.
func Params(k Kernel) []Param {
	leaves := leavesOf(peek(k), nil)
	counts, seen := map[string]int{}, map[string]int{}
	for _, leaf := range leaves {
		counts[leaf.Name]++
	}
	var params []Param
	for _, leaf := range leaves {
		label := leaf.Name
		if seen[leaf.Name]++; counts[leaf.Name] > 1 {
			label = fmt.Sprintf("%s#%d", label, seen[leaf.Name])
		}
		for _, p := range leaf.Params {
			p.Name = label + "." + p.Name
			params = append(params, p)
		}
	}
	return params
}

// leavesOf appends the leaves under n, giving a constant factor's variance to
// the leaf that it stands in front of.
func leavesOf(n Node, leaves []Node) []Node {
	if len(n.Parts) == 0 {
		return append(leaves, n)
	}
	bare := false // whether the previous part is a constant factor
	for _, part := range n.Parts {
		at, node := len(leaves), peek(part)
		leaves = leavesOf(node, leaves)
		if bare && len(leaves) == at+1 && !slices.ContainsFunc(leaves[at].Params, isNamedVariance) {
			leaves[at-1] = Node{Name: leaves[at].Name, Params: slices.Concat(leaves[at-1].Params, leaves[at].Params)}
			leaves = leaves[:at]
		}
		bare = n.Name == productName && node.Name == constantForm.name
	}
	return leaves
}

func isNamedVariance(p Param) bool { return p.Name == "variance" }

// WithParams returns k with new parameter values, in the order of [Params].
// Bounds and fixed flags stay. Whether the values are valid is for [Check] to say.
func WithParams(k Kernel, values []float64) (Kernel, error) {
	if hasNil(k) {
		return nil, errNil
	}
	params := appendParams(nil, k)
	if len(values) != len(params) {
		return nil, fmt.Errorf("%w: %d values for a kernel with %d parameters", ErrModel, len(values), len(params))
	}
	for i, v := range values {
		params[i].Value = v
	}
	return lift(k).with(params), nil
}

// appendParams is Params without the cost of naming.
func appendParams(params []Param, k Kernel) []Param {
	n := peek(k)
	params = append(params, n.Params...)
	for _, part := range n.Parts {
		params = appendParams(params, part)
	}
	return params
}

// renamed returns a copy of params under the names of like.
func renamed(params, like []Param) []Param {
	params = slices.Clone(params)
	for i := range params {
		params[i].Name = like[i].Name
	}
	return params
}

func valuesOf(params []Param) []float64 {
	values := make([]float64, len(params))
	for i, p := range params {
		values[i] = p.Value
	}
	return values
}

func (i Interval) suits(kind Kind) bool {
	return i.Low < i.High && !math.IsInf(i.High-i.Low, 0) && (kind.Signed() || i.Low > 0)
}

// check validates p as a parameter of the named kernel.
func (p Param) check(kernel string, mayBeZero bool) error {
	const smallest, largest = 1e-300, 1e300 // so that reciprocals are finite
	low, high := p.Limits()
	signed := p.Kind.Signed()
	var problem string
	switch {
	case signed && !(math.Abs(p.Value) <= largest):
		problem = "it must be a number between -1e300 and 1e300"
	case !signed && !(p.Value >= smallest && p.Value <= largest) && (!mayBeZero || p.Value != 0):
		problem = "it must be a positive number between 1e-300 and 1e300"
	case signed && !(low <= high):
		problem = fmt.Sprintf("its bounds %v and %v must be in order", p.Min, p.Max)
	case !signed && !(low >= 0 && low <= high):
		problem = fmt.Sprintf("its bounds %v and %v must be in order and not negative", p.Min, p.Max)
	case p.Prior != Interval{} && !p.Prior.suits(p.Kind):
		problem = fmt.Sprintf("its prior, from %v to %v, is no range of its values", p.Prior.Low, p.Prior.High)
	case p.Value < low:
		problem = fmt.Sprintf("that is below its lower bound %v", low)
	case p.Value > high:
		problem = fmt.Sprintf("that is above its upper bound %v", high)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s.%s is %v; %s", ErrModel, kernel, p.Name, p.Value, problem)
}
