package choice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
)

// fieldDrafts returns the draft of an expression, at the best of some starts, or none if it does not suit the rows.
func fieldDrafts(ctx context.Context, base gp.Model, on *sample, expression string) []draft {
	const spread, periodSpread = 3, 0.01 // so wide as to say nothing; and a period has been measured already
	base.Solver = nil
	m, err := complete.Model(expression, base, on.Data)
	if err != nil {
		return nil
	}
	space, err := hyper.Of(ctx, m, on.Data, nil)
	if err != nil {
		return nil
	}
	evaluator, err := m.Evaluator(ctx, on.Data)
	if err != nil {
		return nil
	}
	start, _ := ascent.BestOf(ctx, space, evaluator, ascent.ShorterLengths(space))
	d := draft{name: expression, plain: true}
	d.model, _ = m.WithParams(start) // the count is the model's own
	amplitudes, _ := space.Amplitudes()
	for i, p := range space.Params[:space.Tree.To] {
		b := ascent.Belief{Median: start[i], Spread: spread, Scaled: slices.Contains(amplitudes, i)}
		switch {
		case !p.Free():
			b.Spread = 0
		case p.Signed():
			b.Spread = p.Size
		case p.Kind == kernels.Period:
			b.Spread = periodSpread
		}
		d.beliefs = append(d.beliefs, b)
	}
	return []draft{d}
}

// chooseForField looks for seasons or a direction, and then for heavy tails or varying noise.
func (c *chooser) chooseForField(ctx context.Context, plain *trial) average {
	best := plain
	if len(c.stats.Columns) == 1 {
		best = c.trySeasons(ctx, plain)
	} else {
		best = c.tryDirection(ctx, plain)
	}
	if best != plain && c.OpenScale { // the scale may only have stood in for what the kernel now has
		linear := best.observing(best.sample.Data, func(m *gp.Model) { m.Transform = gp.NoTransform })
		if again := first(fitAll(ctx, best.sample, mostSteps, linear)); again != nil {
			best = c.chooseScale(ctx, again)[0]
		}
	}
	return average{best}
}

// richer returns the best trial of some expressions if its evidence pays for its further parameters, and else t.
func (c *chooser) richer(ctx context.Context, t *trial, expressions ...string) *trial {
	const perParameter = 1.5 // about what integrating it out would cost
	base := c.Model
	base.Likelihood, base.Transform = t.model.Likelihood, t.model.Transform
	var drafts []draft
	for _, expression := range expressions {
		drafts = append(drafts, fieldDrafts(ctx, base, t.sample, expression)...)
	}
	worth := func(t *trial) float64 { return t.logEvidence - perParameter*float64(len(t.beliefs)) }
	best, needed := t, worth(t)+margin
	for _, other := range fitAll(ctx, t.sample, mostSteps, drafts...) {
		if worth(other) > needed {
			best, needed = other, worth(other)
		}
	}
	return best
}

// tryDirection lets the lengths of a map lie at any angle.
func (c *chooser) tryDirection(ctx context.Context, plain *trial) *trial {
	const unlike = 10    // columns whose spans differ by more are in different units, and a direction means nothing
	const clearly = 0.95 // of the root mean square error
	columns := c.stats.Columns
	if len(newTable(plain.sample.Data).numbers) != 2 || len(columns) != 2 || math.Abs(math.Log(columns[0].Span/columns[1].Span)) > math.Log(unlike) {
		return plain
	}
	// Lengths along the axes are the start at 0°, so one more between them finds any direction.
	best := c.richer(ctx, plain, DefaultKernel+"(angle=45)")
	// On many rows the evidence sees a slight direction in the detail, which would then be carried far into the gaps.
	if best == plain || best.errors != nil && (average{best}).rmse() > clearly*(average{plain}).rmse() {
		return plain
	}
	params := kernels.Params(best.model.Kernel)
	long, short, angle := params[1].Value, params[2].Value, params[3].Value
	c.TwoScales = fmt.Sprintf("%s(angle=%v) + matern12(angle=%[2]v)", DefaultKernel, angle)
	if long < short {
		long, short, angle = short, long, angle+90
	}
	c.explain(Kernel, "a length %s times as long at %.0f° from the first input as across, which beat lengths along the axes: %s",
		digits.Text(long/short, 2), math.Mod(angle+720, 180), versus(average{best}, plain))
	return best
}

// trySeasons adds each season that the rows show, and then what a series with seasons usually has too.
func (c *chooser) trySeasons(ctx context.Context, plain *trial) *trial {
	best := plain
	var names []string
	found, step := c.seasons()
	for _, season := range found {
		const mostHarmonics = 10
		harmonics := min(int(season.Period/step/seasons.ShortestCycle), mostHarmonics)
		period := fmt.Sprintf("fixed(%v)", season.Period)
		if steps := season.Period / step; season.Name == "" && math.Abs(steps-math.Round(steps)) > 1e-9 {
			period = fmt.Sprint(season.Period)
		}
		if next := c.richer(ctx, best, fmt.Sprintf("%s + seasonal(harmonics=%d, period=%s)", best.name, max(1, harmonics), period)); next != best {
			best, names = next, append(names, "a "+cmp.Or(season.Name, digits.Text(season.Period, 4)+"-long")+" season")
		}
	}
	if best == plain {
		return plain
	}
	best = c.richer(ctx, best, best.name+" + matern32")
	c.explain(Kernel, "%s, which beat a smooth curve alone: %s", strings.Join(names, " and "), versus(average{best}, plain))
	return best
}

// seasons returns those that the one input may have, if it is a date or goes by even steps, and its step.
func (c *chooser) seasons() (_ []seasons.Season, step float64) {
	const mostRows = 20_000
	labels := c.stats.Data.Labels.Inputs
	if len(labels) > 0 && labels[0].Kind != gp.DateColumn && labels[0].Kind != gp.NumberColumn {
		return nil, 0
	}
	times, order := slices.Clone(c.stats.X.Column(0)), make([]int, c.stats.X.Len)
	floats.ArgsortStable(times, order)
	distinct := slices.Compact(slices.Clone(times))
	if len(distinct) < fewestRows {
		return nil, 0
	}
	step = seasons.Step(distinct)
	if found, known := seasons.OfCalendar(distinct, len(labels) > 0 && labels[0].Kind == gp.DateColumn); known {
		return found, step
	}
	if c.stats.Columns[0].Gap < step/2 || len(distinct) < len(times) {
		return nil, 0
	}
	values := make([]float64, min(len(times), mostRows))
	for at := range values {
		values[at] = c.stats.Residual[order[at]]
	}
	return seasons.OfSpectrum(times[:len(values)], values), step
}
