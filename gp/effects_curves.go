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
	"example.com/covary/internal/observation/scale"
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
)

// addCurves gives the leading inputs of each part their curves. The parts are those
// of one output, one for each latent function.
func (e *explainer) addCurves(ctx context.Context, parts []*Explanation, inputs []sensitivity.Input) error {
	others := sensitivity.Sample(inputs, averagedPoints)
	varying := sensitivity.Varying(inputs)
	curves := map[int][]Effect{} // by column, for each latent function
	for k, part := range parts {
		for rank := range min(len(part.Inputs), mostCurves) {
			effect := &part.Inputs[rank]
			d := effect.Column
			effect.At = e.curveGrid(inputs[d], len(varying))
			if curves[d] == nil {
				var err error
				curves[d], err = e.curves(ctx, others, d, effect.At, slices.Equal(varying, []int{d}))
				if err != nil {
					return err
				}
			}
			effect.Middle, effect.Lower, effect.Upper = curves[d][k].Middle, curves[d][k].Lower, curves[d][k].Upper
			for i := 0; inputs[d].Category && i < len(effect.At); i++ {
				effect.Levels = append(effect.Levels, e.levelName(d, effect.At[i]))
			}
		}
	}
	return nil
}

// curveGrid returns where to take an input's curve: at each of a few values, or else
// evenly over all but the outer hundredths, which a stray value would stretch.
func (e *explainer) curveGrid(input sensitivity.Input, varying int) []float64 {
	distinct := input.Distinct()
	if input.Category || len(distinct) <= curvePoints/3 {
		return distinct
	}
	low, high := input.Range()
	if varying == 1 {
		return floats.Span(make([]float64, lonePoints), low, high)
	}
	const tail = 0.01
	if !input.Uniform && input.Quantile(tail) < input.Quantile(1-tail) {
		low, high = input.Quantile(tail), input.Quantile(1-tail)
	}
	count := curvePoints
	if e.members[0].Posterior.Len()*len(e.members) <= cheapRows {
		count = max(count, lonePoints/2/varying)
	}
	return floats.Span(make([]float64, count), low, high)
}

// averages returns the moments of each latent function, averaged over the points
// others, as column d takes the values at.
func (e *explainer) averages(ctx context.Context, others points.Set, d int, at []float64, alone bool) ([]runningMoments, error) {
	average := averageOver
	if alone {
		average = valuesAlong
	}
	moments := make([]runningMoments, len(e.members[0].Posterior.inner.Functions))
	for k := range moments {
		for _, member := range e.members {
			f, err := average(ctx, member.Posterior.inner.Functions[k], others, d, at)
			if err != nil {
				return nil, err
			}
			moments[k].add(member.Weight, f.Mean, f.Variance)
		}
	}
	return moments, nil
}

func averageOver(ctx context.Context, f *latent.Process, others points.Set, d int, at []float64) (latent.Gaussian, error) {
	g := latent.Gaussian{Mean: make([]float64, len(at)), Variance: make([]float64, len(at))}
	weights := slices.Repeat([]float64{1 / float64(others.Len)}, others.Len)
	return g, parallel.For(ctx, len(at), func(ctx context.Context, i int) (err error) {
		g.Mean[i], g.Variance[i], err = f.Total(ctx, withColumn(others, d, at[i]), weights)
		return err
	})
}

// valuesAlong is averageOver where the other columns are constant.
func valuesAlong(ctx context.Context, f *latent.Process, others points.Set, d int, at []float64) (latent.Gaussian, error) {
	x := others.Pick(make([]int, len(at)))
	copy(x.Column(d), at)
	return f.At(ctx, solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
}

// curves returns that of each latent function along column d, in the units of y.
func (e *explainer) curves(ctx context.Context, others points.Set, d int, at []float64, alone bool) ([]Effect, error) {
	averages, err := e.averages(ctx, others, d, at, alone)
	if err != nil {
		return nil, err
	}
	if alone {
		others = others.Slice(0, 1)
	}
	model, curves := e.members[0].Posterior.inner, make([]Effect, len(averages))
	z := distuv.UnitNormal.Quantile((1 + e.level) / 2)
	for i := range at {
		f := make([][]float64, len(averages))
		for k, average := range averages {
			f[k] = average.mean[i : i+1]
		}
		// The chance at an average f could be 0 or 1 where the average chance is neither.
		if model.Discrete() && model.LinkScale() != scale.Log {
			f, err = e.means(ctx, withColumn(others, d, at[i]))
			if err != nil {
				return nil, err
			}
		}
		for k := range curves {
			c, reach := &curves[k], z*math.Sqrt(leadVariance(averages, k, i))
			c.Middle = append(c.Middle, model.AverageResponse(f, k, 0))
			c.Lower = append(c.Lower, model.AverageResponse(f, k, -reach))
			c.Upper = append(c.Upper, model.AverageResponse(f, k, reach))
		}
	}
	return curves, nil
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
	x = x.Pick(indicesUpTo(x.Len))
	vecmath.Fill(x.Column(d), value)
	return x
}
