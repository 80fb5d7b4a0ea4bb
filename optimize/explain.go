package optimize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// Explanation is one summand of a kernel, in words.
type Explanation struct {
	Kernel kernels.Kernel
	// Share is the variance of its posterior mean over the rows, as a fraction
	// of that of y about the mean and trend, on the model's scale. Parts are
	// correlated, so shares need not add up to 1.
	Share float64
	// Sentence is such as "repeats every 365.3 days, changing slowly; 12% of the variance".
	Sentence string
}

// Explain describes each summand of p's kernel, using the names and kinds in
// the data's labels. It predicts each at up to 1,000 of the rows.
func Explain(ctx context.Context, p *gp.Posterior) ([]Explanation, error) {
	s, err := newSurvey(ctx, p.Model(), p.Data())
	if err != nil {
		return nil, err
	}
	components, err := p.Components(ctx, s.x.Pick(spread(s.x.Len, 1000)))
	if err != nil {
		return nil, err
	}
	var summands []Explanation
	for i, part := range newTree(p.Model().Kernel, s.x.Dim).summands() {
		share := stat.PopVariance(components[i].Mean, nil) / max(stat.PopVariance(s.residual, nil), 1e-30*s.variance)
		summands = append(summands, Explanation{part.kernel, share, s.describe(part) + "; " + percent(share) + " of the variance"})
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

// describe lets the most telling factor lead, and the others qualify it.
func (s *survey) describe(summand *part) string {
	leaves := slices.DeleteFunc(summand.leaves(), func(p *part) bool { return p.node.Name == "constant" })
	if len(leaves) == 0 {
		if anywhere := make([]float64, s.x.Dim); summand.kernel.Eval(anywhere, anywhere) == 0 {
			return "no signal"
		}
		return "a constant level"
	}
	precedence := func(p *part) int {
		return -2*countKind(p.node.Params, kernels.Period) - min(1, countKind(p.node.Params, kernels.Length))
	}
	slices.SortStableFunc(leaves, func(a, b *part) int { return cmp.Compare(precedence(a), precedence(b)) })
	phrases := []string{s.lead(leaves[0])}
	for _, leaf := range leaves[1:] {
		phrases = append(phrases, s.qualifier(leaf, leaves[0]))
	}
	return strings.Join(phrases, ", ")
}

func paramOfKind(leaf *part, kind kernels.Kind) (value float64, found bool) {
	for _, p := range leaf.node.Params {
		if p.Kind == kind {
			return p.Value, true
		}
	}
	return 0, false
}

func (s *survey) lead(leaf *part) string {
	if period, ok := paramOfKind(leaf, kernels.Period); ok {
		return "repeats every " + s.distance(period, 4, leaf.columns)
	}
	if length, ok := paramOfKind(leaf, kernels.Length); ok {
		manner := map[string]string{
			"rbf": "smoothly over", "matern52": "smoothly over", "matern32": "fairly smoothly over",
			"matern12": "roughly over", "rq": "on many scales around",
		}[leaf.node.Name]
		if len(leaf.columns) == 1 && length > s.columns[leaf.columns[0]].span && manner != "" { // too long for the data to measure
			if leaf.node.Name == "matern12" {
				return "wanders like a random walk" + s.along(leaf.columns)
			}
			return "one slow, smooth curve" + s.along(leaf.columns)
		}
		return "varies " + cmp.Or(manner, "over") + " " + s.reach(leaf)
	}
	known := map[string]string{
		"linear": "a straight line", "brownian": "a random walk", "polynomial": "a polynomial", "arcsine": "smooth steps",
		"basis": "a weighted sum of basis functions",
	}
	return cmp.Or(known[leaf.node.Name], "follows a custom kernel") + s.along(leaf.columns)
}

func (s *survey) qualifier(leaf, lead *part) string {
	if period, ok := paramOfKind(leaf, kernels.Period); ok {
		return "modulated every " + s.distance(period, 4, leaf.columns)
	}
	if length, ok := paramOfKind(leaf, kernels.Length); ok {
		if period, cyclic := paramOfKind(lead, kernels.Period); cyclic && slices.Equal(leaf.columns, lead.columns) {
			if length > 5*period {
				return "changing slowly"
			} else if length < period {
				return "but only loosely, as its shape is lost within a cycle"
			}
		}
		return "changing over " + s.reach(leaf)
	}
	if leaf.node.Name == "linear" {
		return "with a size that changes linearly" + s.along(leaf.columns)
	}
	return "times " + s.lead(leaf)
}

// reach gives a leaf's lengths, leaving out the columns along which it hardly changes.
func (s *survey) reach(leaf *part) string {
	if countKind(leaf.node.Params, kernels.Length) != len(leaf.columns) {
		length, _ := paramOfKind(leaf, kernels.Length)
		return s.distance(length, 2, leaf.columns)
	}
	lengths := slices.DeleteFunc(slices.Clone(leaf.node.Params), func(p kernels.Param) bool { return p.Kind != kernels.Length })
	changes := make([]float64, len(lengths))
	for d, c := range leaf.columns {
		if !s.columns[c].constant {
			changes[d] = s.columns[c].span / lengths[d].Value
		}
	}
	var telling []string
	for d, c := range leaf.columns {
		if changes[d] >= slices.Max(changes)/100 {
			telling = append(telling, s.distance(lengths[d].Value, 2, []int{c}))
		}
	}
	return strings.Join(telling, " and ")
}

// distance writes a distance along the given columns, to the given digits.
func (s *survey) distance(value float64, digits int, columns []int) string {
	round := func(v float64) string {
		if v >= math.Pow(10, float64(digits)) && v < 1e9 {
			return fmt.Sprintf("%.0f", v)
		}
		return fmt.Sprintf("%.*g", digits, v)
	}
	if inputs := s.data.Labels.Inputs; len(columns) > 1 || len(inputs) == 0 || inputs[columns[0]].Kind != gp.DateColumn {
		if name := s.named(columns); name != "" {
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
func (s *survey) along(columns []int) string {
	if s.x.Dim == 1 {
		return ""
	}
	return s.named(columns)
}

func (s *survey) named(columns []int) string {
	names := make([]string, len(columns))
	for d, c := range columns {
		if names[d] = fmt.Sprintf("column %d", c); len(s.data.Labels.Inputs) > 0 {
			names[d] = cmp.Or(s.data.Labels.Inputs[c].Name, names[d])
		} else if s.x.Dim == 1 {
			return ""
		}
	}
	return " in " + strings.Join(names, ", ")
}
