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

// contentRecord and the types under it are version 1 of the model file.
// Changing what they mean needs a new version, and a migration from this one.
type contentRecord struct {
	Labels   Labels         `json:"labels"`
	Members  []memberRecord `json:"members"`
	X        columnsRecord  `json:"x"`
	Y        []float64      `json:"y"`
	NoiseVar []float64      `json:"noise_variances,omitempty"`
	NoiseCov columnsRecord  `json:"noise_covariance,omitempty"`
}

type memberRecord struct {
	Weight    float64       `json:"weight"`
	Kernel    string        `json:"kernel"`
	Noise     *noiseRecord  `json:"noise,omitempty"`
	Mean      *linearMean   `json:"mean,omitempty"`
	Trend     string        `json:"trend,omitempty"`
	Transform string        `json:"transform"`
	Solver    solverRecord  `json:"solver"`                     // as used
	Requested *solverRecord `json:"requested_solver,omitempty"` // as given, if one was
}

type noiseRecord struct {
	Variance float64 `json:"variance"`
	Min      float64 `json:"min,omitempty"`
	Max      float64 `json:"max,omitempty"`
	Fixed    bool    `json:"fixed,omitempty"`
}

// columnsRecord is a matrix, column by column.
type columnsRecord [][]float64

func newColumnsRecord(s points.Set) (columns columnsRecord) {
	for d := range s.Dim {
		columns = append(columns, s.Column(d))
	}
	return columns
}

// restore returns nil for a matrix without columns.
func (r columnsRecord) restore() (mat.Matrix, error) {
	if len(r) == 0 {
		return nil, nil
	}
	for _, column := range r {
		if len(column) == 0 || len(column) != len(r[0]) {
			return nil, fmt.Errorf("%w: the columns of a matrix are empty or differ in length", ErrData)
		}
	}
	s := points.New(len(r[0]), len(r))
	for d, column := range r {
		copy(s.Column(d), column)
	}
	return s, nil
}

func newContentRecord(members []Member) (contentRecord, error) {
	data := members[0].Posterior.system.data
	r := contentRecord{Labels: data.labels, X: newColumnsRecord(data.x.Set), Y: values(data.y), NoiseVar: values(data.noiseVar)}
	for i := range data.noiseCov.Rows {
		r.NoiseCov = append(r.NoiseCov, data.noiseCov.Row(i))
	}
	for _, member := range members {
		one, err := newMemberRecord(member)
		if err != nil {
			return r, fmt.Errorf("cannot save the model: %w", err)
		}
		r.Members = append(r.Members, one)
	}
	return r, nil
}

func newMemberRecord(member Member) (r memberRecord, err error) {
	m := member.Posterior.model
	r = memberRecord{Weight: member.Weight, Transform: m.Transform.String(), Solver: member.Posterior.solver.record()}
	if m.Solver != nil {
		requested := m.Solver.record()
		r.Requested = &requested
	}
	switch noise := m.Noise.(type) {
	case sharedNoise:
		r.Noise = &noiseRecord{noise.Value, noise.Min, noise.Max, noise.Fixed}
	case noiseFunc:
		return r, fmt.Errorf("%w: its noise is a closure; put the variances in Data.NoiseVar", ErrUnsupported)
	}
	switch mean := m.Mean.(type) {
	case linearMean:
		r.Mean = &mean
	case meanFunc:
		return r, fmt.Errorf("%w: its mean is a closure; use LinearMean or a trend", ErrUnsupported)
	}
	if m.Trend != nil {
		if r.Trend, err = basis.Format(m.Trend); err != nil {
			return r, err
		}
	}
	if r.Kernel, err = kernels.Format(m.Kernel); err == nil {
		_, err = kernels.Parse(r.Kernel) // a kernel built in Go can pass the limits on text
	}
	return r, err
}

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
		m.MaxMemory, members[i].Weight = maxMemory, record.Weight
		if members[i].Posterior, err = m.condition(ctx, data, used); err != nil {
			return nil, err
		}
	}
	if len(members) == 1 {
		return members[0].Posterior, nil
	}
	return normalised(members, 1), nil // dividing by the rounded sum again would change bits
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
	d := Data{X: x, Y: r.Y, NoiseVar: r.NoiseVar, Labels: r.Labels}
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
	if m.Kernel, err = kernels.Parse(r.Kernel); err != nil {
		return m, nil, err
	}
	if n := r.Noise; n != nil {
		noise := BoundedNoise(n.Variance, n.Min, n.Max).(sharedNoise)
		noise.Fixed = n.Fixed
		m.Noise = noise
	}
	if r.Mean != nil {
		m.Mean = *r.Mean
	}
	if r.Trend != "" {
		if m.Trend, err = basis.Parse(r.Trend); err != nil {
			return m, nil, err
		}
	}
	if r.Transform == LogTransform.String() {
		m.Transform = LogTransform
	} else if r.Transform != NoTransform.String() {
		return m, nil, fmt.Errorf("%w: unknown transform %.40q", ErrModel, r.Transform)
	}
	if r.Requested != nil {
		if m.Solver, err = r.Requested.restore(); err != nil {
			return m, nil, err
		}
	}
	used, err = r.Solver.restore()
	return m, used, err
}
