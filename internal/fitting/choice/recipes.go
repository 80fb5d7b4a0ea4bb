package choice

import (
	"context"
	"fmt"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// chooseForTable fits richer kernels on the best scales, and averages those that predict well together.
// The trials are of the plain kernel, on the scale to take first and then on the others.
func (c *chooser) chooseForTable(ctx context.Context, scales []*trial) average {
	rows := c.fitRows
	if scales[0].model.Traits().Iterative {
		rows /= 2 // the cube root of the loop's cost, about
	}
	on, plain := sampleOf(c.stats, rows), scales[0]
	if len(on.Y) == len(plain.sample.Y) {
		on = plain.sample
	} else if plain = first(fitAll(ctx, on, mostSteps, plain.draft)); plain == nil {
		return average{scales[0]}
	}
	trials := c.tryRecipes(ctx, plain, scales)
	best := stack(trials, c.members)
	if best.loss() > plain.loss()-margin {
		best = average{plain}
	}
	c.explainAverage(best, plain)
	return best
}

// tryRecipes returns the trials that may be averaged. The first recipe decides whether the others are worth their time.
func (c *chooser) tryRecipes(ctx context.Context, plain *trial, scales []*trial) []*trial {
	on, trials := plain.sample, []*trial{plain}
	if c.Single || gp.TraitsOf(c.Model.Solver).Summarises {
		return trials
	}
	drafts := func(from, to int) (drafts []draft) {
		for i, r := range recipes[from:to] {
			m := scales[(from+i)%min(2, len(scales))].model // the two best scales take turns
			drafts = append(drafts, c.table.draft(r, m, len(on.Y)))
		}
		return drafts
	}
	const rowsPerInput = 5
	if len(on.Y) < rowsPerInput*c.table.dimension() && len(c.table.numbers) > 1 {
		trials = append(trials, fitAll(ctx, on, mostSteps, c.table.draft(tiedRecipe, plain.model, len(on.Y)))...)
	}
	if len(on.Y) < fewestTableRows {
		return trials
	}
	trials = append(trials, fitAll(ctx, on, mostSteps, drafts(0, 1)...)...)
	if last := trials[len(trials)-1]; last.logEvidence < plain.logEvidence+margin && stack(trials, c.members).loss() > plain.loss()-margin {
		return trials
	}
	trials = append(trials, fitAll(ctx, on, mostSteps, drafts(1, c.recipes)...)...)
	if !plain.model.Traits().Linear && !plain.model.Traits().Labels && len(trials) > 1 {
		return trials[1:] // it alone does not level off beyond the data, and its mean there would swamp the others'
	}
	return trials
}

func (c *chooser) explainAverage(best average, plain *trial) {
	members := best.members()
	if len(members) == 1 && members[0].plain {
		return
	}
	var parts []string
	for _, t := range members {
		part := t.name
		if t.model.Transform != plain.model.Transform {
			part += ", on " + scaleName(t.model.Transform)
		}
		if len(members) > 1 {
			part = fmt.Sprintf("%.0f%% %s", 100*best.weight(t), part)
		}
		parts = append(parts, part)
	}
	c.explain(Kernel, "%s. That beat %s (%v): %s", strings.Join(parts, "; "), plain.name, fault.Use("Kernel", DefaultKernel), versus(best, plain))
}
