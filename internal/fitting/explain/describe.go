// Package explain puts the summands of a kernel into words.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
)

// Explanation is one summand of a kernel, in words.
type Explanation struct {
	Kernel kernels.Kernel
	// Share is its part of the variance of y about the mean and trend, on the model's
	// scale. What the summands explain together is split by the variances of their
	// posterior means, so the shares and the noise add up to 1. Several outputs count alike.
	// It is NaN for gp.Classes, where each class has a function of its own.
	Share float64
	// Sentence is such as "repeats every 365.3 days, changing slowly; 12% of the variance".
	Sentence string
}

// Summands is optimize.Explain, which documents it.
func Summands(ctx context.Context, p *gp.Posterior) ([]Explanation, error) {
	if p == nil {
		return nil, diagnosis.ErrNilPosterior
	}
	stats, err := datastats.New(ctx, p.Model(), p.Data())
	if err != nil {
		return nil, err
	}
	s := describer{stats}
	rows := datastats.Spread(s.X.Len, 1000)
	components, err := p.Components(ctx, s.X.Pick(rows))
	severalFunctions := stats.Observation.PerClass || stats.Observation.Direction
	if err != nil && (!severalFunctions || !errors.Is(err, gp.ErrUnsupported)) {
		return nil, err
	}
	var summands []Explanation
	shares := s.shares(components, rows)
	for i, summand := range tree.New(p.Model().Kernel, s.X.Dim).Summands() {
		if err != nil {
			summands = append(summands, Explanation{summand.Kernel, math.NaN(), s.describe(summand)})
			continue
		}
		share := shares[i]
		sentence := s.describe(summand) + s.shiftSize(summand, components[i].Mean, rows)
		summands = append(summands, Explanation{summand.Kernel, share, sentence + "; " + percent(share) + " of the variance"})
	}
	return summands, nil
}

func percent(share float64) string {
	switch {
	case share < 0.001:
		return "under 0.1%"
	case share < 0.095:
		return fmt.Sprintf("%.1f%%", 100*share)
	default:
		return fmt.Sprintf("%.0f%%", 100*share)
	}
}

// describer puts kernels into words, in the names and units of some data.
type describer struct{ *datastats.Summary }

// describe lets the most telling factor lead, and the others qualify it.
func (s describer) describe(summand *tree.Node) string {
	leaves, sums := leavesAndSums(summand)
	if len(leaves)+len(sums) == 0 {
		anywhere := make([]float64, s.X.Dim)
		if summand.Kernel.Eval(anywhere, anywhere) == 0 {
			return "no signal"
		}
		return "a constant level"
	}
	precedence := func(p *tree.Node) int {
		if p.Codes || p.Count(kernels.Location) > 0 {
			return 1
		}
		return -2*p.Count(kernels.Period) - min(1, p.Count(kernels.Length))
	}
	slices.SortStableFunc(leaves, func(a, b *tree.Node) int { return cmp.Compare(precedence(a), precedence(b)) })
	var phrases []string
	for i, leaf := range leaves {
		if i == 0 {
			phrases = append(phrases, s.lead(leaf))
		} else {
			phrases = append(phrases, s.qualifier(leaf, leaves[0]))
		}
	}
	for _, sum := range sums {
		var terms []string
		for _, part := range sum.Parts {
			terms = append(terms, s.describe(part))
		}
		text := strings.Join(terms, ", plus ")
		if len(leaves)+len(sums) > 1 {
			text = "(" + text + ")"
		}
		if len(phrases) > 0 {
			text = "times " + text
		}
		phrases = append(phrases, text)
	}
	return strings.Join(phrases, ", ")
}

// leavesAndSums returns what n is a product of, less its constants: leaves, and sums.
func leavesAndSums(n *tree.Node) (leaves, sums []*tree.Node) {
	switch {
	case len(n.Parts) == 0 && n.Constant:
		return nil, nil
	case len(n.Parts) == 0:
		return []*tree.Node{n}, nil
	case n.Operator == traits.Sum:
		return nil, []*tree.Node{n}
	}
	for _, part := range n.Parts {
		partLeaves, partSums := leavesAndSums(part)
		leaves, sums = append(leaves, partLeaves...), append(sums, partSums...)
	}
	return leaves, sums
}

func paramOfKind(leaf *tree.Node, kind kernels.Kind) (value float64, found bool) {
	for _, p := range leaf.Own {
		if p.Kind == kind {
			return p.Value, true
		}
	}
	return 0, false
}

