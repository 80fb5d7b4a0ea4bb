package beamforecast

import (
	"encoding/json"
	"fmt"

	"example.com/covary/forecast"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// wireSpec is a spec as it travels to the workers. JSON takes neither an interface nor an infinite bound.
type wireSpec struct {
	forecast.Spec
	LikelihoodText, BoundsText string
}

// Check reports what is wrong with a spec, or cannot be done one series at a time.
func Check(spec *forecast.Spec) error {
	if err := spec.Check(); err != nil {
		return err
	}
	if spec.Totals {
		return fault.Wrong("Totals", "sums need all their series on one machine: add them to the data as series of their own")
	}
	return nil
}

func encodeSpec(spec *forecast.Spec) (string, error) {
	if err := Check(spec); err != nil {
		return "", err
	}
	wire := wireSpec{Spec: *spec}
	if spec.Likelihood != nil {
		wire.Likelihood, wire.LikelihoodText = nil, spec.Likelihood.String()
	}
	if spec.Bounds != nil {
		wire.Bounds, wire.BoundsText = nil, fmt.Sprint(spec.Bounds.Low, spec.Bounds.High)
	}
	text, err := json.Marshal(wire)
	return string(text), err
}

func decodeSpec(text string) (*forecast.Spec, error) {
	var wire wireSpec
	err := json.Unmarshal([]byte(text), &wire)
	if err == nil && wire.LikelihoodText != "" {
		wire.Likelihood, err = gp.ParseLikelihood(wire.LikelihoodText)
	}
	if err == nil && wire.BoundsText != "" {
		wire.Bounds = &gp.Bounds{}
		_, err = fmt.Sscan(wire.BoundsText, &wire.Bounds.Low, &wire.Bounds.High)
	}
	return &wire.Spec, err
}
