package forecast

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
)

// structure is what all models of a series have in common.
type structure struct {
	calendar
	budget
	domain
	// isFinal is false for a pilot, which has Gaussian noise whatever the domain.
	isFinal bool
	horizon int      // in steps
	lessons *lessons // of its collection; may be nil
	history Series   // all the observed rows
	rows    Series   // those that are fitted
	inputs  []input
	seasons []season
	shifts  []float64 // the time of the first row at each new level
	// buildUp is the [pilot.buildUpShare], once the survey is over, if the widening needs it.
	buildUp float64
}

// vague is the prior variance of a shift or an effect, as a multiple of that of the values.
const vague = 4

// hasFewSales reports whether so few values are not 0 that Gaussian noise can tell next to nothing of them.
func (s structure) hasFewSales() bool {
	const few = 20
	return s.isSparse && len(s.rows.Values)-countZeros(s.rows.Values) < few
}

// hasRate reports whether the models are of the logarithm of a count's rate.
func (s structure) hasRate() bool { return s.isFinal && s.isCounts() }

// isCensored reports whether the models take a 0 for a value that might have been lower.
func (s structure) isCensored() bool { return s.isFinal && s.domain.isCensored() }

// estimate returns the model with those priors on that scale, with its most probable
// parameters. Unless start is nil, the estimate starts from it.
func (s structure) estimate(ctx context.Context, p priors, scale gp.Transform, start *candidate) (*candidate, error) {
	c := s.newCandidate(p, scale)
	sample, err := s.sample(c.model, s.data())
	if err != nil {
		return nil, err
	}
	// Many rows settle the quick terms at a looser tolerance. Not so the slow ones, on which a long horizon depends.
	const settlingRows = 300
	tolerance := s.tolerance * max(1, float64(len(sample.Y))/float64(max(settlingRows, fewestHorizons*s.horizon)))
	if !s.isFinal && s.hasFewSales() { // the pilot has only to say whether there is a season
		tolerance = 1
	}
	if err := c.estimate(ctx, sample, start, tolerance); err != nil {
		return nil, err
	}
	if s.isFinal && s.likelihood == nil {
		err = c.widen(s.widening())
	}
	return c, err
}

// without returns s less the rows with those indices.
func (s structure) without(rows []int) structure {
	isLeftOut := make([]bool, len(s.rows.Times))
	mark(isLeftOut, rows)
	s.rows = s.rows.rows(slices.DeleteFunc(indices(0, len(isLeftOut)), func(i int) bool { return isLeftOut[i] }))
	first, last := s.rows.Times[0], s.rows.Times[len(s.rows.Times)-1]
	s.shifts = slices.DeleteFunc(slices.Clone(s.shifts), func(t float64) bool { return t <= first || t > last })
	return s
}

func onScale(values []float64, scale gp.Transform) []float64 {
	scaled := make([]float64, len(values))
	for i, v := range values {
		scaled[i] = scale.Apply(v)
	}
	return scaled
}

// varianceOf is never 0, so that a constant series has a model too.
func varianceOf(values []float64) float64 {
	if varies(values) {
		return stat.Variance(values, nil)
	}
	return max(1e-100, 1e-12*values[0]*values[0])
}
