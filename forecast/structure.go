package forecast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// structure is what all models of a series have in common.
type structure struct {
	calendar
	budget
	likelihood gp.Likelihood
	// widens says that variances are raised for what is not known of the parameters.
	widens  bool
	rows    Series // the observed ones, less the outliers
	inputs  []input
	seasons []season
	shifts  []float64 // the time of the first row at each new level
}

// vague is the prior variance of a shift or an effect, as a multiple of that of the values.
const vague = 4

// widening over the number of rows is the share by which variances are raised,
// since the parameters are taken as known and are not.
const widening = 20.0

// mostDenseRows is the most for which gp may choose the solver. Left to itself,
// it prefers the dense one, at any cost, where the noise is tiny beside the trend.
const mostDenseRows = 600

// fit returns the model with those priors on that scale, estimated and conditioned.
// Unless start is nil, the estimate starts from it.
func (s structure) fit(ctx context.Context, p priors, scale gp.Transform, start *candidate) (*candidate, error) {
	base := gp.Model{Noise: gp.NoiseVariance(1), Trend: gp.ConstantTrend(), Transform: scale, Likelihood: s.likelihood}
	latent := onScale(s.rows.Values, scale)
	if s.isCounts() {
		base.Noise, base.Transform = nil, gp.NoTransform
		for i, count := range s.rows.Values {
			latent[i] = math.Log(max(count, 0) + 0.5)
		}
	}
	variance := varianceOf(latent)
	if s.isCounts() {
		variance = max(variance, 0.1) // even counts that never change leave their rate in doubt
	}
	if len(s.rows.Times) > mostDenseRows {
		base.Solver = gp.StateSpace{}
	}
	c := newCandidate(base, s.terms(p, variance), p.noise.times(s.unit()/s.step), variance)
	all := dataOf(s.rows, s.inputs)
	sample, err := s.sample(c.model, all)
	if err != nil {
		return nil, err
	}
	if err := c.estimate(ctx, sample, start, s.tolerance*max(1, float64(len(sample.Y))/300)); err != nil {
		return nil, err
	}
	if s.widens && base.Likelihood == nil {
		if err := c.widen(1 + min(1, widening/float64(len(all.Y)))); err != nil {
			return nil, err
		}
	}
	c.posterior, err = c.model.Condition(ctx, all)
	return c, err
}

func (s structure) isCounts() bool {
	return gp.Model{Likelihood: s.likelihood}.Traits().Discrete
}

// without returns s less the rows with those indices.
func (s structure) without(rows []int) structure {
	isLeftOut := make([]bool, len(s.rows.Times))
	for _, i := range rows {
		isLeftOut[i] = true
	}
	s.rows = s.rows.rows(slices.DeleteFunc(indices(0, len(isLeftOut)), func(i int) bool { return isLeftOut[i] }))
	first, last := s.rows.Times[0], s.rows.Times[len(s.rows.Times)-1]
	s.shifts = slices.DeleteFunc(slices.Clone(s.shifts), func(t float64) bool { return t <= first || t > last })
	return s
}

// terms returns the summands of the kernel, for values of that variance.
func (s structure) terms(p priors, variance float64) []term {
	terms := p.terms(s.calendar, s.seasons)
	for _, t := range s.shifts {
		row, _ := slices.BinarySearch(s.rows.Times, t)
		gap := t - s.rows.Times[row-1]
		step, _ := kernels.Fix(kernels.After(t-gap/2, gap/40)) // with no names, it cannot fail
		terms = append(terms, term{termID: termID{shiftRole, t}, kernel: step, size: logNormal{median: vague * variance}})
	}
	if len(s.inputs) == 0 {
		return terms
	}
	for i := range terms {
		terms[i].kernel = kernels.Select([]int{0}, terms[i].kernel)
	}
	for j, in := range s.inputs {
		center, spread := in.moments(s.rows)
		terms = append(terms, term{
			termID: termID{effectRole, float64(1 + j)}, kernel: kernels.Select([]int{1 + j}, kernels.Linear(center)),
			size: logNormal{median: vague * variance / spread},
		})
	}
	return terms
}

// sample returns the rows from which parameters are estimated: all, if the
// budget allows. Otherwise half are the latest, and half are short runs from the
// whole history, which tell of the trend and the long seasons.
func (s structure) sample(m gp.Model, all gp.Data) (gp.Data, error) {
	const fewest, run, goldenRatio = 600, 12, 0.6180339887498949
	n := len(all.Y)
	if n <= fewest {
		return all, nil
	}
	cost, err := m.Cost(all)
	if err != nil || cost <= s.gradient {
		return all, err
	}
	half := max(fewest, n/100, int(float64(n)*s.gradient/cost)) / 2
	chosen := indices(n-half, n)
	for k := range half / run {
		_, place := math.Modf(float64(k) * goldenRatio) // evenly spread, and in step with no season
		from := int(place * float64(n-half))
		chosen = append(chosen, indices(from, from+run)...)
	}
	slices.Sort(chosen)
	return all.Rows(slices.Compact(chosen))
}

// scales returns those on which the values can be modelled.
func (s structure) scales() []gp.Transform {
	low, high := floats.Min(s.rows.Values), floats.Max(s.rows.Values)
	if low > 0 && high > 1.05*low { // in a narrower range the two are the same
		return []gp.Transform{gp.NoTransform, gp.LogTransform}
	}
	return []gp.Transform{gp.NoTransform}
}

func onScale(values []float64, scale gp.Transform) []float64 {
	values = slices.Clone(values)
	for i := 0; scale == gp.LogTransform && i < len(values); i++ {
		values[i] = math.Log(values[i])
	}
	return values
}

// varianceOf is never 0, so that a constant series has a model too.
func varianceOf(values []float64) float64 {
	if floats.Min(values) < floats.Max(values) {
		return stat.Variance(values, nil)
	}
	return max(1e-100, 1e-12*values[0]*values[0])
}