func (s describer) lead(leaf *tree.Node) string {
	if leaf.Codes {
		return leaf.Words.Noun + s.levelsOf(leaf)
	}
	if leaf.Count(kernels.Location) > 0 && !leaf.Custom {
		return leaf.Words.Noun + " at " + s.change(leaf)
	}
	if period, ok := paramOfKind(leaf, kernels.Period); ok {
		return s.cycle(period, leaf.Columns)
	}
	if length, ok := paramOfKind(leaf, kernels.Length); ok {
		tooLongToMeasure := len(leaf.Columns) == 1 && length > s.Columns[leaf.Columns[0]].Span
		if tooLongToMeasure && leaf.Words.Slow != "" {
			return leaf.Words.Slow + s.along(leaf.Columns)
		}
		return "varies " + leaf.Words.Manner + " " + s.reach(leaf)
	}
	return leaf.Words.Noun + s.along(leaf.Columns)
}

func (s describer) qualifier(leaf, lead *tree.Node) string {
	if slices.Equal(leaf.Columns, []int{levels.OutputColumn(s.Data.Labels)}) {
		return "in each output"
	}
	if leaf.Codes {
		return leaf.Words.AsFactor + s.levelsOf(leaf)
	}
	if leaf.Count(kernels.Location) > 0 && !leaf.Custom {
		return leaf.Words.AsFactor + " " + s.change(leaf)
	}
	if period, ok := paramOfKind(leaf, kernels.Period); ok {
		return "modulated every " + s.distance(period, 4, leaf.Columns)
	}
	if length, ok := paramOfKind(leaf, kernels.Length); ok {
		period, cyclic := paramOfKind(lead, kernels.Period)
		if cyclic && slices.Equal(leaf.Columns, lead.Columns) {
			if length > 5*period {
				return "changing slowly"
			} else if length < period {
				return "but only loosely, as its shape is lost within a cycle"
			}
		}
		return "changing over " + s.reach(leaf)
	}
	if leaf.Words.AsFactor != "" {
		return leaf.Words.AsFactor + s.along(leaf.Columns)
	}
	return "times " + s.lead(leaf)
}

// reach gives a leaf's lengths, leaving out the columns along which it hardly changes.
func (s describer) reach(leaf *tree.Node) string {
	length, _ := paramOfKind(leaf, kernels.Length)
	if leaf.Globe {
		return strconv.FormatFloat(digits.Round(length, 2), 'f', -1, 64) + " km"
	}
	if leaf.Count(kernels.Length) != len(leaf.Columns) {
		return s.distance(length, 2, leaf.Columns)
	}
	lengths := slices.DeleteFunc(slices.Clone(leaf.Own), func(p kernels.Param) bool { return p.Kind != kernels.Length })
	changes := make([]float64, len(lengths))
	for d, c := range leaf.Columns {
		if !s.Columns[c].Constant {
			changes[d] = s.Columns[c].Span / lengths[d].Value
		}
	}
	var telling []string
	for d, c := range leaf.Columns {
		if changes[d] >= slices.Max(changes)/100 {
			telling = append(telling, s.distance(lengths[d].Value, 2, []int{c}))
		}
	}
	return strings.Join(telling, " and ")
}

// distance writes a distance along the given columns, to the given digits.
func (s describer) distance(value float64, significant int, columns []int) string {
	round := func(v float64) string { return digits.Text(v, significant) }
	inputs := s.Data.Labels.Inputs
	if len(columns) > 1 || len(inputs) == 0 || inputs[columns[0]].Kind != gp.DateColumn {
		name := s.named(columns)
		if name != "" {
			return round(value) + " (" + strings.TrimPrefix(name, " in ") + ")"
		}
		return round(value)
	}
	switch {
	case value > 1000:
		return round(value/365.25) + " years" + s.along(columns)
	case value > 1.5:
		return round(value) + " days" + s.along(columns)
	case value > 1.5/24:
		return round(value*24) + " hours" + s.along(columns)
	default:
		return round(value*24*60) + " minutes" + s.along(columns)
	}
}

// along names the columns, unless the data have only one.
func (s describer) along(columns []int) string {
	if s.X.Dim == 1 {
		return ""
	}
	return s.named(columns)
}

func (s describer) named(columns []int) string {
	names := make([]string, len(columns))
	for d, c := range columns {
		names[d] = fmt.Sprintf("column %d", c)
		if len(s.Data.Labels.Inputs) > 0 {
			names[d] = cmp.Or(s.Data.Labels.Inputs[c].Name, names[d])
		} else if s.X.Dim == 1 {
			return ""
		}
	}
	return " in " + strings.Join(names, ", ")
}
