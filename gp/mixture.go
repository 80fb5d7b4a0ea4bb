package gp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// MaxMembers is the most posteriors that a mixture may hold.
const MaxMembers = 256

// Member is a posterior with its probability in a mixture.
type Member struct {
	Posterior *Posterior
	Weight    float64
}

// Mixture is a weighted average of posteriors given the same data: the
// prediction when the model or its parameters are themselves uncertain. Each
// method costs what it costs on all the members. Make one with
// [NewMixture]; it is safe for concurrent use.
type Mixture struct {
	members []Member
	stacked bool
}

// NewMixture returns the mixture of the members, with their weights scaled to
// add up to 1. Members of weight 0 are left out.
func NewMixture(members ...Member) (*Mixture, error) {
	var total float64
	for i, m := range members {
		if checkPredictor(m.Posterior) != nil || !noise.IsVariance(m.Weight) {
			return nil, fmt.Errorf("%w: member %d of the mixture needs a posterior, and a finite weight that is not negative", ErrModel, i)
		}
		if !m.Posterior.data.equal(members[0].Posterior.data) {
			return nil, fmt.Errorf("%w: members 0 and %d of the mixture were conditioned on different data", ErrData, i)
		}
		if !m.Posterior.inner.Mixes(members[0].Posterior.inner.Model) {
			return nil, fmt.Errorf("%w: members 0 and %d of the mixture predict different kinds of thing, such as counts and measurements", ErrModel, i)
		}
		total += m.Weight
	}
	if !(total > 0 && noise.IsVariance(total)) {
		return nil, fmt.Errorf("%w: the weights of a mixture must have a positive, finite sum", ErrModel)
	}
	mixture := &Mixture{members: normalised(slices.Clone(members), total)}
	if len(mixture.members) > MaxMembers {
		return nil, fmt.Errorf("%w: a mixture may have %d members, not %d; drop the lightest", ErrTooLarge, MaxMembers, len(mixture.members))
	}
	return mixture, nil
}

// NewStack is [NewMixture] for weights that were chosen to predict well, as by stacking
// (Yao et al., 2018), and are no posterior probabilities. [Update] and
// [Mixture.LeaveOneOut] leave them as they are.
func NewStack(members ...Member) (*Mixture, error) {
	mixture, err := NewMixture(members...)
	if err == nil {
		mixture.stacked = true
	}
	return mixture, err
}

// Stacked reports whether m came from [NewStack].
func (m *Mixture) Stacked() bool { return m.stacked }

func isStack(p Predictor) bool {
	m, ok := p.(*Mixture)
	return ok && m.stacked
}

// normalised divides the weights by total, sorts the members, and drops those of weight 0.
func normalised(members []Member, total float64) []Member {
	for i := range members {
		members[i].Weight /= total
	}
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(b.Weight, a.Weight) })
	return slices.DeleteFunc(members, func(m Member) bool { return m.Weight == 0 })
}

func (*Mixture) isPredictor() {}

// Members returns the posteriors with their weights, heaviest first.
func (m *Mixture) Members() []Member { return slices.Clone(m.members) }

// Data returns a copy of the data.
func (m *Mixture) Data() Data { return m.members[0].Posterior.Data() }

// Len returns the number of rows.
func (m *Mixture) Len() int { return m.members[0].Posterior.Len() }

// sharedInputs copies query points once, and checks them for every member.
func sharedInputs(members []Member, x mat.Matrix) (points.Set, error) {
	set, err := points.View(x)
	for i := 0; i < len(members) && err == nil; i++ {
		err = members[i].Posterior.checkInputs(set)
	}
	return set, err
}

// Mean is [Posterior.Mean] for the mixture.
func (m *Mixture) Mean(ctx context.Context, x mat.Matrix) ([]float64, error) {
	if len(m.members[0].Posterior.inner.Functions) > 1 { // classes and directions do not average as numbers do
		marginals, err := m.Predict(ctx, x)
		if err != nil {
			return nil, err
		}
		return marginals.Mean, nil
	}
	set, err := sharedInputs(m.members, x)
	if err != nil {
		return nil, err
	}
	sum := make([]float64, set.Len)
	for _, member := range m.members {
		mean, err := member.Posterior.Mean(ctx, set)
		if err != nil {
			return nil, err
		}
		vecmath.Axpy(sum, mean, member.Weight)
	}
	return sum, nil
}

