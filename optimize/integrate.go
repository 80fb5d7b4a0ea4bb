package optimize

import (
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/integral"
)

type (
	// Integral is a model with its parameters integrated out: the Predictor, the integrated LogEvidence
	// with its StandardError, the parameters' Intervals, the Fit that it set out from, and any Warnings.
	Integral = integral.Integral
	// Interval is the posterior Median of the parameter of that Name, with its central 95% from Lower to Upper.
	Interval = integral.Interval
)

// Marginalize fits m, and then integrates over its free parameters under their
// priors (see [Prior]). It takes a Laplace approximation at each mode that the
// fit came across, and refines those by seeded importance sampling, at the cost
// of one posterior for each of Settings.Samples. The predictor keeps up to 48 of
// the samples, weighted to reproduce the predictions of them all; it keeps fewer
// when they are costly. A nil s gives the defaults.
func Marginalize(ctx context.Context, m gp.Model, d gp.Data, s *Settings) (*Integral, error) {
	return integral.Marginalize(ctx, m, d, s)
}
