package choice

import (
	"context"
	"fmt"
	"slices"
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
	on := c.withExtremes(picked(c.stats, rows, c.stats.Subsample))
	if len(on.Y) <= len(scales[0].sample.Y) {
		on = scales[0].sample
	}
	plain, trials := c.tryRecipes(ctx, on, scales)
	if plain == nil {
		return average{scales[0]}
	}
	if c.stats.X.Len > manyRows {
		c.members = (c.members + 1) / 2
	}
	best := stack(trials, c.members)
	if best == nil || best.loss() > plain.loss()-margin {
		best = average{plain}
	}
	c.explainAverage(best, plain)
	return best
}

// tryRecipes returns the plain kernel's trial on those rows, or nil, and the trials that may be averaged.
// On many rows, the first recipe decides whether the others are worth their time.
func (c *chooser) tryRecipes(ctx context.Context, on *sample, scales []*trial) (plain *trial, trials []*trial) {
	temper := on.trustInErrors() > 0.5 // otherwise y spans so much that no root will do for its logarithm
	drafts := func(from, to int) (drafts []draft) {
		for i, r := range recipes[from:to] {
			t := scales[(from+i)%min(2, len(scales))] // the two best scales take turns
			m := t.model
			if c.OpenScale && temper {
				m = t.observing(t.sample.Data, tempered).model
			}
			drafts = append(drafts, c.table.draft(r, m, len(on.Y)))
		}
		return drafts
	}
	solver := gp.TraitsOf(c.Model.Solver)
	mayBeRich := !c.Single && !solver.Summarises && !solver.Series
	hasRows := len(on.Y) >= max(fewestTableRows, c.table.dimension())
	var opening []draft // fitted side by side
	if on == scales[0].sample {
		trials = []*trial{scales[0]}
	} else {
		opening = []draft{scales[0].draft}
	}
	const rowsPerInput = 5
	if mayBeRich && len(on.Y) < rowsPerInput*c.table.dimension() && len(c.table.numbers) > 1 {
		opening = append(opening, c.table.draft(tiedRecipe, scales[0].model, len(on.Y)))
	}
	if mayBeRich && hasRows {
		opening = append(opening, drafts(0, 1)...)
	}
	trials = append(trials, fitAll(ctx, on, mostSteps, opening...)...)
	if plain = first(trials); plain == nil || !plain.plain {
		return nil, nil
	}
	if !mayBeRich || !hasRows {
		return plain, trials
	}
	// On few rows the others cost little, and a threshold may show only once it is stretched.
	if last := trials[len(trials)-1]; len(on.Y) > c.screenRows && last.logEvidence < plain.logEvidence+margin/2 && stack(trials, c.members).loss() > plain.loss()-margin {
		return plain, trials
	}
	if c.recipes > 1 {
		c.table.stretched = c.table.stretches(ctx, trials[len(trials)-1])
	}
	trials = append(trials, fitAll(ctx, on, mostSteps, drafts(1, c.recipes)...)...)
	if len(scales) > 1 && scales[1].sample == on {
		trials = append(trials, scales[1])
	}
	// The plain kernel alone may be on a log scale, and far from the data its mean would swamp the others'.
	return plain, slices.DeleteFunc(trials, func(t *trial) bool { return t.plain && isLogarithmic(t.model) && (temper || t.heldOut.Discrete) })
}

// tempered replaces a log scale by a root. A row whose inputs contradict each other gets a wide prediction, whose
// mean on a log scale can be hundreds of times any value seen. Among the data the two scales do about as well.
func tempered(m *gp.Model) {
	if low, _ := m.Transform.Range(); m.Transform == gp.BoxCox(0, low) {
		m.Transform = gp.BoxCox(leastPower, low)
	}
}

// isLogarithmic reports whether m's mean grows exponentially with its uncertainty.
func isLogarithmic(m gp.Model) bool { return m.Traits().Counts || scaleName(m.Transform) == logScale }

func (c *chooser) explainAverage(best average, plain *trial) {
	members := best.members()
	if len(members) == 1 && members[0] == plain {
		return
	}
	kept := slices.ContainsFunc(members, func(t *trial) bool { return t.model.Transform == plain.model.Transform })
	if !kept {
		c.forget(Scale)
	}
	var parts []string
	for _, t := range members {
		part := t.name
		if t.model.Transform != plain.model.Transform {
			part += ", on " + scaleName(t.model.Transform)
		}
		if len(members) > 1 {
			part = fmt.Sprintf("%s (weight %.2f)", part, best.weight(t))
		}
		parts = append(parts, part)
	}
	what := "a function made of"
	if len(members) > 1 {
		what = fmt.Sprintf("the average of %d models, whose functions are made of", len(members))
	}
	rival := fault.Warn(Kernel, "%s (%v)", plain.name, fault.Use("Kernel", DefaultKernel))
	for _, s := range c.table.seasons {
		parts, rival = append(parts, "and "+s.String()), fault.Warn(Kernel, "%s, with the same seasons", plain.name)
	}
	c.explain(Kernel, "%s %s. That beat %v: %s", what, strings.Join(parts, "; "), rival, versus(best, plain))
}