// Predict is [Posterior.Predict] for the mixture. The variances include the
// spread of the members' means.
func (m *Mixture) Predict(ctx context.Context, x mat.Matrix) (*Marginals, error) {
	set, err := sharedInputs(m.members, x)
	if err != nil {
		return nil, err
	}
	if err := m.allow(4*float64(set.Len)*float64(len(m.members)), set.Len); err != nil {
		return nil, err
	}
	all, share := make([]weighted, len(m.members)), make([]float64, set.Len)
	for i, member := range m.members {
		functions, predictions, err := member.Posterior.inner.Predict(ctx, set, solver.Variances)
		if err != nil {
			return nil, err
		}
		all[i] = weighted{predictions, slices.Repeat([]float64{member.Weight}, set.Len)}
		vecmath.Axpy(share, informed(functions), member.Weight)
	}
	return newMarginals(all, share), nil
}

func (m *Mixture) allow(numbers float64, count int) error {
	task := fmt.Sprintf("a mixture of %d models at %d points", len(m.members), count)
	return m.members[0].Posterior.model.memory().Allow(numbers, task, "ask for fewer points at a time")
}

// Joint is [Posterior.Joint] for the mixture. The distribution has these
// moments but is not Gaussian: draw from it with [Mixture.Sample].
func (m *Mixture) Joint(ctx context.Context, x mat.Matrix) (*Joint, error) {
	count, _ := points.Dims(x)
	if err := m.allow(2*float64(count)*float64(count), count); err != nil {
		return nil, err
	}
	mean, err := m.Mean(ctx, x)
	if err != nil || count == 0 {
		return &Joint{LatentCov: &mat.SymDense{}}, err
	}
	cov := mat.NewSymDense(count, nil)
	for _, member := range m.members {
		one, err := member.Posterior.Joint(ctx, x)
		if err != nil {
			return nil, err
		}
		floats.Sub(one.Mean, mean)
		one.LatentCov.SymRankOne(one.LatentCov, 1, mat.NewVecDense(count, one.Mean))
		one.LatentCov.ScaleSym(member.Weight, one.LatentCov)
		cov.AddSym(cov, one.LatentCov)
	}
	return &Joint{Mean: mean, LatentCov: cov}, nil
}

// Sample is [Posterior.Sample] for the mixture: each draw comes from one
// member, picked by weight.
func (m *Mixture) Sample(ctx context.Context, x mat.Matrix, count int, seed uint64) (*mat.Dense, error) {
	return sample(ctx, m.members, x, count, seed)
}

// LeaveOneOut is [Posterior.LeaveOneOut] for the mixture. A row is left out of
// the weights too: each is divided by its member's density for that row.
// A stack keeps its weights.
func (m *Mixture) LeaveOneOut(ctx context.Context) (*Marginals, error) {
	all := make([]weighted, len(m.members))
	for i, member := range m.members {
		predictions, err := member.Posterior.inner.LeaveOneOut(ctx)
		if err != nil {
			return nil, err
		}
		all[i] = weighted{predictions, slices.Repeat([]float64{member.Weight}, m.Len())}
	}
	d, logWeights := m.Data(), make([]float64, len(all))
	for row := 0; !m.stacked && row < len(d.Y); row++ {
		for i, one := range all { // bounds are no part of the evidence
			logWeights[i] = math.Log(one.weights[row]) - logLikelihood(predictive.Unbounded(one.Observed(row)), d.Y[row], d.CensoringAt(row))
		}
		total := floats.LogSumExp(logWeights)
		for i, one := range all {
			one.weights[row] = math.Exp(logWeights[i] - total)
		}
	}
	return newMarginals(all, nil), nil
}
