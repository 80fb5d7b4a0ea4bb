package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
)

// member is a model in the average.
type member struct {
	*candidate
	weight float64
}

// variant is a kind of model to average over.
type variant struct {
	priors
	otherScale bool // than the pilot's best, if the evidence leaves that open
}

var variants = []variant{{steady, false}, {bending, true}, {wandering, true}, {typical, false}}

var temper, tempRows = 0.05, 300.0

// members fits as many variants as the budget allows, and weights them.
func (p *pilot) members(ctx context.Context, s structure) ([]member, error) {
	const fewest, lightest = 2, 0.03
	cost, err := p.best().model.Cost(dataOf(s.rows, s.inputs))
	if err != nil {
		return nil, err
	}
	count := int(min(float64(len(variants)), max(fewest, s.average/cost)))
	// The evidence measures forecasts one step ahead, and says far less than it
	// claims about later ones. So it is tempered.
	power := temper * min(1, tempRows/float64(len(s.rows.Times)))
	var members []member
	for _, v := range variants[:count] {
		start := p.best()
		if other := p.fits[len(p.fits)-1]; v.otherScale && start.score()-other.score() < scaleGap {
			start = other
		}
		c, err := s.fit(ctx, v.priors, start.model.Transform, start)
		if err != nil {
			return nil, err
		}
		members = append(members, member{candidate: c})
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.score(), a.score()) })
	for i := range members {
		members[i].weight = math.Exp(power * (members[i].score() - members[0].score()))
	}
	return slices.DeleteFunc(members, func(m member) bool { return m.weight < lightest }), nil
}

var scaleGap = 8.0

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
