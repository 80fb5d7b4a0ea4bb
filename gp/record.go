package gp

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// contentRecord and the types under it are the model file. Changing what a field
// means needs a new format, and a step in migrate.
type contentRecord struct {
	Labels   Labels         `json:"labels"`
	Members  []memberRecord `json:"members"`
	X        columnsRecord  `json:"x"`
	Y        []float64      `json:"y"`
	NoiseVar []float64      `json:"noise_variances,omitempty"`
	NoiseCov columnsRecord  `json:"noise_covariance,omitempty"`
	Exposure []float64      `json:"exposure,omitempty"`
	Censored []Censoring    `json:"censored,omitempty"`
	// Stacked says that the weights are no posterior probabilities: see NewStack.
	Stacked bool `json:"stacked,omitempty"`
}

type memberRecord struct {
	Weight     float64       `json:"weight"`
	Kernel     string        `json:"kernel"`
	Noise      *noise.Record `json:"noise,omitempty"`
	Mean       *linearMean   `json:"mean,omitempty"`
	Trend      string        `json:"trend,omitempty"`
	Transform  string        `json:"transform"`
	Solver     solverRecord  `json:"solver"`                     // as used
	Requested  *solverRecord `json:"requested_solver,omitempty"` // as given, if one was
	Likelihood string        `json:"likelihood,omitempty"`
	Bounds     *boundsRecord `json:"bounds,omitempty"`
	Scales     *scalesRecord `json:"scales,omitempty"`
	// Chosen is there if rows have come since the solver chose its points.
	Chosen *choice `json:"chosen_at,omitempty"`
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

func newContentRecord(p Predictor) (contentRecord, error) {
	members := p.Members()
	data := members[0].Posterior.data
	r := contentRecord{Labels: data.labels, X: newColumnsRecord(data.x.Set), Y: data.y.Values()}
	r.NoiseVar, r.Exposure = data.noiseVar.Values(), data.exposure.Values()
	r.Censored, r.Stacked = convert[Censoring](data.censored.Values()), isStack(p)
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
	r = memberRecord{Weight: member.Weight, Transform: m.Transform.String(), Bounds: m.Bounds.record(), Solver: member.Posterior.solver.record()}
	r.Scales = m.Scales.record()
	if m.Solver != nil {
		requested := m.Solver.record()
		r.Requested = &requested
	}
	if p := member.Posterior; choosesPoints(p.solver) && p.chosen.Rows != p.Len() {
		r.Chosen = &p.chosen
	}
	if m.Likelihood != nil {
		r.Likelihood = m.Likelihood.String()
	}
	r.Noise, err = noise.RecordOf(m.observation().Noise)
	if err != nil {
		return r, err
	}
	switch mean := m.Mean.(type) {
	case linearMean:
		r.Mean = &mean
	case meanFunc:
		return r, fmt.Errorf("%w: its mean is a closure; use LinearMean or a trend", ErrUnsupported)
	}
	if m.Trend != nil {
		r.Trend, err = basis.Format(m.Trend)
		if err != nil {
			return r, err
		}
	}
	r.Kernel, err = kernels.Format(m.Kernel)
	if err != nil {
		return r, err
	}
	_, _, err = r.restore() // what is built in Go can pass the limits on text
	return r, err
}
