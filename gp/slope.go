package gp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation"
)

// Slopes say how fast the function rises at some points.
type Slopes struct {
	// Mean and Var are those of the slope, in units of y for each unit of the input;
	// a date counts in days. Mean is also the slope of [Marginals.Mean]. On a log
	// scale and under a [Likelihood] the slope is not Gaussian.
	Mean, Var []float64
	// LinkMean and LinkVar are those of the slope of f itself. On a log scale, and
	// for counts, that is the relative rate of growth.
	LinkMean, LinkVar []float64
}

// Slope returns the slope of the function by one input column, counted from 0, at
// each row of x. It costs about as much as Predict, or four times that on a log
// scale or for counts and labels.
//
// It is analytic, except for the share of a [MeanFunc], or of uneven noise on a
// log scale, which comes from differences. The error matches [ErrUnsupported] if
// there is no slope: the input is a category, or reaches a kernel that is jagged,
// as matern12 and brownian are, or one from another package. Such kernels need a
// [QuestionSettings.Span].
func Slope(ctx context.Context, p Predictor, x mat.Matrix, input int, s *QuestionSettings) (*Slopes, error) {
	q, err := newQuestion(p, x, s)
	if err != nil {
		return nil, err
	}
	if q.X.Len == 0 {
		return &Slopes{}, nil
	}
	if input < 0 || input >= q.X.Dim {
		return nil, fmt.Errorf("%w: the slope is by column %d, but the %d input columns are counted from 0", ErrData, input, q.X.Dim)
	}
	if !(q.Span >= 0) || math.IsInf(q.Span, 1) {
		return nil, fmt.Errorf("%w: the span of a slope is %v, and must be a length or 0", ErrData, q.Span)
	}
	q.NoiseVar = nil
	var function, link runningMoments
	for _, member := range p.Members() {
		slopes, err := member.Posterior.slopes(ctx, q, input)
		if err != nil {
			return nil, err
		}
		function.add(member.Weight, slopes.Mean, slopes.Var)
		link.add(member.Weight, slopes.LinkMean, slopes.LinkVar)
	}
	return &Slopes{Mean: function.mean, Var: function.variance, LinkMean: link.mean, LinkVar: link.variance}, nil
}

func (p *Posterior) slopes(ctx context.Context, q observation.Question, input int) (observation.Slopes, error) {
	known, err := p.meanSlopes(q.X, input)
	if err != nil {
		return observation.Slopes{}, err
	}
	var noiseSlopes []float64
	if !p.inner.Linear() && !p.inner.Discrete() { // the function is an average over the noise
		noiseSlopes, err = p.differentiate(func(x points.Set) ([]float64, error) { return p.inner.NoiseAt(ctx, x) }, q.X, input)
		if err != nil {
			return observation.Slopes{}, err
		}
	}
	return p.inner.Slopes(ctx, q, input, known, noiseSlopes)
}

// meanSlopes returns the slope of the known mean at each point, or nil for zeros.
func (p *Posterior) meanSlopes(x points.Set, input int) ([]float64, error) {
	switch mean := p.model.Mean.(type) {
	case meanFunc:
		return p.differentiate(mean.at, x, input)
	case linearMean:
		if _, err := mean.at(x); err != nil || len(mean.Slopes) == 0 {
			return nil, err
		}
		return slices.Repeat([]float64{mean.Slopes[input]}, x.Len), nil
	}
	return nil, nil
}

// differentiate takes central differences of f, with a step that suits the range of the data.
func (p *Posterior) differentiate(f func(points.Set) ([]float64, error), x points.Set, input int) ([]float64, error) {
	seen := x.Column(input)
	if p.Len() > 0 {
		seen = p.data.x.Column(input)
	}
	step := 1e-6 * (slices.Max(seen) - slices.Min(seen))
	if step == 0 {
		step = 1e-6 * max(1, math.Abs(seen[0]))
	}
	low, high := x.Pick(points.UpTo(x.Len)), x.Pick(points.UpTo(x.Len))
	for i, v := range x.Column(input) {
		own := max(step, 1e-14*math.Abs(v))
		low.Column(input)[i], high.Column(input)[i] = v-own, v+own
	}
	below, err := f(low)
	if err != nil {
		return nil, err
	}
	slopes, err := f(high)
	for i := range slopes {
		slopes[i] = (slopes[i] - below[i]) / (high.At(i, input) - low.At(i, input))
	}
	return slopes, err
}

// runningMoments are the mean and variance of a mixture at some points, as its members are added.
type runningMoments struct {
	weight         float64
	mean, variance []float64
}

func (r *runningMoments) add(weight float64, mean, variance []float64) {
	r.weight += weight
	if r.mean == nil {
		r.mean, r.variance = slices.Clone(mean), slices.Clone(variance)
		return
	}
	share := weight / r.weight
	for i := range mean {
		gap := mean[i] - r.mean[i]
		r.mean[i] += share * gap
		r.variance[i] = (1-share)*(r.variance[i]+share*gap*gap) + share*variance[i]
	}
}
