package optimize

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
)

// Costs, in the estimated core-seconds of gp.Model.Cost.
const (
	cheapGradient   = 0.06 // up to here, every start uses all rows
	trialGradient   = 0.012
	startsBudget    = 12.0
	gradientsAStart = 60
)

// trial is the data on which starts are tried: all rows, or a subsample.
type trial struct {
	evaluator *gp.Evaluator
	rows      int     // of the subsample; 0 for all
	cost      float64 // of a gradient
}

func (sp *space) newTrial(ctx context.Context) (t trial, err error) {
	m, d, err := sp.survey.affordable(sp.model)
	if err != nil {
		return t, err
	}
	if t.evaluator, err = m.Evaluator(ctx, d); len(d.Y) < sp.survey.x.Len {
		if t.rows = len(d.Y); err != nil { // the subsample missed what the trend needs, such as a rare value
			m, d, t.rows = sp.model, sp.survey.data, 0
			t.evaluator, err = m.Evaluator(ctx, d)
		}
	}
	if err == nil {
		t.cost, err = m.Cost(d)
	}
	return t, err
}

// affordable returns m and the data if a gradient on them is cheap, and
// otherwise a subsample on which it is, with an exact solver.
func (s *survey) affordable(m gp.Model) (_ gp.Model, d gp.Data, err error) {
	const fewestRows, mostRows = 600, 20_000
	cost, err := m.Cost(s.data)
	if err != nil || cost <= cheapGradient || s.x.Len <= 2*fewestRows {
		return m, s.data, err
	}
	if _, sparse := m.Solver.(gp.Inducing); sparse {
		m.Solver = nil
	}
	draw := s.subsampler()
	for rows := min(s.x.Len/2, mostRows); ; rows = max(fewestRows, rows*2/3) {
		if d, err = draw(rows); err != nil {
			return m, d, err
		}
		if cost, err = m.Cost(d); rows == fewestRows || (err == nil && cost <= trialGradient) {
			return m, d, err
		}
	}
}

func (t trial) affordableStarts(params int) int {
	wanted := min(4+3*params, 48)
	return max(min(wanted, 8), int(min(float64(wanted), startsBudget/(gradientsAStart*t.cost))))
}

func (sp *space) choosesPoints() bool {
	inducing, ok := sp.model.Solver.(gp.Inducing)
	return ok && (inducing.Points == nil || inducing.Count > 0)
}

// subsampler returns a function that picks about n rows, always the same. With
// one input, half of them lie in a few unbroken runs: scattered rows alone
// would hide whatever happens between near neighbours.
func (s *survey) subsampler() func(n int) (gp.Data, error) {
	order := upTo(s.x.Len)
	if values := s.x.Column(0); s.x.Dim == 1 && !slices.IsSorted(values) {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	}
	return func(n int) (gp.Data, error) {
		const runs = 4
		rng := rand.New(rand.NewPCG(0, 0))
		taken := make(map[int]bool, n)
		if length := n / 2 / runs; s.x.Dim == 1 {
			for run := range runs {
				for i := range length {
					taken[run*(s.x.Len-length)/(runs-1)+i] = true
				}
			}
		}
		for len(taken) < n {
			taken[rng.IntN(s.x.Len)] = true
		}
		rows := make([]int, 0, n)
		for at := range taken {
			rows = append(rows, order[at])
		}
		slices.Sort(rows)
		return s.data.Rows(rows)
	}
}
