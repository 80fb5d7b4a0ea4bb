// Package choice chooses a model by how well it predicts: its likelihood, scale, bounds, noise and kernel.
//
// It fits many models quickly, under priors and on a sample of the rows, and scores each by leave-one-out.
// A less plain model must win by a margin. Data with one or two inputs are a field, and get one kernel
// (field.go); a table with more may get an average of several (table.go and stack.go).
package choice

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/fitting/target"
)

// DefaultKernel is twice differentiable, which suits more data than rbf does, and has a state-space form.
const DefaultKernel = "matern52"

// The kinds of reason.
const (
	Kernel     gp.WarningKind = "kernel"
	Likelihood gp.WarningKind = "likelihood"
	Scale      gp.WarningKind = "scale"
	Bounds     gp.WarningKind = "bounds"
	Noise      gp.WarningKind = "noise"
)

// Request says what is settled, and what is open.
type Request struct {
	// Model has all that is settled, and no kernel.
	Model                                            gp.Model
	OpenLikelihood, OpenScale, OpenNoise, OpenBounds bool
	// Bounds are the user's; an end that they leave open is infinite.
	Bounds gp.Bounds
	// Single asks for one model with a plain kernel.
	Single bool
	// Effort is an optimize.Effort.
	Effort int
	ascent.Settings
}

// Outcome is what was chosen.
type Outcome struct {
	// Data are those to condition on: the given ones, with any rows on a bound marked as censored.
	Data gp.Data
	// Members are the models to average, the heaviest first. They have no solver.
	Members []Member
	// Start says that the one member's parameters are only a start, for a fit to all the rows.
	// Warm adds that it is near the maximum, so that no other start is needed.
	Start, Warm bool
	// TwoScales, unless empty, is a kernel that a large map may prefer to the member's.
	TwoScales         string
	Bounds            gp.Bounds
	Reasons, Warnings []gp.Warning
}

// Member is a model with its weight in an average.
type Member struct {
	Model  gp.Model
	Weight float64
}

// chooser is a choice under way.
type chooser struct {
	Request
	effort
	Outcome
	// stats are of the rows that the choice goes by: all but copies and wild values.
	stats      *datastats.Summary
	values     target.Values
	table      *table // nil for a field
	wild       *wildRows
	step       func()
	itemsRecur bool
}

// Choose returns the model for d. If nothing can be tried, that is the default one, whose fit will say what is wrong.
func Choose(ctx context.Context, d gp.Data, r Request) (*Outcome, error) {
	c := newChooser(r)
	c.takeBinaryForLabels(d)
	marked := c.censorPiles(d)
	outcome, err := c.run(ctx, marked)
	if err == nil && marked.HasCensored() && !d.HasCensored() && r.OpenNoise && r.Model.Noise == nil {
		return orVaryingNoise(ctx, outcome, d, r)
	}
	return outcome, err
}

func newChooser(r Request) *chooser {
	return &chooser{Request: r, effort: efforts[min(max(r.Effort, 0), len(efforts)-1)]}
}

func (c *chooser) run(ctx context.Context, d gp.Data) (*Outcome, error) {
	m, err := complete.Model(DefaultKernel, c.Model, d)
	if err != nil {
		return nil, err
	}
	space, err := hyper.Of(ctx, m, d, nil)
	if err != nil {
		return nil, err
	}
	distinct, err := ascent.WithoutCopies(ctx, space)
	if err != nil {
		return nil, err
	}
	c.Members, c.Start, c.TwoScales, c.Outcome.Bounds = []Member{{m, 1}}, true, DefaultKernel+" + matern12", c.Request.Bounds
	c.Data = d
	c.itemsRecur = itemsRecur(space.Stats, distinct.Copies)
	c.stats, c.values = distinct.Space.Stats, target.Of(d.Y)
	if c.stats.X.Len >= fewestRows && c.values[0] < c.values[len(d.Y)-1] {
		const stages = 5
		c.step = ascent.Stage(c.Settings, "choosing", stages)
		c.choose(ctx, m)
	}
	if !c.Start && len(distinct.Copies) > 0 {
		c.allowForCopies(distinct.Copies)
	}
	return &c.Outcome, ctx.Err()
}

// choose replaces the default outcome by a better one, as far as the trials succeed.
func (c *chooser) choose(ctx context.Context, m gp.Model) {
	m.Solver = nil
	traits := m.Traits()
	c.OpenLikelihood = c.OpenLikelihood && m.Likelihood == nil && c.stats.Data.NoiseCov == nil
	c.OpenNoise = c.OpenNoise && c.Model.Noise == nil && m.Likelihood == nil && traits.NoiseColumn < 0 && c.stats.Data.NoiseCov == nil
	c.OpenScale = c.OpenScale && m.Transform == gp.NoTransform && !traits.Discrete && c.Model.Noise == nil && m.Mean == nil
	c.OpenBounds = c.OpenBounds && !traits.Discrete && c.stats.Data.Labels.Output.Kind != gp.AngleColumn
	c.setWildRowsAside(ctx, m)
	c.step()
	plain := c.firstTrial(ctx, m, c.stats)
	if plain == nil {
		return
	}
	if c.table != nil {
		plain = c.trySeasons(ctx, plain)
	}
	c.step()
	scales := c.chooseScale(ctx, plain)
	c.step()
	var best average
	if c.table != nil {
		best = c.chooseForTable(ctx, scales)
	} else {
		best = c.chooseForField(ctx, scales)
	}
	c.step()
	c.inferBounds(plain, best)
	c.conclude(ctx, best)
	c.step()
}

// firstTrial fits the plain kernel to a sample of some rows, or returns nil. It settles whether they are a table.
func (c *chooser) firstTrial(ctx context.Context, m gp.Model, stats *datastats.Summary) *trial {
	const mostTableRows = 20_000 // enough for the quantiles of a column, and the effects of its levels
	c.table = nil
	if t := newTable(picked(stats, mostTableRows, stats.Subsample).Data); t.dimension() > 2 && levels.OutputColumn(t.data.Labels) < 0 {
		c.table = t
	}
	on := c.screen(stats)
	if c.table != nil {
		return first(fitAll(ctx, on, mostSteps, c.table.draft(plainRecipe, m, len(on.Y))))
	}
	return first(fitAll(ctx, on, mostSteps, fieldDrafts(ctx, c.Model, on, DefaultKernel)...))
}

func first(trials []*trial) *trial {
	if len(trials) == 0 {
		return nil
	}
	return trials[0]
}

// explain replaces any reason of that kind.
func (c *chooser) explain(kind gp.WarningKind, format string, args ...any) {
	c.forget(kind)
	c.Reasons = append(c.Reasons, fault.Warn(kind, format, args...))
}

func (c *chooser) forget(kind gp.WarningKind) {
	c.Reasons = slices.DeleteFunc(c.Reasons, func(w gp.Warning) bool { return w.Kind == kind })
}
