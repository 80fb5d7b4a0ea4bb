package choice

import (
	"context"
	"math"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/fitting/target"
)

// censorPiles takes the many rows that lie on a bound for ones that would have lain beyond it, which is Tobit's model.
// Taken as measurements, they would pass for a stretch without noise.
func (c *chooser) censorPiles(d gp.Data) gp.Data {
	if !c.OpenLikelihood || c.Model.Likelihood != nil || c.Model.Traits().VaryingNoise || len(d.Y) < fewestRows ||
		d.HasCensored() || d.NoiseCov != nil || levels.OutputColumn(d.Labels) >= 0 || d.Labels.Output.Kind == gp.AngleColumn {
		return d
	}
	c.values = target.Of(d.Y)
	ends := c.Request.Bounds
	if c.OpenBounds {
		ends = c.values.Possible(c.values.Capped(ends))
	}
	piles := c.values.Piles(ends)
	if piles == target.Open {
		return d
	}
	d.Censored = make([]gp.Censoring, len(d.Y))
	count := 0
	for i, y := range d.Y {
		switch y {
		case piles.Low:
			d.Censored[i], count = gp.Below, count+1
		case piles.High:
			d.Censored[i], count = gp.Above, count+1
		}
	}
	given := c.Request.Bounds
	c.Request.Bounds = gp.Bounds{Low: max(piles.Low, given.Low), High: min(piles.High, given.High)}
	c.explain(Likelihood, "values cut off at a bound (tobit), as %d of %d lie exactly on it; no prediction passes it, and %v takes them as they are",
		count, len(d.Y), fault.Use("Likelihood", "gaussian"))
	return d
}

// orVaryingNoise returns the outcome under Tobit's model, which has even noise, unless the rows
// as they are, with varying noise and within the same bounds, are predicted clearly better.
func orVaryingNoise(ctx context.Context, censored *Outcome, d gp.Data, r Request) (*Outcome, error) {
	const clearly = 0.1 // in log density a row; leave-one-out is a little kind to varying noise
	r.Bounds = censored.Bounds
	c := newChooser(r)
	varying, err := c.run(ctx, d)
	if err != nil || !varying.Members[0].Model.Traits().VaryingNoise ||
		varying.heldOutDensity(ctx, c.screenRows) < censored.heldOutDensity(ctx, c.screenRows)+clearly {
		return censored, ctx.Err()
	}
	c.explain(Bounds, "no prediction passes the bound on which many values lie; %v lifts that", fault.Use("Bounds", "none"))
	return varying, nil
}

// heldOutDensity returns the mean log density of about that many rows, each predicted from the others by the heaviest member.
func (o *Outcome) heldOutDensity(ctx context.Context, rows int) (mean float64) {
	d, _ := o.Data.Rows(datastats.Spread(len(o.Data.Y), rows)) // they are its own
	m := o.Members[0].Model
	m.Bounds, m.Solver = o.Bounds, nil
	p, err := m.Condition(ctx, d)
	if err != nil {
		return math.Inf(-1)
	}
	heldOut, err := p.LeaveOneOut(ctx)
	if err != nil {
		return math.Inf(-1)
	}
	for i, y := range d.Y {
		mean += heldOut.LogDensity(i, y) / float64(len(d.Y))
	}
	return mean
}
