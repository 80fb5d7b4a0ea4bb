package complete

import (
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// completer writes out what an expression leaves out, with a placeholder for each value.
type completer struct {
	stats       *datastats.Summary
	placeholder float64
}

func (c completer) model(text string, m gp.Model) (gp.Model, error) {
	syntax, err := expr.Parse(text)
	if err != nil {
		return m, err
	}
	syntax = c.withVariances(syntax)
	if err := c.fill(&syntax, points.UpTo(c.stats.X.Dim)); err != nil {
		return m, err
	}
	m.Kernel, err = kernels.Parse(syntax.String())
	return m, err
}

// withVariances gives each summand of n a variance, unless it has one. If a
// summand multiplies a sum, the terms of that sum get them instead: nothing else
// could set their balance.
func (c completer) withVariances(n expr.Node) expr.Node {
	if n.Kind == expr.Sum {
		for i, summand := range n.Items {
			n.Items[i] = c.withVariances(summand)
		}
		return n
	}
	factors := factorsOf(&n)
	if slices.ContainsFunc(factors, isConstant) {
		return n
	}
	sums := slices.DeleteFunc(factors, func(f *expr.Node) bool { return f.Kind != expr.Sum })
	for _, sum := range sums {
		*sum = c.withVariances(*sum)
	}
	if len(sums) > 0 {
		return n
	}
	return expr.Node{Kind: expr.Product, Items: []expr.Node{expr.NewNumber(c.placeholder), n}}
}

// factorsOf returns what n multiplies. It looks through products, and through
// calls such as select that only hand other inputs to a kernel.
func factorsOf(n *expr.Node) (factors []*expr.Node) {
	if n.Kind == expr.Product {
		for i := range n.Items {
			factors = append(factors, factorsOf(&n.Items[i])...)
		}
		return factors
	}
	_, names := arguments(*n)
	position := slices.Index(names, "kernel")
	for i := range n.Items {
		item := &n.Items[i]
		if item.Key == "kernel" || (item.Key == "" && i == position) {
			return factorsOf(item)
		}
	}
	return []*expr.Node{n}
}

func isConstant(n *expr.Node) bool {
	k, err := kernels.Parse(n.Named("").String())
	return err == nil && tree.TraitsOf(k).Constant
}

// arguments returns those of a call that kernels.Parse has accepted, and all their names.
func arguments(call expr.Node) (given map[string]expr.Node, names []string) {
	for _, entry := range kernels.Catalog() {
		if entry.Name == call.Name {
			given, _ = call.Bind(entry.Args...)
			return given, entry.Args
		}
	}
	return nil, nil
}

// fill completes the calls under n, which sees the given columns of the data.
func (c completer) fill(n *expr.Node, columns []int) error {
	if n.Kind == expr.Sum || n.Kind == expr.Product {
		for i := range n.Items {
			if err := c.fill(&n.Items[i], columns); err != nil {
				return err
			}
		}
		return nil
	}
	args, names := arguments(*n)
	if names == nil {
		return nil
	}
	if err := c.fillArguments(*n, args, columns); err != nil {
		return err
	}
	n.Items = nil
	for _, name := range names {
		if arg, ok := args[name]; ok {
			n.Items = append(n.Items, arg.Named(name))
		}
	}
	return nil
}

// fillArguments adds to args what the call leaves out.
func (c completer) fillArguments(call expr.Node, args map[string]expr.Node, columns []int) error {
	if _, ok := args["kernel"]; ok {
		return c.fillInner(call, args, columns)
	}
	if _, ok := args["functions"]; ok {
		return c.fillBasis(args, columns)
	}
	plain, err := kernels.Parse(call.Name)
	if err != nil {
		return err
	}
	node := kernels.Describe(plain)
	if node.Settings["levels"] != nil {
		return c.fillCategory(call, args, columns[0])
	}
	omitted := map[string][]float64{}
	for _, p := range node.Params {
		omitted[p.Name] = []float64{c.placeholder}
		if p.Kind == kernels.Length {
			omitted[p.Name] = slices.Repeat(omitted[p.Name], len(columns))
		}
	}
	if node.Settings["center"] != nil {
		for _, column := range columns {
			omitted["center"] = append(omitted["center"], c.stats.Columns[column].Mean)
		}
	}
	for name, values := range omitted {
		if _, given := args[name]; !given {
			args[name] = expr.NewNumbers(values...)
		}
	}
	return nil
}

// fillInner completes the kernel that a call wraps, on the columns that it hands on.
func (c completer) fillInner(call expr.Node, args map[string]expr.Node, columns []int) error {
	seen := columns
	if picks, ok := args["columns"]; ok {
		seen = nil
		for _, pick := range picks.Elements() {
			seen = append(seen, columns[int(pick.Value)])
		}
	}
	wrapper, err := kernels.Parse(call.Named("").String())
	if err != nil {
		return err
	}
	if tree.TraitsOf(wrapper).Globe {
		seen = seen[:1] // there is one distance, and so one length
	}
	inner := args["kernel"]
	err = c.fill(&inner, seen)
	args["kernel"] = inner
	return err
}

// fillBasis spreads basis functions over the range of the given columns.
func (c completer) fillBasis(args map[string]expr.Node, columns []int) error {
	x := points.New(c.stats.X.Len, len(columns))
	for d, column := range columns {
		copy(x.Column(d), c.stats.X.Column(column))
	}
	b, err := basis.Complete(args["functions"].Named("").String(), x)
	if err != nil {
		return err
	}
	text, err := basis.Format(b)
	if err == nil {
		args["functions"], err = expr.Parse(text)
	}
	return err
}
