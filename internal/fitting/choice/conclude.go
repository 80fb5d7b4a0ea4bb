package choice

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
)

// conclude makes an average the outcome.
func (c *chooser) conclude(ctx context.Context, best average) {
	members := best.members()
	c.Members, c.Start = nil, len(members) == 1 && members[0].plain && (c.table == nil || c.canDoWithoutPriors(members[0]))
	changes := c.promising(members[0])
	for _, t := range members {
		weight := best.weight(t)
		t, changes = c.withTails(ctx, t, changes)
		m := c.withWildRows(ctx, t)
		if !c.Start {
			m = calibrated(m, t)
		}
		c.Members = append(c.Members, Member{m, weight})
	}
	c.Warm = c.Warm || c.table != nil || c.Members[0].Model.Traits().Iterative
	order := []gp.WarningKind{Likelihood, Scale, Noise, Bounds, Kernel}
	slices.SortStableFunc(c.Reasons, func(a, b gp.Warning) int {
		return cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind))
	})
}

// canDoWithoutPriors reports whether the rows are enough for t's parameters, or those are few enough to integrate over.
func (c *chooser) canDoWithoutPriors(t *trial) bool {
	const mostToIntegrate, ample = 12, 20 // parameters; and rows for each
	params := len(t.model.Params())
	return c.Single || !c.itemsRecur && (!t.model.Traits().Discrete && params <= mostToIntegrate || c.stats.X.Len >= ample*params)
}

// calibrated scales m's variances so that t's held-out errors are of the size that it expects, and then allows for
// its parameters having been fitted to those n rows. If they settled p, new errors are larger by 2p/n (Akaike, 1970).
func calibrated(m gp.Model, t *trial) gp.Model {
	if m.Traits().Discrete {
		return m
	}
	factor := 1 + 2*t.freedom/float64(len(t.sample.Y))
	if z := t.residuals(); !m.Traits().Iterative {
		const least, most, scant = 0.25, 2, 3 // limits beyond which something else is wrong; and rows for each parameter
		size := min(max(floats.Dot(z, z)/float64(len(z)), least), most)
		if scant*len(t.beliefs) > len(z) { // small errors are then more likely overfitted than real
			size = max(size, 1)
		}
		factor *= size
	}
	values := hyper.Values(m)
	for i, b := range t.allBeliefs(t.sample.Data) {
		if b.Scaled {
			values[i] *= factor
		}
	}
	m, _ = m.WithParams(values) // the count is the model's own
	return m
}
