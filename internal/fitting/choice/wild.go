package choice

import (
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/numeric/points"
)

// wildRows are a few whose values lie so far from all the others, as typos and codes like −999 do,
// that a Gaussian fit with them would show nothing else. The choice is made without them.
type wildRows struct {
	all  *datastats.Summary
	rows []int
}

// setWildRowsAside finds such rows, unless the other rows predict them.
func (c *chooser) setWildRowsAside(ctx context.Context, m gp.Model) {
	if !c.OpenLikelihood || levels.OutputColumn(c.stats.Data.Labels) >= 0 {
		return
	}
	all, far := c.stats, c.farRows(m)
	if len(far) == 0 {
		return
	}
	clean, err := subset(ctx, m, all, slices.DeleteFunc(points.UpTo(all.X.Len), func(row int) bool {
		_, isFar := slices.BinarySearch(far, row)
		return isFar
	}))
	if err != nil || c.predictable(ctx, m, far) {
		return
	}
	c.stats, c.wild = clean, &wildRows{all, far}
	c.explain(Likelihood, "heavy tails (student), for %s far beyond all the others; %v takes them as they are",
		diagnosis.Counted(len(far), "value"), fault.Use("Likelihood", "gaussian"))
}

func subset(ctx context.Context, m gp.Model, all *datastats.Summary, rows []int) (*datastats.Summary, error) {
	d, err := all.Data.Rows(rows)
	if err != nil {
		return nil, err
	}
	return datastats.New(ctx, m, d)
}

// farRows returns those that lie beyond a fence on every scale that may be chosen, if they add much to the variance.
func (c *chooser) farRows(m gp.Model) []int {
	const (
		fence = 4    // times the range of the central 80%: ten standard deviations of a Gaussian
		harm  = 0.05 // of the variance
	)
	if c.values.Quantile(0.25) == c.values.Quantile(0.6) { // where most rows have one value, the others are what matters
		return nil
	}
	y := c.stats.Data.Y
	far, scales := points.UpTo(len(y)), []gp.Transform{m.Transform}
	if c.OpenScale {
		scales = append(scales, c.values.Scales(c.possible())...)
	}
	for _, scale := range scales {
		at := func(share float64) float64 { return scale.Apply(c.values.Quantile(share)) }
		median, reach := at(0.5), fence*math.Abs(at(0.9)-at(0.1))
		var inside, outside float64
		for _, v := range y {
			if distance := math.Abs(scale.Apply(v) - median); distance > reach {
				outside += distance * distance
			} else {
				inside += distance * distance
			}
		}
		if reach == 0 || outside < harm*inside {
			return nil
		}
		far = slices.DeleteFunc(far, func(row int) bool { return math.Abs(scale.Apply(y[row])-median) <= reach })
	}
	return far
}

// withSome returns a sample of the rows that has some of the far ones too.
func withSome(all *datastats.Summary, far []int, count int) []int {
	const some = 20
	rows := datastats.Spread(all.X.Len, count)
	for _, at := range datastats.Spread(len(far), some) {
		rows = append(rows, far[at])
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// predictable reports whether most far rows follow from their inputs, as on a narrow peak or in a rare category.
func (c *chooser) predictable(ctx context.Context, m gp.Model, far []int) bool {
	rows := withSome(c.stats, far, c.screenRows)
	stats, err := subset(ctx, m, c.stats, rows)
	if err != nil {
		return false
	}
	t := c.firstTrial(ctx, m, stats)
	if t == nil || t.sample.Origin != nil {
		return false
	}
	lead := 0
	for at, row := range rows {
		if _, isFar := slices.BinarySearch(far, row); !isFar {
			continue
		}
		if y := stats.Data.Y[at]; math.Abs(y-t.heldOut.Mean[at]) < math.Abs(y-c.values.Quantile(0.5))/2 {
			lead++
		} else {
			lead--
		}
	}
	return lead > 0
}

// withWildRows returns the trial's model, under Student's t if there are wild rows to come.
func (c *chooser) withWildRows(ctx context.Context, t *trial) gp.Model {
	const steps = 5
	if c.wild == nil {
		return t.model
	}
	robust := t.observing(t.sample.Data, withStudent)
	rows, err := c.wild.all.Data.Rows(withSome(c.wild.all, c.wild.rows, len(t.sample.Y)+len(c.wild.rows)))
	if err != nil || t.plain {
		return robust.model
	}
	if fitted := first(fitAll(ctx, &sample{datastats.Subsample{Data: rows}}, steps, robust)); fitted != nil {
		return fitted.model
	}
	return robust.model
}
