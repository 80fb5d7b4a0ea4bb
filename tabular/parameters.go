package tabular

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// Parameter is one of a model's, at its best value.
type Parameter struct {
	Name    string      `json:"name"`
	Value   frame.Float `json:"value"`
	Fixed   bool        `json:"fixed"`
	AtBound bool        `json:"at_bound"`
	// Lower, Median and Upper give its 95% interval, if it was integrated out.
	Lower  frame.Float `json:"lower,omitempty"`
	Median frame.Float `json:"median,omitempty"`
	Upper  frame.Float `json:"upper,omitempty"`
	// Meaning says in words what the median, or else the value, measures: "days along date", "sd 3.2 in price".
	Meaning string `json:"-"`
}

func (m *Model) parameters(choice *optimize.Choice) (all []Parameter) {
	var typical []kernels.Param // the best can lie on a narrow peak, outside its own interval
	for _, p := range choice.Fit.Params {
		own := Parameter{Name: p.Name, Value: frame.Float(p.Value), Fixed: p.Fixed, AtBound: p.AtBound}
		for i := 0; choice.Integral != nil && i < len(choice.Integral.Intervals); i++ {
			if in := choice.Integral.Intervals[i]; in.Name == p.Name {
				own.Lower, own.Median, own.Upper = frame.Float(in.Lower), frame.Float(in.Median), frame.Float(in.Upper)
				p.Value = in.Median
			}
		}
		all, typical = append(all, own), append(typical, p.Param)
	}
	for i, meaning := range (glossary{m.schema, choice.Fit.Posterior.Model(), typical}).meanings() {
		all[i].Meaning = meaning
	}
	return all
}

// glossary puts a model's parameters into words.
type glossary struct {
	schema
	model  gp.Model
	params []kernels.Param
}

func (g glossary) meanings() []string {
	root := tree.New(g.model.Kernel, len(g.Inputs))
	all := g.ofKernel(root, g.outputs() == nil)
	noises := slices.DeleteFunc(slices.Clone(g.params[root.To:]), func(p kernels.Param) bool { return p.Kind != kernels.Variance })
	targets := slices.Repeat([]string{g.Output.Name}, len(noises))
	if len(noises) == len(g.outputs()) {
		targets = g.outputs()
	}
	for _, p := range g.params[root.To:] {
		meaning := ""
		if p.Kind == kernels.Variance {
			meaning, targets = g.asSD(p.Value, targets[0]), targets[1:]
		}
		all = append(all, meaning)
	}
	return all
}

func (g glossary) asSD(variance float64, target string) string {
	return fmt.Sprintf("sd %s in %s", digits.Text(math.Sqrt(variance), 4), g.model.ForOutput(slices.Index(g.outputs(), target)).LatentName(target))
}

// ofKernel returns the meanings of the parameters under n. ofTarget says that a variance there is one of the target.
func (g glossary) ofKernel(n *tree.Node, ofTarget bool) (all []string) {
	if n.Operator == traits.Product && slices.ContainsFunc(n.Leaves(), hasOwnScale) { // the variance is then that of a slope or a weight
		ofTarget = false
	}
	for _, part := range n.Parts {
		all = append(all, g.ofKernel(part, ofTarget)...)
	}
	for i, p := range g.params[n.From:][:len(n.Own)] {
		columns := n.ColumnsOf(i)
		input, meaning := g.Inputs[columns[0]], ""
		switch along := p.Kind == kernels.Length || p.Kind == kernels.Period; {
		case p.Kind == kernels.Variance && ofTarget:
			meaning = g.asSD(p.Value, g.Output.Name)
		case p.Kind == kernels.Location && input.Kind == gp.DateColumn:
			const minutes = 24 * 60
			meaning = dates.Format(math.Round(p.Value*minutes) / minutes)
		case n.Count(kernels.Loading) > 0:
			meaning = "for " + safetext.Shorten(levelName(g.Levels[columns[0]], levelOf(n, i)), 30)
		case along && n.Globe:
			meaning = "along the globe, in km"
		case along && len(columns) > 1 && n.Count(kernels.Length) > 1:
			meaning = []string{"along the angle", "across it"}[min(i, 1)]
		case along && len(columns) > 1:
			meaning = "along every input"
		case along || p.Kind == kernels.Location:
			meaning = alongInput(input)
		}
		all = append(all, meaning)
	}
	return all
}

func alongInput(c gp.Column) string {
	switch {
	case c.Kind == gp.DateColumn:
		return "days along " + c.Name
	case isCategory(c):
		return "between the levels of " + c.Name
	}
	return "along " + c.Name
}

// hasOwnScale reports whether a leaf's k(x, x) can be far from 1.
func hasOwnScale(leaf *tree.Node) bool {
	nearOne := leaf.Stationary || leaf.Codes || leaf.Count(kernels.Location) > 0
	return leaf.Count(kernels.Loading) > 0 || !nearOne
}

// levelOf returns the code of the level to which a category's parameter i belongs.
func levelOf(n *tree.Node, i int) float64 {
	loadings := n.Count(kernels.Loading)
	if i >= loadings {
		return float64(i - loadings)
	}
	rank := loadings / (len(n.Own) - loadings)
	return float64(i / rank)
}

// shortKernel returns k's expression with six digits of each value that is free, and with the columns' names if they have any.
func (m *Model) shortKernel(k kernels.Kernel) string {
	var values []float64
	for _, p := range kernels.Params(k) {
		v := digits.Round(p.Value, 6)
		if p.Kind == kernels.Location { // its first digits may only say which century it is in
			v = digits.Round(p.Value, 13)
		}
		if low, high := p.Limits(); p.Fixed || v < low || v > high || math.IsInf(v, 0) {
			v = p.Value
		}
		values = append(values, v)
	}
	if near, err := kernels.WithParams(k, values); err == nil {
		k = near
	}
	if m.Unnamed > 0 {
		return fmt.Sprint(k)
	}
	return inputs.WithNames(fmt.Sprint(k), levels.Columns(m.data))
}
