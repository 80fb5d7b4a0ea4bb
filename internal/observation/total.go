package observation

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// GaussianTotal returns the distribution of the sum over the points, as that of one
// point, if it is Gaussian. Otherwise it returns nil.
func (p *Posterior) GaussianTotal(ctx context.Context, q Question) (predictive.Predictions, error) {
	if _, heavy := p.Likelihood.(likelihood.Weighted); heavy || !p.linearAt(q.X) || len(q.Exposure) > 0 {
		return nil, nil
	}
	mean, variance, err := p.Functions[0].Total(ctx, q.X, slices.Repeat([]float64{1}, q.X.Len))
	if err != nil {
		return nil, err
	}
	noise, err := p.NoiseAt(ctx, q.X)
	observed := variance + floats.Sum(noise) + floats.Sum(q.NoiseVar)
	return predictive.Normals([]float64{mean}, []float64{variance}, []float64{observed}), err
}

// group is points of a total whose function is taken to move with that of one of them.
type group struct {
	drawn    int     // that one point
	expected float64 // the function's mean there
	sum      float64 // and over the group
	scale    float64 // how much more the group's sum moves than the point
	function func(f []float64) float64
	observe  predictive.SumSampler
}

// DrawTotals adds count draws of the sum over the points to d, and its exact mean
// times weight.
//
// With too many points to draw jointly, one is drawn for each group. That shows
// the skew of the sum, but overstates how the points move together. So the draws
// are shrunk until the part that is linear in f has its true variance, which a
// solver gives without any matrix of the points.
func (p *Posterior) DrawTotals(ctx context.Context, d *predictive.Drawn, q Question, weight float64, count int, random *rand.Rand) error {
	r, err := p.respond(ctx, q)
	if err != nil {
		return err
	}
	sensitivities := linalg.New(q.X.Len, len(p.Functions))
	for i := range q.X.Len {
		r.Sensitivities(sensitivities.Row(i), i)
	}
	groups := newGroups(r, sensitivities, q.Class)
	drawn := make([]int, len(groups))
	for j, g := range groups {
		drawn[j] = g.drawn
		d.Mean += weight * g.sum
	}
	if !noise.IsVariance(d.Mean * d.Mean) {
		return fmt.Errorf("%w: the total overflows, as the prediction is so uncertain; ask at points nearer the data", fault.ErrData)
	}
	if count == 0 {
		return nil
	}
	joints, _, err := p.Predict(ctx, q.X.Pick(drawn), solver.Covariance)
	if err != nil {
		return err
	}
	shrink, err := p.shrinkage(ctx, q.X, sensitivities, groups, joints)
	if err != nil {
		return err
	}
	samplers := make([]latent.Sampler, len(joints))
	for k, joint := range joints {
		for j, i := range drawn {
			joint.Mean[j] = r.LatentMean(k, i) // which error bars may have moved
		}
		samplers[k], err = joint.Sampler(ctx)
		if err != nil {
			return err
		}
	}
	values, f := linalg.New(len(joints), len(groups)), make([]float64, len(joints))
	for ; count > 0 && ctx.Err() == nil; count-- {
		for k, sampler := range samplers {
			sampler(values.Row(k), random)
		}
		var function, observed float64
		for j, g := range groups {
			for k := range f {
				f[k] = values.At(k, j)
			}
			sum := g.sum + shrink*g.scale*(g.function(f)-g.expected)
			function += sum
			observed += g.observe(sum, f, random)
		}
		d.Functions, d.Observations = append(d.Functions, function), append(d.Observations, observed)
	}
	d.Whole = p.Discrete()
	return ctx.Err()
}

// newGroups cuts the points into runs of about equal sensitivity to latent
// function k, and draws the middle one of each by that measure.
func newGroups(r predictive.Response, sensitivities linalg.Matrix, k int) (groups []group) {
	n := sensitivities.Rows
	cumulative := make([]float64, n+1)
	for i := range n {
		cumulative[i+1] = cumulative[i] + sensitivities.At(i, k)
	}
	for from := 0; from < n; {
		members := []int{from}
		for to := from + 1; to < n && n > predictive.MostDrawnPoints && cumulative[to]-cumulative[from] <= cumulative[n]/predictive.MostDrawnPoints; to++ {
			members = append(members, to)
		}
		g := group{drawn: from, scale: 1}
		mass := cumulative[from+len(members)] - cumulative[from]
		for _, i := range members {
			g.sum += r.Expected(i)
			if cumulative[i]-cumulative[from] < mass/2 {
				g.drawn = i
			}
		}
		if len(members) > 1 && mass > 0 {
			g.scale = mass / sensitivities.At(g.drawn, k)
		}
		g.expected, g.function, g.observe = r.Expected(g.drawn), predictive.Quick(r, g.drawn), r.SumOf(members, g.drawn)
		groups = append(groups, g)
		from += len(members)
	}
	return groups
}

// shrinkage returns the sd of the linear part of the sum, over that of its stand-in.
func (p *Posterior) shrinkage(ctx context.Context, x points.Set, sensitivities linalg.Matrix, groups []group, joints []latent.Gaussian,
) (float64, error) {
	if len(groups) == x.Len {
		return 1, nil
	}
	var exact, grouped float64
	for k, f := range p.Functions {
		all, few := make([]float64, x.Len), make([]float64, len(groups))
		for i := range all {
			all[i] = sensitivities.At(i, k)
		}
		_, variance, err := f.Total(ctx, x, all)
		if err != nil {
			return 0, err
		}
		exact += variance
		for j, g := range groups {
			few[j] = g.scale * all[g.drawn]
			row := joints[k].Covariance.Row(j)
			grouped += few[j] * (few[j]*row[j] + 2*floats.Dot(few[:j], row[:j]))
		}
	}
	if !(grouped > 0) {
		return 1, nil
	}
	return math.Sqrt(exact / grouped), nil
}
