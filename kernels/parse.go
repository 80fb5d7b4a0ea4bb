package kernels

import (
	"math"
	"slices"

	"example.com/covary/internal/kernel/expr"
)

// Parse reads a kernel expression: the names of [Catalog] joined by +, * and
// brackets. A number is a constant, so 2.5*k has variance 2.5. Arguments go by
// name or position; a parameter that is left out is 1. A parameter may be
// written fixed(v), or bounded(v, min, max) with inf for no upper limit, and
// -inf for no lower limit on a signed one. prior(low, high) gives it a prior with
// that 95% interval, and starts it midway, or at a third argument.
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
	case n.Kind == expr.Number || n.Name == "fixed" || n.Name == "bounded" || n.Name == "prior":
		return constantForm.read(n, map[string]expr.Node{"variance": n})
	case n.Name == "white" || n.Name == "noise" || n.Name == "whitekernel":
		return nil, n.Errorf("noise is not a kernel: it belongs to the model, and is fitted unless it is set")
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

func (f *form) read(call expr.Node, args map[string]expr.Node) (_ term, err error) {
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
			if s.optional && !slices.ContainsFunc(call.Items, func(item expr.Node) bool { return item.Key == s.name }) {
				return nil, arg.Errorf("too many arguments for %s; write several values as a list, like [1, 2], and name the %s", f.name, s.name)
			}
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
	case n.Name == "prior":
		return readPrior(n, kind)
	default:
		return nil, n.Errorf("expected a number, a list of numbers, fixed(value), bounded(value, min, max) or prior(low, high)")
	}
}

func readPrior(n expr.Node, kind Kind) (params []Param, err error) {
	args, err := n.Bind("low", "high", "value")
	if err != nil {
		return nil, err
	}
	var ends [2]float64
	for i, name := range []string{"low", "high"} {
		arg, given := args[name]
		if !given {
			return nil, n.Errorf("prior needs the low and the high end of a 95%% interval")
		}
		ends[i], err = arg.Float()
		if err != nil {
			return nil, err
		}
	}
	prior := Interval{ends[0], ends[1]}
	if !prior.suits(kind) {
		return nil, n.Errorf("the ends of a prior must be finite, in order, and values that a %v parameter can take", kind)
	}
	params = []Param{{Value: math.Sqrt(prior.Low) * math.Sqrt(prior.High), Kind: kind}}
	if kind.Signed() {
		params[0].Value = (prior.Low + prior.High) / 2
	}
	if value, given := args["value"]; given {
		params, err = readParams(value, kind)
	}
	for i := range params {
		params[i].Prior = prior
	}
	return params, err
}

// ParseParam reads one positive parameter, written as in a kernel: a number, fixed(v),
// bounded(v, min, max) or prior(low, high). [Param.Text] is its inverse.
func ParseParam(text string) (Param, error) {
	tree, err := expr.Parse(text)
	if err != nil {
		return Param{}, err
	}
	params, err := readParams(tree, Variance)
	if err != nil {
		return Param{}, err
	}
	if len(params) != 1 {
		return Param{}, tree.Errorf("expected one value, found a list")
	}
	params[0].Name = "value"
	return params[0], params[0].check("parameter", true)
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
