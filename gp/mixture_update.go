package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// rebuild changes each member of p, and may reweight it by its gain in evidence.
func rebuild(p Predictor, reweight bool, change func(*Posterior) (*Posterior, error)) (Predictor, error) {
	if err := checkPredictor(p); err != nil {
		return nil, err
	}
	members := p.Members()
	gains, foreseen := make([]float64, len(members)), false
	for i, m := range members {
		changed, err := change(m.Posterior)
		if err != nil {
			return nil, err
		}
		before, after := m.Posterior.Evidence(), changed.Evidence()
		gains[i] = after.Log - before.Log
		foreseen = foreseen || isPlausible(before, after)
		members[i].Posterior = changed
	}
	if len(members) == 1 {
		return members[0].Posterior, nil
	}
	// A glitch that no member foresaw would hand all the weight to the noisiest, for good.
	if !reweight || !foreseen || isStack(p) {
		return &Mixture{members, isStack(p)}, nil
	}
	logWeights := make([]float64, len(members))
	for i, m := range members {
		logWeights[i] = math.Log(m.Weight) + gains[i]
	}
	total := floats.LogSumExp(logWeights)
	for i := range members {
		members[i].Weight = math.Exp(logWeights[i] - total)
	}
	return &Mixture{normalised(members, 1), false}, nil
}

// isPlausible reports whether the rows that turned one evidence into another could
// have come from the model. Their χ² has mean ν and variance 2ν, and a long tail when ν is small.
func isPlausible(before, after Evidence) bool {
	freedom := float64(max(0, after.Freedom-before.Freedom))
	return after.Discrete || after.ChiSquare-before.ChiSquare <= freedom+6*math.Sqrt(2*freedom)+16
}
