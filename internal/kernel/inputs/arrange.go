package inputs

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// Arrange returns the expression as [kernels.Parse] takes it for these columns,
// which may be left out if they have no names. Names become numbers. Kernels of
// numbers see only the numbers, and kernels of codes only the categories. What the
// expression leaves unsaid is added:
//
//   - a summand k that sees every input becomes k + k*hamming, a function that the
//     levels share and a departure from it for each, unless the expression has a
//     kernel for those categories;
//   - with no numbers at all, it becomes a same for each category, and a hamming;
//   - select([number, category], k) becomes k*hamming;
//   - with several outputs, each summand is multiplied by a category of them,
//     and a lone name such as matern52 is taken twice, for two ranges;
//   - a kernel of distance k that sees a longitude and a latitude becomes earth(k);
//   - one that sees an angle becomes periodic along it.
func Arrange(text string, columns []Column) (string, error) {
	if err := Check(text); err != nil {
		return "", err
	}
	syntax, _ := expr.Parse(text) // Check has read it
	all, written := indices(len(columns)), syntax.String()
	if err := resolveNames(&syntax, all, columns); err != nil {
		return "", err
	}
	a := arranger{columns: columns, covered: map[int]bool{}}
	if len(a.categories(all)) > 0 {
		var err error
		syntax, err = a.arrange(syntax)
		if err != nil {
			return "", err
		}
	}
	if err := wrapAngles(&syntax, columns); err != nil {
		return "", err
	}
	if err := moveToGlobe(&syntax, columns); err != nil {
		return "", err
	}
	if syntax.String() == written {
		return text, nil // so that errors point into what the user wrote
	}
	return syntax.String(), nil
}

// arrange returns the expression with its categories seen to.
func (a arranger) arrange(syntax expr.Node) (expr.Node, error) {
	a.arrangeCodes(&syntax, indices(len(a.columns)))
	var summands []expr.Node
	for _, summand := range a.twoRanges(syntax) {
		terms, err := a.arrangeSummand(summand)
		if err != nil {
			return syntax, err
		}
		summands = append(summands, terms...)
	}
	return expr.Node{Kind: expr.Sum, Items: a.byOutput(summands)}, nil
}

type arranger struct {
	columns []Column
	covered map[int]bool // the categories for which the expression has a kernel
}

func (a arranger) filter(seen []int, keep func(c int) bool) []int {
	return slices.DeleteFunc(slices.Clone(seen), func(c int) bool { return !keep(c) })
}

func (a arranger) numbers(seen []int) []int {
	return a.filter(seen, func(c int) bool { return !a.columns[c].Category })
}

func (a arranger) categories(seen []int) []int {
	return a.filter(seen, func(c int) bool { return a.columns[c].Category })
}

// uncovered returns the categories, other than that of the outputs, that have no kernel.
func (a arranger) uncovered(seen []int) []int {
	return a.filter(a.categories(seen), func(c int) bool { return !a.covered[c] && !a.columns[c].Output })
}

// arrangeCodes narrows each kernel of codes under n to the categories that it sees.
func (a arranger) arrangeCodes(n *expr.Node, seen []int) {
	_ = visitLeaves(n, seen, false, func(leaf *expr.Node, seen []int, _ bool) error { // this visitor has no errors
		own := a.categories(seen)
		if !traitsOf(*leaf).Codes || len(own) == 0 {
			return nil
		}
		for _, c := range own {
			a.covered[c] = true
		}
		*leaf = narrowed(withLevels(*leaf, a.columns[own[0]].Levels), own, seen)
		return nil
	})
}

// arrangeSummand narrows the kernels of numbers in n, and returns the summands that stand for it.
func (a arranger) arrangeSummand(n expr.Node) ([]expr.Node, error) {
	all := indices(len(a.columns))
	if own := traitsOf(n); n.Kind == expr.Call && own.Operator == traits.Leaf && !own.Codes && !own.Constant && len(a.numbers(all)) == 0 {
		if rest := a.uncovered(all); len(rest) > 1 {
			return effects(rest, all), nil
		}
	}
	seesAll, stationary := false, true
	err := visitLeaves(&n, all, false, func(leaf *expr.Node, seen []int, selected bool) error {
		own, numbers := traitsOf(*leaf), a.numbers(seen)
		if own.Codes || own.Constant || len(numbers) == len(seen) {
			return nil
		}
		rest := a.uncovered(seen)
		switch {
		case len(numbers) == 0 && (selected || len(rest) == 0):
			return fmt.Errorf("%w: %s is a kernel of numbers, and %s is a category; use same, hamming or category",
				kernels.ErrModel, leaf.Name, a.columns[seen[0]].Name)
		case len(numbers) == 0:
			*leaf = levelsKernel(rest, seen)
		case selected && len(rest) > 0:
			*leaf = product(narrowed(*leaf, numbers, seen), narrowed(expr.NewCall("hamming"), rest, seen))
		default:
			*leaf = narrowed(*leaf, numbers, seen)
			seesAll, stationary = seesAll || !selected, stationary && own.Stationary
		}
		return nil
	})
	rest := a.uncovered(all)
	if err != nil || !seesAll || len(rest) == 0 {
		return []expr.Node{n}, err
	}
	terms := []expr.Node{n, product(n, levelsKernel(rest, all))}
	if !stationary { // a line through one point leaves no room for a level's own height
		terms = append(terms, levelsKernel(rest, all))
	}
	return terms, nil
}

