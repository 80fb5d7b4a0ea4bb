package search

import (
	"slices"

	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/kernels"
)

// byLevel tells apart the levels of one category, or of all of them.
var byLevel = &family{name: "levels"}

func numbersIn(stats *datastats.Summary) []int { return levels.Numbers(stats.Data.Labels, stats.X.Dim) }

// categoriesIn returns the columns of codes, other than that of the outputs.
func categoriesIn(stats *datastats.Summary) (categories []int) {
	for j, c := range levels.Columns(stats.Data) {
		if c.Category && !c.Output {
			categories = append(categories, j)
		}
	}
	return categories
}

// levelFactors returns a factor for each category, and one for them all if there are several.
func levelFactors(stats *datastats.Summary) (factors []factor) {
	for _, column := range categoriesIn(stats) {
		factors = append(factors, factor{family: byLevel, column: column})
	}
	if len(factors) > 1 {
		factors = append(factors, factor{family: byLevel, column: allColumns})
	}
	return factors
}

// levelTerms returns what the categories could add to s: their own effects, and
// for each term a departure from it that differs from level to level.
func (g grammar) levelTerms(s structure) (terms []term) {
	for _, f := range g.levels {
		terms = append(terms, term{factors: []factor{f}})
	}
	for _, t := range s {
		if len(g.levels) == 0 || len(t.factors) >= mostFactors || slices.ContainsFunc(t.factors, factor.isByLevel) {
			continue
		}
		terms = append(terms, term{factors: append(slices.Clone(t.factors), g.levels[len(g.levels)-1])})
	}
	return terms
}

func (f factor) isByLevel() bool { return f.family == byLevel }

// onCodes returns the kernel of a factor that sees categories.
func (f factor) onCodes(stats *datastats.Summary) kernels.Kernel {
	if f.column != allColumns {
		return kernels.Select([]int{f.column}, kernels.Same())
	}
	categories, lengths := categoriesIn(stats), f.values
	if lengths == nil {
		lengths = slices.Repeat([]float64{1}, len(categories))
	}
	return kernels.Select(categories, kernels.Hamming(lengths...))
}

// outputsKernel returns the last factor of t, which says how several outputs move
// together in it, or nil if there is one output.
func (t term) outputsKernel(stats *datastats.Summary) kernels.Kernel {
	sizes := stats.OutputSizes()
	if sizes == nil {
		return nil
	}
	k := complete.StartCategory(kernels.Category(len(sizes), 1), sizes)
	if t.outputs != nil {
		k, _ = kernels.WithParams(k, t.outputs) // they came from such a kernel
	}
	return kernels.Select([]int{levels.OutputColumn(stats.Data.Labels)}, k)
}
