package gp

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/sensitivity"
	"example.com/covary/internal/solver"
)

const (
	mostCurves  = 24
	curvePoints = 33
	// lonePoints is for the only input, whose curve needs no averages and may be a long series.
	lonePoints = 400
	// cheapRows is the most rows, over all members, at which few inputs get finer curves.
	cheapRows = 5000
	// averagedPoints stand for the other inputs.
	averagedPoints = 128
	// outerTail is left out at each end of an input, as a stray value would stretch its curve.
	outerTail = 0.01
	// crowded is the share of an input's range that, if half the rows lie in it, needs a finer curve.
	crowded = 0.1
)

// addCurves gives the leading inputs of each part their curves. The parts are those
// of one output, one for each latent function.
func (e *explainer) addCurves(ctx context.Context, parts []*Explanation, design *sensitivity.Design) error {
	t := tracer{explainer: e, design: design, others: design.Sample(averagedPoints)}
	var err error
	if t.fit, err = e.means(ctx, design.Rows); err != nil {
		return err
	}
	t.response = e.observed.AverageResponse
	if e.piles {
		noise, err := e.members[0].Posterior.inner.NoiseAt(ctx, t.others)
		if err != nil {
			return err
		}
		t.response = func(f [][]float64, _ int, shift float64) float64 { return e.observed.Expected(f[0][0]+shift, noise[0]) }
	}
	curves := map[int][]Effect{} // by column, for each latent function
	for k, part := range parts {
		for rank := range min(len(part.Inputs), mostCurves) {
			effect := &part.Inputs[rank]
			d := effect.Column
			if curves[d] == nil {
				if curves[d], err = t.curves(ctx, d); err != nil {
					return err
				}
			}
			own := curves[d][k]
			effect.At, effect.Middle, effect.Lower, effect.Upper = own.At, own.Middle, own.Lower, own.Upper
			for i := 0; design.Inputs[d].Category && i < len(effect.At); i++ {
				effect.Levels = append(effect.Levels, e.levelName(d, effect.At[i]))
			}
		}
	}
	return nil
}

// tracer holds what the curves of one output share.
type tracer struct {
	*explainer
	design *sensitivity.Design
	others points.Set  // over which a curve is averaged
	fit    [][]float64 // each latent function at the design's rows
	// response takes latent function k, plus shift, to the units of y.
	response func(f [][]float64, k int, shift float64) float64
}

// grid returns where to take an input's curve: at each of a few values, or else evenly and where the rows crowd.
func (t tracer) grid(input sensitivity.Input) []float64 {
	distinct, varying := input.Distinct(), len(slices.Concat(t.design.Groups...))
	if input.Category || len(distinct) <= curvePoints/3 {
		return distinct
	}
	low, high := input.Range()
	if varying == 1 {
		return floats.Span(make([]float64, lonePoints), low, high)
	}
	if !input.Uniform && input.Quantile(outerTail) < input.Quantile(1-outerTail) {
		low, high = input.Quantile(outerTail), input.Quantile(1-outerTail)
	}
	count := curvePoints
	if t.members[0].Posterior.Len()*len(t.members) <= cheapRows {
		count = max(count, lonePoints/2/varying)
	}
	even := floats.Span(make([]float64, count), low, high)
	if median := input.Quantile(0.5); min(median-low, high-median) > crowded*(high-low) {
		return even
	}
	for i := 1; i < count-1; i += 2 { // an even grid would step over most of the rows
		even[i] = max(low, min(input.Quantile(float64(i)/float64(count-1)), high))
	}
	slices.Sort(even)
	return slices.Compact(even)
}

