package noise

import (
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
)

// Record is a noise in a model file. even noise has only its variance.
type Record struct {
	paramRecord
	Varying *varyingRecord `json:"varying,omitempty"`
	ByLevel *byLevelRecord `json:"by_level,omitempty"`
}

type paramRecord struct {
	Variance float64    `json:"variance"`
	Min      float64    `json:"min,omitempty"`
	Max      float64    `json:"max,omitempty"`
	Fixed    bool       `json:"fixed,omitempty"`
	Prior    [2]float64 `json:"prior,omitzero"`
}

type varyingRecord struct {
	Spread float64 `json:"spread"`
	Length float64 `json:"length"`
}

type byLevelRecord struct {
	Column    int       `json:"column"`
	Variances []float64 `json:"variances"`
}

// RecordOf returns the record of n, or nil if n is nil.
func RecordOf(n Noise) (*Record, error) {
	switch n := n.(type) {
	case nil:
		return nil, nil
	case even:
		return &Record{paramRecord: paramRecord{n.Value, n.Min, n.Max, n.Fixed, [2]float64{n.Prior.Low, n.Prior.High}}}, nil
	case varying:
		r, err := RecordOf(even(n.typical))
		r.Varying = &varyingRecord{n.spread.Value, n.length.Value}
		return r, err
	case *byLevel:
		r := &byLevelRecord{Column: n.column}
		for _, p := range n.variances {
			r.Variances = append(r.Variances, p.Value)
		}
		return &Record{ByLevel: r}, nil
	default:
		return nil, fmt.Errorf("%w: its noise is a closure; put the variances in Data.NoiseVar", fault.ErrUnsupported)
	}
}

// Restore is the inverse of RecordNoise.
func (r *Record) Restore() Noise {
	if r == nil {
		return nil
	}
	variance := kernels.Param{Name: "noise", Value: r.Variance, Kind: kernels.Variance, Min: r.Min, Max: r.Max, Fixed: r.Fixed}
	variance.Prior = kernels.Interval{Low: r.Prior[0], High: r.Prior[1]}
	switch {
	case r.ByLevel != nil:
		return ByLevel(r.ByLevel.Column, r.ByLevel.Variances)
	case r.Varying != nil:
		n := Varying(variance).(varying)
		n.spread.Value, n.length.Value = r.Varying.Spread, r.Varying.Length
		return n
	default:
		return even(variance)
	}
}
