package ascent

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/kernels"
)

// screening is the data on which the restarts run: all rows, or a subsample.
type screening struct {
	datastats.Subsample
	evaluator *gp.Evaluator
	cost      float64 // of a gradient
}

func newScreening(ctx context.Context, space *hyper.Space) (screening, error) {
	m, rows, err := Affordable(space.Model, space.Stats)
	if err != nil {
		return screening{}, err
	}
	evaluator, err := m.Evaluator(ctx, rows.Data)
	if err != nil && rows.Origin != nil { // the subsample missed what the trend needs, such as a rare value
		m, rows = space.Model, datastats.Subsample{Data: space.Stats.Data}
		evaluator, err = m.Evaluator(ctx, rows.Data)
	}
	if err != nil {
		return screening{}, err
	}
	cost, err := m.Cost(rows.Data)
	return screening{rows, evaluator, cost}, err
}

func (s screening) usesAllRows() bool { return s.Origin == nil }

// Affordable returns m and all rows if a gradient on them is cheap, and
// otherwise a subsample on which it is, with an exact solver.
func Affordable(m gp.Model, stats *datastats.Summary) (gp.Model, datastats.Subsample, error) {
	const mostRows = 20_000
	fewestRows := 600
	if stats.Observation.Iterative { // each gradient solves several times
		fewestRows = 300
	}
	cost, err := m.Cost(stats.Data)
	cheap := cost <= 2*screeningGradient && stats.X.Len <= 2*mostRows
	if err != nil || cheap || stats.X.Len <= 2*fewestRows {
		return m, datastats.Subsample{Data: stats.Data}, err
	}
	if gp.TraitsOf(m.Solver).Summarises {
		m.Solver = nil
	}
	for n := min(stats.X.Len/2, mostRows); ; n = max(fewestRows, n*2/3) {
		rows, err := subsampleFor(m, stats, n)
		if err != nil {
			return m, rows, err
		}
		cost, err := m.Cost(rows.Data)
		if n == fewestRows || (err == nil && cost <= screeningGradient) {
			return m, rows, rows.Renumber(err)
		}
	}
}

// defaultStarts returns more restarts for more parameters, as far as a budget allows.
func (s screening) defaultStarts(params int) int {
	const budget = 12.0 // seconds
	wanted := min(4+3*params, 48)
	allowed := budget / (gradientsPerRestart * s.cost)
	return max(min(wanted, 8), int(min(float64(wanted), allowed)))
}

// firstBatch returns how many of the starts run before their agreement can end the rest. That is all
// of them if they cost nothing, or if a period or a change point makes the best optimum a narrow one.
func (s screening) firstBatch(space *hyper.Space, count int) int {
	const negligible = 0.05 // seconds
	narrow := slices.ContainsFunc(space.Free, func(i int) bool {
		return space.Params[i].Kind == kernels.Period || space.Params[i].Kind == kernels.Location
	})
	switch {
	case narrow || float64(count)*gradientsPerRestart*s.cost < negligible:
		return count
	case len(space.Tree.Summands()) > 1 || !s.usesAllRows(): // summands can divide the work in several ways, and a subsample can mislead
		return 4
	}
	return 2
}
