package hyper

import (
	"math"
	"slices"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/kernels"
)

// outputNoises returns the index of the noise of each of several outputs, or nil if they have none of their own.
func (s *Space) outputNoises() (indices []int) {
	column := s.Model.Traits().NoiseColumn
	if column < 0 || column != levels.OutputColumn(s.Stats.Data.Labels) {
		return nil
	}
	first := slices.IndexFunc(s.Params, func(p Param) bool { return p.Noise })
	variances := slices.DeleteFunc(s.Model.ObservationParams(), func(p kernels.Param) bool { return p.Kind != kernels.Variance })
	for k := range min(len(variances), len(s.Stats.OutputVariances())) {
		indices = append(indices, first+k)
	}
	return indices
}

// placeOutputNoises measures the noise of each of several outputs against that output.
func (s *Space) placeOutputNoises() {
	variances := s.Stats.OutputVariances()
	for k, i := range s.outputNoises() {
		s.Params[i].placeObservation(variances[k])
	}
}

// ResizeOutputs changes the free values so that several outputs have the sizes,
// relative to each other, that they have in the other summary.
func (s *Space) ResizeOutputs(values []float64, other *datastats.Summary) {
	from, to := s.Stats.OutputSizes(), other.OutputSizes()
	resize := func(i int, factor float64) {
		if hasLow, hasHigh := s.Params[i].UserBounds(); s.IsFree(i) && !hasLow && !hasHigh {
			values[i] *= factor
		}
	}
	for k, i := range s.outputNoises() {
		resize(i, to[k]/from[k])
	}
	for _, leaf := range s.Tree.Leaves() {
		loadings := leaf.Count(kernels.Loading)
		if !leaf.Codes || len(leaf.Own)-loadings != len(from) || leaf.Columns[0] != levels.OutputColumn(s.Stats.Data.Labels) {
			continue
		}
		for k := range from {
			rank := loadings / len(from)
			for r := range rank {
				resize(leaf.From+k*rank+r, math.Sqrt(to[k]/from[k]))
			}
			resize(leaf.From+loadings+k, to[k]/from[k])
		}
	}
}
