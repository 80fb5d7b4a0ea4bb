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
	"example.com/covary/internal/observation"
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
	averages := map[int][]runningMoments{} // by column, for each latent function
	for k, part := range parts {
		for rank := range min(len(part.Inputs), mostCurves) {
			effect := &part.Inputs[rank]
			d := effect.Column
			alone := slices.Equal(varying, []int{d})
			effect.At = e.curveGrid(inputs[d], len(varying))
			if averages[d] == nil {
				var err error
				averages[d], err = e.averages(ctx, others, d, effect.At, alone)
				if err != nil {
					return err
				}
			}
			for i, at := range effect.At {
				e.addPoint(effect, averages[d], k, i)
				if inputs[d].Category {
					effect.Levels = append(effect.Levels, e.levelName(d, at))
				}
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
		x := others.Pick(indicesUpTo(others.Len))
		vecmath.Fill(x.Column(d), at[i])
		g.Mean[i], g.Variance[i], err = f.Total(ctx, x, weights)
		return err
	})
}

// valuesAlong is averageOver where the other columns are constant.
func valuesAlong(ctx context.Context, f *latent.Process, others points.Set, d int, at []float64) (latent.Gaussian, error) {
	x := others.Pick(make([]int, len(at)))
	copy(x.Column(d), at)
	return f.At(ctx, solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
}

// addPoint appends point i of latent function k to the curve, in the units of y.
func (e *explainer) addPoint(effect *Effect, averages []runningMoments, k, i int) {
	respond, variance := e.members[0].Posterior.inner.LinkScale().Invert, averages[k].variance[i]
	if len(averages) > 1 {
		scores := make([]float64, len(averages))
		for class, average := range averages {
			scores[class] = average.mean[i]
		}
		respond = func(score float64) float64 {
			scores[k] = score
			return observation.ChanceOfClass(k, scores)
		}
		// The band is that of the lead over the strongest rival.
		scores[k] = math.Inf(-1)
		variance += averages[floats.MaxIdx(scores)].variance[i]
	}
	mean, reach := averages[k].mean[i], math.Sqrt(variance)*distuv.UnitNormal.Quantile((1+e.level)/2)
	effect.Middle = append(effect.Middle, respond(mean))
	effect.Lower = append(effect.Lower, respond(mean-reach))
	effect.Upper = append(effect.Upper, respond(mean+reach))
}
