package optimize

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// Complete returns a model, ready for [Fit], with the kernel that expr
// describes, fitted noise and a constant trend. What expr leaves out comes from
// the data:
//
//   - a summand with no number in front gets a variance, or if it multiplies a
//     sum, the terms of that sum do;
//   - a length becomes one per column, where the kernel allows that;
//   - a center is the mean of the inputs, and a basis spans their range;
//   - a period starts at a peak of the periodogram, and any other value at a
//     size that suits the data.
//
// It takes O(N log N) time.
func Complete(expr string, d gp.Data) (gp.Model, error) {
	return CompleteWith(expr, gp.Model{Trend: gp.ConstantTrend()}, d)
}

// CompleteWith is [Complete] with the mean, trend, transform, solver and memory
// limit of base, whose kernel it ignores. If base has no noise, the result gets
// fitted noise; for none, give gp.FixedNoise(0).
func CompleteWith(expr string, base gp.Model, d gp.Data) (gp.Model, error) {
	written, err := kernels.Parse(expr)
	if err != nil {
		return gp.Model{}, err
	}
	s, err := newSurvey(context.Background(), base, d)
	if err != nil {
		return gp.Model{}, err
	}
	if err := kernels.Check(written, s.x); err != nil {
		return gp.Model{}, err
	}
	// Completing with two different stand-ins shows which values were left out.
	var models [2]gp.Model
	for i := range models {
		c := completer{survey: s, standIn: float64(i + 1)}
		if models[i], err = c.model(expr, base); err != nil {
			return gp.Model{}, err
		}
	}
	sp, err := newSpace(models[0], s)
	if err != nil {
		return gp.Model{}, err
	}
	other := models[1].Params()
	return models[0].WithParams(sp.suggest(func(i int) bool { return sp.params[i].Value != other[i].Value }))
}

// completer writes out what an expression leaves out, with a stand-in for each value.
type completer struct {
	*survey
	standIn float64
}

func (c completer) model(text string, m gp.Model) (gp.Model, error) {
	tree, err := expr.Parse(text)
	if err != nil {
		return m, err
	}
	tree = c.withVariances(tree)
	if err := c.fill(&tree, upTo(c.x.Dim)); err != nil {
		return m, err
	}
	if m.Noise == nil {
		m.Noise = gp.NoiseVariance(c.standIn)
	}
	m.Kernel, err = kernels.Parse(tree.String())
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
	return expr.Node{Kind: expr.Product, Items: []expr.Node{expr.NewNumber(c.standIn), n}}
}

// factorsOf returns what n multiplies, looking through products and selections.
func factorsOf(n *expr.Node) (factors []*expr.Node) {
	if n.Kind != expr.Product && n.Name != "select" {
		return []*expr.Node{n}
	}
	for i := range n.Items {
		if item := &n.Items[i]; n.Kind == expr.Product || item.Key == "kernel" || (item.Key == "" && i == 1) {
			factors = append(factors, factorsOf(item)...)
		}
	}
	return factors
}

func isConstant(n *expr.Node) bool {
	return n.Kind == expr.Number || n.Name == "fixed" || n.Name == "bounded" || n.Name == "constant"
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

func (c completer) fillArguments(call expr.Node, args map[string]expr.Node, columns []int) error {
	switch call.Name {
	case "select":
		var chosen []int
		for _, item := range args["columns"].Elements() {
			chosen = append(chosen, columns[int(item.Value)])
		}
		inner := args["kernel"]
		err := c.fill(&inner, chosen)
		args["kernel"] = inner
		return err
	case "basis":
		return c.fillBasis(args, columns)
	}
	plain, err := kernels.Parse(call.Name)
	if err != nil {
		return err
	}
	node := kernels.Describe(plain)
	omitted := map[string][]float64{}
	for _, p := range node.Params {
		if omitted[p.Name] = []float64{c.standIn}; p.Kind == kernels.Length {
			omitted[p.Name] = slices.Repeat(omitted[p.Name], len(columns))
		}
	}
	if node.Settings["center"] != nil {
		for _, column := range columns {
			omitted["center"] = append(omitted["center"], c.columns[column].mean)
		}
	}
	for name, values := range omitted {
		if _, given := args[name]; !given {
			args[name] = expr.NewNumbers(values...)
		}
	}
	return nil
}

func (c completer) fillBasis(args map[string]expr.Node, columns []int) error {
	x := points.New(c.x.Len, len(columns))
	for d, column := range columns {
		copy(x.Column(d), c.x.Column(column))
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
