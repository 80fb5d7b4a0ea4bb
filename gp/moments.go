package gp

import (
	"math"
	"slices"

	"example.com/covary/internal/observation"
)

// moments are those of one distribution, with its weight in a mixture.
type moments struct{ weight, mean, latentVar, observedVar float64 }

// mixMoments returns those of a mixture: each variance gains the spread of the means.
func mixMoments(parts []moments) (whole moments) {
	// Measuring from the first mean keeps the digits of a large level.
	origin := parts[0].mean
	var offset float64
	for _, part := range parts[1:] {
		offset += part.weight * (part.mean - origin)
	}
	whole.mean = origin + offset
	for _, part := range parts {
		spread := (part.mean - origin - offset) * (part.mean - origin - offset)
		whole.latentVar += part.weight * (part.latentVar + spread)
		whole.observedVar += part.weight * (part.observedVar + spread)
	}
	// Whatever is not finite came from an exp that overflowed, or from heavy tails.
	if math.IsNaN(whole.mean) || math.IsInf(whole.mean, 0) {
		whole.mean = math.Inf(1)
	}
	if !observation.IsVariance(whole.latentVar) {
		whole.latentVar = math.Inf(1)
	}
	if !observation.IsVariance(whole.observedVar) {
		whole.observedVar = math.Inf(1)
	}
	return whole
}

// linkMoments returns the mean and variance of f at each point, or nil if there are several f.
func linkMoments(members []weighted) (mean, variance []float64) {
	mean, variance = members[0].Link()
	mean, variance = slices.Clone(mean), slices.Clone(variance)
	if len(members) == 1 {
		return mean, variance
	}
	parts := make([]moments, len(members))
	for i := range mean {
		for at, member := range members {
			means, variances := member.Link()
			parts[at] = moments{weight: member.weight(i), mean: means[i], latentVar: variances[i]}
		}
		whole := mixMoments(parts)
		mean[i], variance[i] = whole.mean, whole.latentVar
	}
	return mean, variance
}
