package optimize

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fitting/periodogram"
)

// Limits on what the search grows.
const (
	mostTerms   = 6
	mostFactors = 3
)

// grammar is what a round of the search may add.
type grammar struct {
	smooth  string   // the smoothest radial kernel that the solver can take
	columns []int    // allColumns, and each column if there are several
	cycles  []factor // periodic factors, at the periods proposed
	// stationary forbids products with a line, which have no state-space form.
	stationary bool
}

// neighbours returns the structures one step from s.
func (g grammar) neighbours(s structure) (next []structure) {
	add := func(factors ...factor) {
		if len(s) < mostTerms {
			next = append(next, append(slices.Clone(s), term{factors: factors}))
		}
	}
	for _, column := range g.columns {
		add(factor{name: g.smooth, column: column})
		add(factor{name: "linear", column: column})
	}
	add(factor{name: "matern32", column: allColumns})
	add(factor{name: "matern12", column: allColumns})
	for _, cycle := range g.cycles {
		add(cycle)
		if len(s) == 0 { // a cycle is hard to see until the slower changes are explained too
			next = append(next, structure{{factors: []factor{{name: "matern52", column: allColumns}}}, {factors: []factor{cycle}}})
		}
	}
	for i, t := range s {
		next = append(next, s.replacing(i))
		for _, changed := range g.variants(t) {
			next = append(next, s.replacing(i, changed))
		}
	}
	return next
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
			times(factor{name: g.smooth, column: column})
		}
		if !g.stationary && (column != allColumns || len(g.columns) == 1) {
			times(factor{name: "linear", column: column})
		}
	}
	for _, cycle := range g.cycles[:min(len(g.cycles), 2)] {
		if !has(func(f factor) bool { return f.name == "periodic" }, cycle.column) {
			times(cycle)
		}
	}
	for j, f := range t.factors {
		if len(t.factors) > 1 {
			terms = append(terms, term{factors: t.replacing(j).factors})
		}
		for _, name := range slices.Compact([]string{g.smooth, "matern52", "matern32", "matern12"}) {
			if f.isRadial() && name != f.name {
				terms = append(terms, t.replacing(j, factor{name: name, column: f.column, values: f.values}))
			}
		}
	}
	return terms
}

// proposeCycles returns periodic factors for the peaks in the periodograms of
// what the current model leaves unexplained, and of the data themselves: a
// flexible model hides a cycle from its residuals.
func proposeCycles(ctx context.Context, current *attempt) (cycles []factor) {
	data := current.survey
	var residual []float64
	if p, err := current.fitted().Condition(ctx, data.data); err == nil {
		if loo, err := p.LeaveOneOut(ctx); err == nil {
			residual = floats.SubTo(make([]float64, data.x.Len), onScale(data.transform, data.data.Y), onScale(data.transform, loo.Mean))
		}
	}
	for index, c := range data.columns {
		lists := [][]periodogram.Peak{c.peaks()}
		if residual != nil {
			lists = append(lists, periodogram.Peaks(data.x.Column(index), residual, c.resolution, 2))
		}
		for _, peaks := range lists {
			for rank, peak := range peaks[:min(len(peaks), 2)] {
				cycle := factor{name: "periodic", column: index, period: peak.Period}
				known := slices.ContainsFunc(cycles, func(f factor) bool {
					return f.column == index && math.Abs(c.span/f.period-c.span/peak.Period) < 0.5
				})
				if !known && (peak.Clear || (rank == 0 && data.x.Dim == 1)) {
					cycles = append(cycles, cycle)
				}
			}
		}
	}
	return cycles
}
