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
	weight float64 // they add up to 1
}

// members fits as many variants as the budget allows, and weights them, the heaviest first.
//
// The evidence would be the Bayesian weight, but it scores forecasts of one step,
// and puts nearly all on one model. Mild weights by the errors of longer
// forecasts do much better.
func (v *survey) members(ctx context.Context) ([]member, error) {
	const fewest, lightest = 2, 0.05
	const yearsAhead = 30 // in the calendar's unit
	s, all := v.final, v.final.data()
	cost, err := v.best().model.Cost(v.data())
	if err != nil {
		return nil, err
	}
	chosen := variants[:int(min(float64(len(variants)), max(fewest, s.average/cost)))]
	if s.isLong() { // it does not return to one line
		chosen = chosen[:min(len(chosen), len(variants)-1)]
	}
	if float64(s.horizon)*s.step > yearsAhead*s.unit() {
		chosen = append(slices.Clip(chosen), variant{accelerating, false, 1})
	}
	if p, isOnly := s.ownPriors(); isOnly {
		chosen = []variant{{priors: p, weight: 1}}
	} else if isLine, isRelative := v.line(); isLine {
		chosen = []variant{{lined, isRelative, 1}}
	} else if s.likelihood != nil {
		chosen = chosen[:fewest]
	}
	// The more horizons the past forecasts span, the more their errors tell.
	const powerPerHorizon = 1.5
	first, horizon := s.pastOrigins()
	errorPower := powerPerHorizon * float64(len(all.Y)-first) / float64(max(1, horizon))
	var members []member
	for _, variant := range chosen {
		start := v.fitOn(variant.isRelative)
		c, err := s.estimate(ctx, variant.priors, start.model.Transform, start)
		if err != nil {
			return nil, err
		}
		miss, err := s.pastError(ctx, c, all)
		if err != nil {
			return nil, err
		}
		members = append(members, member{c, math.Log(variant.weight) - errorPower*math.Log(miss)})
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.weight, a.weight) })
	heaviest, total := members[0].weight, 0.0
	members = slices.DeleteFunc(members, func(m member) bool { return m.weight < heaviest+math.Log(lightest) })
	for i := range members {
		members[i].weight = math.Exp(members[i].weight - heaviest)
		total += members[i].weight
	}
	for i := range members {
		members[i].weight /= total
	}
	return members, nil
}

// pastOrigins returns the row from which the first past forecast starts, and how many rows each has.
func (s structure) pastOrigins() (first, horizon int) {
	const horizonsBack = 4 // older errors say less of how a long series behaves now
	n := len(s.rows.Times)
	horizon = min(n/4, max(4, s.horizon))
	return max(2*n/5, n-horizonsBack*horizon), horizon
}

// pastError conditions c on all rows. On the way it forecasts from some origins among them, with its
// parameters as they are, and it returns the sum of the absolute errors. That is positive and finite.
func (s structure) pastError(ctx context.Context, c *candidate, all gp.Data) (float64, error) {
	const origins, points = 6, 18
	n := len(all.Y)
	first, horizon := s.pastOrigins()
	if first < 2*fewestRows || c.model.Traits().Iterative { // each origin would take a loop of its own
		return 1, c.condition(ctx, all)
	}
	total, known := math.SmallestNonzeroFloat64, 0
	for k := range origins {
		origin := first + k*(n-horizon-first)/(origins-1)
		if err := c.addRows(ctx, all, known, origin); err != nil {
			return 0, err
		}
		known = origin
		next, err := all.Rows(spreadOver(origin, origin+horizon, points))
		if err != nil {
			return 0, err
		}
		forecast, err := c.posterior.Predict(ctx, next.X)
		if err != nil {
			return 0, err
		}
		for i := 0; !s.isFinal && i < len(next.Y); i++ { // only a study needs them
			c.surprises = append(c.surprises, math.Abs(forecast.Z(i, next.Y[i])))
		}
		centers, _ := score.Center(forecast)
		total += floats.Distance(centers, next.Y, 1)
	}
	return min(total, math.MaxFloat64), c.addRows(ctx, all, known, n)
}

// addRows conditions c on the rows from one up to another, after those that it has.
func (c *candidate) addRows(ctx context.Context, all gp.Data, from, to int) error {
	added, err := all.Rows(indices(from, to))
	switch {
	case err != nil:
	case from == 0:
		err = c.condition(ctx, added)
	default:
		c.posterior, err = c.posterior.Update(ctx, added)
	}
	return err
}

// spreadOver returns up to count indices, evenly spread from one up to another.
func spreadOver(from, to, count int) []int {
	list := make([]int, min(count, to-from))
	for i := range list {
		list[i] = from + i*(to-from)/len(list)
	}
	return list
}

func averageOf(members []member, bounds gp.Bounds) (average gp.Predictor, err error) {
	weighted := make([]gp.Member, len(members))
	for i, m := range members {
		weighted[i] = gp.Member{Posterior: m.posterior, Weight: m.weight}
	}
	if average = members[0].posterior; len(members) > 1 {
		average, err = gp.NewStack(weighted...)
	}
	if err != nil || members[0].hasRate || bounds == (gp.Bounds{}) {
		return average, err
	}
	return gp.Within(average, bounds)
}
