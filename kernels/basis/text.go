package basis

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/numeric/points"
)

// Format returns the text that [Parse] reads back as b, bit for bit. A closure
// or another package's basis has none; the error then matches gp.ErrUnsupported.
func Format(b Basis) (string, error) {
	if err := Check(b, 0); err != nil {
		return "", err
	}
	sum := expr.Node{Kind: expr.Sum}
	for _, part := range parts(b) {
		n, ok := part.(named)
		if !ok {
			return "", fmt.Errorf("%w: a basis written in Go has no text form; use a named basis, or keep the model in code",
				fault.ErrUnsupported)
		}
		call := n.call()
		if _, never := n.family.(indicators); !n.bias && !never {
			call.Items = append(call.Items, expr.NewCall("false").Named("bias"))
		}
		sum.Items = append(sum.Items, call)
	}
	return sum.String(), nil
}

// Parse reads the text form shown in the package's overview. Settings that are
// left out are degree=3, count=9, min=0, max=1, harmonics=3 and period=1; width
// is the distance between neighbouring centres, and 1 for radial.
func Parse(text string) (Basis, error) {
	return parse(text, defaults{low: 0, high: 1, period: 1}, 0)
}

// Complete is [Parse] with the left-out settings taken from the rows of x: min
// and max are their range, and period is twice its length, so that the two ends
// of the data are not tied together. The result is checked against x's columns.
func Complete(text string, x mat.Matrix) (Basis, error) {
	set, err := points.FromMatrix(x)
	if err != nil {
		return nil, err
	}
	if set.Len == 0 {
		return Parse(text)
	}
	low, high := slices.Min(set.Column(0)), slices.Max(set.Column(0))
	return parse(text, defaults{low: low, high: high, period: cmp.Or(2*(high-low), 1)}, set.Dim)
}

// defaults holds the values of those left-out settings that have units.
type defaults struct{ low, high, period float64 }

func parse(text string, d defaults, columns int) (Basis, error) {
	node, err := expr.Parse(text)
	if err != nil {
		return nil, err
	}
	b, err := d.read(node)
	if err != nil {
		return nil, err
	}
	if err := Check(b, columns); err != nil {
		return nil, err
	}
	return b, nil
}

func (d defaults) read(node expr.Node) (Basis, error) {
	switch node.Kind {
	case expr.Call:
		return d.readCall(node)
	case expr.Sum:
		bases := make([]Basis, len(node.Items))
		for i, item := range node.Items {
			var err error
			bases[i], err = d.read(item)
			if err != nil {
				return nil, err
			}
		}
		return Concat(bases...), nil
	default:
		return nil, node.Errorf("expected a basis such as polynomial(degree=3), or several joined by +")
	}
}

func (d defaults) readCall(node expr.Node) (Basis, error) {
	var f family
	var a arguments
	switch node.Name {
	case "polynomial":
		a = bind(node, "degree", "bias")
		f = monomials{argument(&a, "degree", expr.Node.Int, 3)}
	case "gaussian", "sigmoid":
		a = bind(node, "count", "min", "max", "width", "bias")
		s := spaced{shape: node.Name, count: argument(&a, "count", expr.Node.Int, 9)}
		s.low, s.high = argument(&a, "min", expr.Node.Float, d.low), argument(&a, "max", expr.Node.Float, d.high)
		s.width = argument(&a, "width", expr.Node.Float, cmp.Or(spacing(s.count, s.low, s.high), 1))
		f = s
	case "fourier":
		a = bind(node, "harmonics", "period", "bias")
		f = waves{argument(&a, "harmonics", expr.Node.Int, 3), argument(&a, "period", expr.Node.Float, d.period)}
	case "radial":
		a = bind(node, "centers", "width", "bias")
		f = bumps{argument(&a, "centers", readRows, nil), argument(&a, "width", expr.Node.Float, 1)}
	case "linear":
		a = bind(node, "columns", "bias")
		f = picked(argument(&a, "columns", readColumns, []int{0}))
	case "onehot":
		a = bind(node, "column", "levels", "slopes")
		column, levels := argument(&a, "column", expr.Node.Int, 0), argument(&a, "levels", expr.Node.Int, 2)
		slopes := argument(&a, "slopes", readColumns, nil)
		return OneHot(column, levels, slopes...), a.err
	default:
		return nil, node.Unknown("basis", node.Name, []string{"polynomial", "gaussian", "sigmoid", "fourier", "radial", "linear", "onehot"})
	}
	bias := argument(&a, "bias", expr.Node.Bool, true)
	return named{f, bias}, a.err
}

// arguments holds the arguments of a call, and the first fault found in them.
type arguments struct {
	nodes map[string]expr.Node
	err   error
}

func bind(call expr.Node, names ...string) arguments {
	nodes, err := call.Bind(names...)
	return arguments{nodes, err}
}

func argument[T any](a *arguments, name string, read func(expr.Node) (T, error), omitted T) T {
	node, given := a.nodes[name]
	if !given {
		return omitted
	}
	value, err := read(node)
	a.err = cmp.Or(a.err, err)
	return value
}

func readRows(list expr.Node) ([][]float64, error) {
	rows := make([][]float64, len(list.Elements()))
	for i, item := range list.Elements() {
		var err error
		rows[i], err = item.Floats()
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}
