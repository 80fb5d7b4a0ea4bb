package choice

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/target"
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

// chooseForField looks for seasons, a direction, or inputs that crowd at one end. The first of the scales is the best so far.
func (c *chooser) chooseForField(ctx context.Context, scales []*trial) average {
	plain := scales[0]
	best := c.trySeasons(ctx, plain)
	if best == plain {
		best = c.tryDirection(ctx, plain)
	}
	if best == plain {
		best = c.tryLogarithms(ctx, plain)
	}
	for _, t := range scales[1:] { // a power law is simple only when both sides are logarithms
		if best == plain && scaleName(t.model.Transform) == logScale {
			if both := c.tryLogarithms(ctx, t); both.worth() > plain.worth()+margin && both != t {
				best = both
			} else {
				c.forget(Kernel)
			}
		}
	}
	if best != plain && c.OpenScale { // the scale may only have stood in for what the kernel now has
		linear := best.observing(best.sample.Data, func(m *gp.Model) { m.Transform = gp.NoTransform })
		if again := first(fitAll(ctx, best.sample, mostSteps, linear)); again != nil {
			best = c.chooseScale(ctx, again)[0]
		}
	}
	return average{best}
}

// worth is the log evidence, less about what integrating out the kernel's parameters would cost.
func (t *trial) worth() float64 {
	const perParameter = 1.5
	return t.logEvidence - perParameter*float64(len(t.beliefs))
}

// richer returns the best trial of some expressions if its evidence pays for its further parameters, and else t.
func (c *chooser) richer(ctx context.Context, t *trial, expressions ...string) *trial {
	base := c.Model
	base.Likelihood, base.Transform = t.model.Likelihood, t.model.Transform
	var drafts []draft
	for _, expression := range expressions {
		drafts = append(drafts, fieldDrafts(ctx, base, t.sample, expression)...)
	}
	best, needed := t, t.worth()+margin
	for _, other := range fitAll(ctx, t.sample, mostSteps, drafts...) {
		if other.worth() > needed {
			best, needed = other, other.worth()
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

// tryLogarithms takes the logarithm of each input that spans orders of magnitude, as doses do.
func (c *chooser) tryLogarithms(ctx context.Context, plain *trial) *trial {
	const mostRows = 3000 // a warp has no state-space form
	t := newTable(c.stats.Data)
	if c.stats.X.Len > mostRows || len(t.numbers) < len(t.columns) || gp.TraitsOf(c.Model.Solver).Series {
		return plain
	}
	knots := make([]kernels.Knots, len(t.columns))
	for j, column := range t.columns {
		knots[j] = logarithmic(target.Of(column))
	}
	if !slices.ContainsFunc(knots, func(k kernels.Knots) bool { return k.From != nil }) {
		return plain
	}
	var medians []float64
	for _, column := range t.columns {
		medians = append(medians, stat.StdDev(column, nil))
	}
	expression, _ := kernels.Format(kernels.Warp(kernels.Matern52(medians...), knots...)) // only a user's kernel has no text
	best := c.richer(ctx, plain, expression)
	if best != plain {
		c.explain(Kernel, "the logarithm of an input that spans orders of magnitude, which beat the input itself: %s", versus(average{best}, plain))
	}
	return best
}
