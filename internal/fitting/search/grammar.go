package search

import (
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/kernels"
)

// Limits on what the search grows.
const (
	mostTerms   = 6
	mostFactors = 3
)

// grammar is what a round of the search may add.
type grammar struct {
	smooth  *family            // the smoothest radial kernel that the solver can take
	columns []int              // allColumns, and each column if there are several
	cycles  []factor           // periodic factors, at the periods proposed
	levels  []factor           // those of the categories
	series  *datastats.Summary // nil unless there is one input, a number
	// stationary forbids products with a line, which have no state-space form.
	stationary bool
}

func newGrammar(base gp.Model, stats *datastats.Summary) grammar {
	g := grammar{smooth: rbf, columns: []int{allColumns}}
	g.levels = levelFactors(stats)
	switch numbers := numbersIn(stats); {
	case len(numbers) == 0:
		g.columns = nil
		return g
	case len(numbers) > 1:
		g.columns = append(g.columns, numbers...)
		g.columns = slices.DeleteFunc(g.columns, func(column int) bool { return isLongitude(stats, column) })
		return g
	case stats.X.Dim > 1:
		return g
	}
	g.series = stats
	base.Kernel = kernels.RBF()
	series := gp.TraitsOf(base.Solver).Series
	if series || (base.Solver == nil && !ascent.DenseWithin(ascent.AffordableGradient/4, base, stats.Data)) {
		g.smooth, g.stationary = matern52, true
	}
	return g
}

// neighbours returns the structures one step from s.
func (g grammar) neighbours(s structure) (next []structure) {
	add := func(factors ...factor) {
		if len(s) < mostTerms {
			next = append(next, append(slices.Clone(s), term{factors: factors}))
		}
	}
	for _, column := range g.columns {
		add(factor{family: g.smooth, column: column})
		add(factor{family: linear, column: column})
	}
	if len(g.columns) > 0 {
		add(factor{family: matern32, column: allColumns})
		add(factor{family: matern12, column: allColumns})
	}
	for _, t := range g.levelTerms(s) {
		add(t.factors...)
	}
	for _, cycle := range g.cycles {
		add(cycle)
		if len(s) == 0 { // a cycle is hard to see until the slower changes are explained too
			next = append(next, structure{{factors: []factor{{family: matern52, column: allColumns}}}, {factors: []factor{cycle}}})
		}
	}
	for i, t := range s {
		next = append(next, s.replacing(i))
		for _, changed := range g.variants(t) {
			next = append(next, s.replacing(i, changed))
		}
	}
	return append(next, g.changes(s)...)
}

// variants returns t with a factor added, swapped for another or taken out.
func (g grammar) variants(t term) (terms []term) {
	has := func(test func(factor) bool, column int) bool {
		return slices.ContainsFunc(t.factors, func(f factor) bool { return test(f) && (f.column == column || f.column == allColumns) })
	}
	times := func(f factor) {
		if len(t.factors) < mostFactors {
			terms = append(terms, term{factors: append(slices.Clone(t.factors), f)})
		}
	}
	for _, column := range g.columns {
		if !has(factor.isRadial, column) {
			times(factor{family: g.smooth, column: column})
		}
		if !g.stationary && (column != allColumns || len(g.columns) == 1) {
			times(factor{family: linear, column: column})
		}
	}
	for _, f := range g.levels {
		if !has(factor.isByLevel, f.column) {
			times(f)
		}
	}
	for _, cycle := range g.cycles[:min(len(g.cycles), 2)] {
		if !has(factor.isPeriodic, cycle.column) {
			times(cycle)
		}
	}
	for j, f := range t.factors {
		if len(t.factors) > 1 {
			terms = append(terms, term{factors: t.replacing(j).factors})
		}
		for _, other := range slices.Compact([]*family{g.smooth, matern52, matern32, matern12}) {
			if f.isRadial() && other != f.family {
				terms = append(terms, t.replacing(j, factor{family: other, column: f.column, values: f.values}))
			}
		}
	}
	return terms
}
