package gp

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

func (r contentRecord) restore(ctx context.Context, maxMemory int64) (Predictor, error) {
	data, err := r.restoreData()
	if err != nil {
		return nil, err
	}
	if err := r.checkMembers(Model{MaxMemory: maxMemory}); err != nil {
		return nil, err
	}
	members := make([]Member, len(r.Members))
	for i, record := range r.Members {
		m, used, err := record.restore()
		if err != nil {
			return nil, err
		}
		m.MaxMemory = maxMemory
		p, err := m.condition(ctx, data, used)
		if err != nil {
			return nil, err
		}
		if record.Chosen != nil {
			p.chosen = *record.Chosen
		}
		if i > 0 && !p.inner.Mixes(members[0].Posterior.inner.Model) {
			return nil, fmt.Errorf("%w: its members predict different kinds of thing", ErrModel)
		}
		members[i] = Member{Posterior: p, Weight: record.Weight}
	}
	if len(members) == 1 {
		return members[0].Posterior, nil
	}
	return &Mixture{normalised(members, 1), r.Stacked}, nil // dividing by the rounded sum again would change bits
}

func (r contentRecord) checkMembers(limits Model) error {
	var total, numbers float64
	for _, member := range r.Members {
		total += member.Weight
		if member.Weight <= 0 {
			total = math.NaN()
		}
		if member.Solver.Name == (Dense{}).String() {
			numbers += float64(len(r.Y)) * float64(len(r.Y))
		}
	}
	if !(math.Abs(total-1) < 1e-9) || len(r.Members) > MaxMembers {
		return fmt.Errorf("%w: it needs 1 to %d members, with positive weights that add up to 1", ErrModel, MaxMembers)
	}
	return limits.memory().Allow(numbers, "loading this model", "fit it again with another solver")
}

func (r contentRecord) restoreData() (dataset, error) {
	x, err := r.X.restore()
	if err != nil {
		return dataset{}, err
	}
	d := Data{X: x, Y: r.Y, NoiseVar: r.NoiseVar, Exposure: r.Exposure, Censored: r.Censored, Labels: r.Labels}
	cov, err := r.NoiseCov.restore()
	if err != nil {
		return dataset{}, err
	}
	if square, ok := cov.(points.Set); ok {
		if square.Len != square.Dim {
			return dataset{}, fmt.Errorf("%w: the noise covariance is not square", ErrData)
		}
		d.NoiseCov = mat.NewSymDense(square.Len, square.Data)
	}
	return d.view()
}

func (r memberRecord) restore() (m Model, used Solver, err error) {
	m.Kernel, err = kernels.Parse(r.Kernel)
	if err != nil {
		return m, nil, err
	}
	m.Noise = wrapNoise(r.Noise.Restore())
	if r.Likelihood != "" {
		m.Likelihood, err = ParseLikelihood(r.Likelihood)
		if err != nil {
			return m, nil, err
		}
	}
	if r.Mean != nil {
		m.Mean = *r.Mean
	}
	if r.Trend != "" {
		m.Trend, err = basis.Parse(r.Trend)
		if err != nil {
			return m, nil, err
		}
	}
	m.Bounds = r.Bounds.restore()
	m.Transform, err = ParseTransform(r.Transform)
	if err != nil {
		return m, nil, err
	}
	m.Scales, err = r.Scales.restore()
	if err != nil {
		return m, nil, err
	}
	if r.Requested != nil {
		m.Solver, err = r.Requested.restore()
		if err != nil {
			return m, nil, err
		}
	}
	used, err = r.Solver.restore()
	return m, used, err
}