// twoRanges returns the summands of n, and n twice if it is just the name of a
// kernel with a length and serves several outputs. Outputs are seldom related in
// the same way over long distances as over short ones.
func (a arranger) twoRanges(n expr.Node) []expr.Node {
	all := indices(len(a.columns))
	isName := n.Kind == expr.Call && len(n.Items) == 0
	hasLength := func(p kernels.Param) bool { return p.Kind == kernels.Length }
	onlyOutputs := len(a.categories(all)) == 1 && len(a.uncovered(all)) == 0 && len(all) > 1
	if isName && onlyOutputs && traitsOf(n).Stationary && slices.ContainsFunc(kernels.Params(bare(n)), hasLength) {
		return []expr.Node{n, n}
	}
	return operands(n, expr.Sum)
}

// byOutput gives each summand its own matrix of how the outputs move together:
// the linear model of coregionalisation.
func (a arranger) byOutput(summands []expr.Node) []expr.Node {
	c := slices.IndexFunc(a.columns, func(c Column) bool { return c.Output })
	if c < 0 || a.covered[c] {
		return summands
	}
	// The rank is the least with which the summands span the outputs, up to a limit:
	// each further shared function costs a parameter for every output.
	const mostShared = 2
	levels := a.columns[c].Levels
	rank := expr.NewNumber(float64(min(1+max(levels-2, 0)/len(summands), mostShared))).Named("rank")
	outputs := narrowed(withLevels(expr.NewCall("category", rank), levels), []int{c}, indices(len(a.columns)))
	for i, summand := range summands {
		if noSignal := summand.Kind == expr.Number && summand.Value == 0; !noSignal {
			summands[i] = product(summand, outputs)
		}
	}
	return summands
}

// effects returns a summand for each category, and one for their combinations.
func effects(categories, seen []int) (summands []expr.Node) {
	for _, c := range categories {
		summands = append(summands, levelsKernel([]int{c}, seen))
	}
	return append(summands, levelsKernel(categories, seen))
}

// levelsKernel returns the kernel that tells the levels of the given categories apart.
func levelsKernel(categories, seen []int) expr.Node {
	if len(categories) == 1 { // what its levels share is in the other summand, or in the trend
		return narrowed(expr.NewCall("same"), categories, seen)
	}
	return narrowed(expr.NewCall("hamming"), categories, seen)
}

// withLevels supplies the number of levels to a call that takes one and has none.
func withLevels(call expr.Node, levels int) expr.Node {
	_, takes := kernels.Describe(bare(call)).Settings["levels"]
	given := slices.ContainsFunc(call.Items, func(arg expr.Node) bool { return arg.Key == "levels" || arg.Key == "" })
	if takes && !given {
		call.Items = append(slices.Clone(call.Items), expr.NewNumber(float64(max(levels, 1))).Named("levels"))
	}
	return call
}

// visitLeaves calls visit for each operand under n that is no sum, product or
// select. It passes the columns that the operand sees, and whether a select chose them.
func visitLeaves(n *expr.Node, seen []int, selected bool, visit func(*expr.Node, []int, bool) error) error {
	if picks, inner := selection(n); picks != nil {
		key := inner.Key
		inner.Key = ""
		err := visitLeaves(inner, picked(picks, seen), true, visit)
		inner.Key = key
		return err
	}
	if n.Kind != expr.Sum && n.Kind != expr.Product {
		return visit(n, seen, selected)
	}
	for i := range n.Items {
		if err := visitLeaves(&n.Items[i], seen, selected, visit); err != nil {
			return err
		}
	}
	return nil
}

// bare returns the kernel of an operand, or nil if it has none.
func bare(n expr.Node) kernels.Kernel {
	k, _ := kernels.Parse(n.String()) // the caller's own Parse reports what is wrong
	return k
}

func traitsOf(n expr.Node) traits.Traits { return tree.TraitsOf(bare(n)) }

// narrowed returns n on some of the columns that it sees.
func narrowed(n expr.Node, some, seen []int) expr.Node {
	if len(some) == len(seen) {
		return n
	}
	picks := expr.Node{Kind: expr.List}
	for _, c := range some {
		picks.Items = append(picks.Items, expr.NewNumber(float64(slices.Index(seen, c))))
	}
	return expr.NewCall(selectName, picks, n)
}

func product(a, b expr.Node) expr.Node {
	return expr.Node{Kind: expr.Product, Items: slices.Concat(operands(a, expr.Product), operands(b, expr.Product))}
}

// operands returns the items of n if it is of the given kind, and else n alone.
func operands(n expr.Node, kind expr.Kind) []expr.Node {
	if n.Kind == kind {
		return n.Items
	}
	return []expr.Node{n}
}
