// Package inspect lets the layers above gp ask a model how it observes y and how
// it is solved, so that none of them tests for a particular scale, noise or likelihood.
package inspect

import (
	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation"
)

// Observation returns the part of m that says how y relates to the latent function.
func Observation(m gp.Model) observation.Model {
	return observation.Of(m.Noise, m.Likelihood, observation.Scale(m.Transform))
}

// Rows returns d, whose checked inputs are x, without any noise covariance.
func Rows(x points.Set, d gp.Data) observation.Rows {
	return observation.Rows{X: x, Y: d.Y, NoiseVar: d.NoiseVar, Exposure: d.Exposure}
}

// ExactReason returns why an exact solver was chosen, or "" if s is not one.
func ExactReason(s gp.Solver) string {
	switch s.(type) {
	case gp.Dense:
		return "exact, by the dense solver, which can afford these rows"
	case gp.StateSpace:
		return "exact, by state space: the kernel has that form along one input"
	}
	return ""
}
