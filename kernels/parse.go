package kernels

import (
	"math"

	"example.com/covary/internal/kernel/expr"
)

// Parse reads a kernel expression: the names of [Catalog] joined by +, * and
// brackets. A number is a constant, so 2.5*k has variance 2.5. Arguments go by
// name or position; a parameter that is left out is 1. A parameter may be
// written fixed(v), or bounded(v, min, max) with inf for no upper limit, and
// -inf for no lower limit on a signed one.
//
// The text may have up to 1 MiB and 64 levels of brackets. An error in it
// points at its place.
func Parse(text string) (Kernel, error) {
	tree, err := expr.Parse(text)
	if err != nil {
		return nil, err
	}
	k, err := read(tree)
	if err == nil {
		err = Check(k, nil)
	}
	if err != nil {
		return nil, err
	}
	return k, nil
}

func read(n expr.Node) (term, error) {
	switch {
	case n.Kind == expr.Sum:
		return readOperands(n, Sum)
	case n.Kind == expr.Product:
		return readOperands(n, Product)
	case n.Kind == expr.List:
		return nil, n.Errorf("expected a kernel, found a list")
	case n.Kind == expr.Quoted:
		return nil, n.Errorf("expected a kernel, found text in quotes")
	case n.Kind == expr.Number || n.Name == "fixed" || n.Name == "bounded":
		return constantForm.read(n, map[string]expr.Node{"variance": n})
	case n.Name == "white" || n.Name == "noise" || n.Name == "whitekernel":
		return nil, n.Errorf("noise is not a kernel: it belongs to the model, as gp.Model.Noise in Go; " +
			"gpdemo fits it always, and --noise sets it")
	}
	w, ok := vocabulary[n.Name]
	if !ok {
		return nil, n.Unknown("kernel", n.Name, knownNames())
	}
	args, err := n.Bind(w.Args...)
	if err != nil {
		return nil, err
	}
	return w.read(n, args)
}

func readOperands(n expr.Node, combine func(...Kernel) Kernel) (term, error) {
	parts := make([]Kernel, len(n.Items))
	for i, item := range n.Items {
		var err error
		parts[i], err = read(item)
		if err != nil {
			return nil, err
		}
	}
	return lift(combine(parts...)), nil
}

func (f *form) read(_ expr.Node, args map[string]expr.Node) (_ term, err error) {
	settings := make([][]float64, len(f.settings))
	for i, s := range f.settings {
		if arg, given := args[s.name]; given {
			settings[i], err = arg.Floats()
			if err != nil {
				return nil, err
			}
			if len(settings[i]) > 1 && !s.perColumn {
				return nil, arg.Errorf("%s takes one %s", f.name, s.name)
			}
		}
	}
	groups := make([][]Param, len(f.slots))
	for i, s := range f.slots {
		if arg, given := args[s.name]; given {
			groups[i], err = readParams(arg, s.kind)
			if err != nil {
				return nil, err
			}
			if len(groups[i]) > 1 && !s.perColumn && s.initial == nil {
				return nil, arg.Errorf("%s takes one %s; use select to treat columns apart", f.name, s.name)
			}
		}
	}
	return f.assemble(settings, groups), nil
}

// readParams reads a number or a list, with fixed and bounded at any level.
func readParams(n expr.Node, kind Kind) (params []Param, err error) {
	switch {
	case n.Kind == expr.Number:
		return []Param{{Value: n.Value, Kind: kind}}, nil
	case n.Kind == expr.List && len(n.Items) > 0:
		for _, item := range n.Items {
			more, err := readParams(item, kind)
			if err != nil {
				return nil, err
			}
			params = append(params, more...)
		}
		return params, nil
	case n.Name == "fixed" && len(n.Items) == 1:
		params, err = readParams(n.Items[0], kind)
		for i := range params {
			params[i].Fixed = true
		}
		return params, err
	case n.Name == "bounded":
		return readBounded(n, kind)
	default:
		return nil, n.Errorf("expected a number, a list of numbers, fixed(value) or bounded(value, min, max)")
	}
}

func readBounded(n expr.Node, kind Kind) ([]Param, error) {
	args, err := n.Bind("value", "min", "max")
	if err != nil {
		return nil, err
	}
	if len(args) < 3 {
		return nil, n.Errorf("bounded needs a value, a min and a max; 0 and inf stand for no limit")
	}
	low, err := args["min"].Float()
	if err != nil {
		return nil, err
	}
	high, err := args["max"].Float()
	if err != nil {
		return nil, err
	}
	switch {
	case kind.Signed() && low == 0 && high == 0:
		return nil, n.Errorf("to keep a %v at 0, write fixed(0); -inf and inf stand for no limit", kind)
	case !kind.Signed() && (high <= 0 || math.IsInf(low, 0)):
		return nil, n.Errorf("bounded needs a finite min and a positive max")
	}
	params, err := readParams(args["value"], kind)
	for i := range params {
		params[i].bound(low, high)
	}
	return params, err
}