// curves returns that of each latent function along column d, in the units of y.
func (t tracer) curves(ctx context.Context, d int) ([]Effect, error) {
	input := t.design.Inputs[d]
	at, alone := t.grid(input), slices.Equal(slices.Concat(t.design.Groups...), []int{d})
	along := func(f *latent.Process) (latent.Gaussian, error) { return averageOver(ctx, f, t.others, d, at) }
	local := t.design.Grouped(d) && len(at) <= movedRows
	if local {
		at = localGrid(input)
		effects := newLocalEffects(t.design.Rows, d, at, input.Category, t.fit[0])
		along = func(f *latent.Process) (latent.Gaussian, error) { return effects.of(ctx, f, t.design.Rows) }
	} else if alone {
		x := t.others.Pick(make([]int, len(at)))
		copy(x.Column(d), at)
		along = func(f *latent.Process) (latent.Gaussian, error) {
			return f.At(ctx, solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
		}
	}
	averages, curves := make([]runningMoments, len(t.fit)), make([]Effect, len(t.fit))
	for k := range averages {
		for _, member := range t.members {
			f, err := along(member.Posterior.inner.Functions[k])
			if err != nil {
				return nil, err
			}
			t.toCommonScale(member, f)
			averages[k].add(member.Weight, f.Mean, f.Variance)
		}
	}
	z := distuv.UnitNormal.Quantile((1 + t.level) / 2)
	for i := range at {
		f, err := t.spread(ctx, averages, d, at, i, local || alone)
		if err != nil {
			return nil, err
		}
		for k := range curves {
			variance := averages[k].variance[i]
			if t.observed.Discrete() {
				variance = leadVariance(averages, k, i)
			}
			c, reach := &curves[k], z*math.Sqrt(variance)
			c.At, c.Middle = at, append(c.Middle, t.response(f, k, 0))
			c.Lower, c.Upper = append(c.Lower, t.response(f, k, -reach)), append(c.Upper, t.response(f, k, reach))
		}
	}
	return curves, nil
}

// spread returns the values of each latent function whose average response is point i of a
// curve. Labels need many: the chance at an average f could be 0 or 1 where the average chance is neither.
func (t tracer) spread(ctx context.Context, averages []runningMoments, d int, at []float64, i int, additive bool) ([][]float64, error) {
	labels := t.observed.Discrete() && !t.observed.Counts() && len(slices.Concat(t.design.Groups...)) > 1
	if labels && !additive {
		return t.means(ctx, withColumn(t.others, d, at[i]))
	}
	f := make([][]float64, len(averages))
	for k, average := range averages {
		if !labels {
			f[k] = average.mean[i : i+1]
		}
		for row := 0; labels && row < min(averagedPoints, t.design.Rows.Len); row++ {
			own := floats.NearestIdx(at, t.design.Rows.At(row, d))
			f[k] = append(f[k], t.fit[k][row]-average.mean[own]+average.mean[i])
		}
	}
	return f, nil
}

// averageOver returns the moments of f, averaged over the points others, as column d takes the values at.
func averageOver(ctx context.Context, f *latent.Process, others points.Set, d int, at []float64) (latent.Gaussian, error) {
	g := latent.Gaussian{Mean: make([]float64, len(at)), Variance: make([]float64, len(at))}
	weights := slices.Repeat([]float64{1 / float64(others.Len)}, others.Len)
	return g, parallel.For(ctx, len(at), func(ctx context.Context, i int) (err error) {
		g.Mean[i], g.Variance[i], err = f.Total(ctx, withColumn(others, d, at[i]), weights)
		return err
	})
}

// leadVariance returns the variance at point i of latent function k or, among
// classes, of its lead over the strongest rival.
func leadVariance(averages []runningMoments, k, i int) float64 {
	strongest, rivalVariance := math.Inf(-1), 0.0
	for rival, average := range averages {
		if rival != k && average.mean[i] > strongest {
			strongest, rivalVariance = average.mean[i], average.variance[i]
		}
	}
	return averages[k].variance[i] + rivalVariance
}

// withColumn returns a copy of x in which column d is value.
func withColumn(x points.Set, d int, value float64) points.Set {
	x = x.Pick(points.UpTo(x.Len))
	vecmath.Fill(x.Column(d), value)
	return x
}
