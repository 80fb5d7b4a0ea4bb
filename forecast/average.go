package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/score"
)

// member is a model in the average.
type member struct {
	*candidate
	weight float64
}

// members fits as many variants of s as the budget allows, and weights them.
//
// The evidence would be the Bayesian weight, but it scores forecasts of one step,
// and puts nearly all on one model. Mild weights by the errors of longer
// forecasts do much better.
func (p *pilot) members(ctx context.Context, s structure) ([]member, error) {
	const fewest, lightest, errorPower = 2, 0.05, 3
	model, all := p.best().model, dataOf(s.rows, s.inputs)
	cost, err := model.Cost(all)
	if err != nil {
		return nil, err
	}
	var members []member
	for _, v := range variants[:int(min(float64(len(variants)), max(fewest, s.average/cost)))] {
		start := p.fitOn(v.transform)
		c, err := s.fit(ctx, v.priors, start.model.Transform, start)
		if err != nil {
			return nil, err
		}
		miss, err := s.pastError(ctx, c.model, all)
		if err != nil {
			return nil, err
		}
		members = append(members, member{c, math.Log(v.weight) - errorPower*math.Log(miss)})
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.weight, a.weight) })
	heaviest := members[0].weight
	for i := range members {
		members[i].weight = math.Exp(members[i].weight - heaviest)
	}
	return slices.DeleteFunc(members, func(m member) bool { return m.weight < lightest }), nil
}

// fitOn returns the pilot's fit on that scale, or its best if the other is clearly better.
func (p *pilot) fitOn(scale gp.Transform) *candidate {
	const clearly = 8 // in the log evidence
	for _, c := range p.fits {
		if c.model.Transform == scale && p.best().score()-c.score() < clearly {
			return c
		}
	}
	return p.best()
}

// pastError returns the sum of the absolute errors of m's forecasts from some
// origins within its own rows, with its parameters as they are. It is positive and finite.
func (s structure) pastError(ctx context.Context, m gp.Model, all gp.Data) (float64, error) {
	const origins, reach, points = 6, 18, 18 // the reach is in the calendar's unit
	n := len(all.Y)
	horizon, first := min(n/4, max(4, int(reach*s.unit()/s.step))), 2*n/5
	if first < 2*fewestRows {
		return 1, nil
	}
	var posterior *gp.Posterior
	total, known := math.SmallestNonzeroFloat64, 0
	for k := range origins {
		origin := first + k*(n-horizon-first)/(origins-1)
		added, err := all.Rows(indices(known, origin))
		if err != nil {
			return 0, err
		}
		known = origin
		if posterior == nil {
			posterior, err = m.Condition(ctx, added)
		} else {
			posterior, err = posterior.Update(ctx, added)
		}
		if err != nil {
			return 0, err
		}
		next, err := all.Rows(spreadOver(origin, origin+horizon, points))
		if err != nil {
			return 0, err
		}
		forecast, err := posterior.Predict(ctx, next.X)
		if err != nil {
			return 0, err
		}
		centers, _ := score.Center(forecast)
		total += floats.Distance(centers, next.Y, 1)
	}
	return min(total, math.MaxFloat64), nil
}

// spreadOver returns up to count indices, evenly spread from one up to another.
func spreadOver(from, to, count int) []int {
	list := make([]int, min(count, to-from))
	for i := range list {
		list[i] = from + i*(to-from)/len(list)
	}
	return list
}

func mixtureOf(members []member) (gp.Predictor, error) {
	if len(members) == 1 {
		return members[0].posterior, nil
	}
	weighted := make([]gp.Member, len(members))
	for i, m := range members {
		weighted[i] = gp.Member{Posterior: m.posterior, Weight: m.weight}
	}
	return gp.NewMixture(weighted...)
}
