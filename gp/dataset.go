package gp

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
)

// export returns a copy for the caller.
func (s dataset) export() Data {
	d := Data{Labels: s.labels.clone()}
	if s.x.Len == 0 {
		return d
	}
	d.X, d.Y, d.NoiseVar = s.x.Matrix(), slices.Clone(values(s.y)), slices.Clone(values(s.noiseVar))
	if s.noiseCov.Rows > 0 {
		d.NoiseCov = s.noiseCov.Clone().Symmetric()
	}
	return d
}

// values returns the one column of g, or nil if it is empty.
func values(g points.Growing) []float64 {
	if g.Len == 0 {
		return nil
	}
	return g.Column(0)
}

func (s dataset) pick(indices []int) dataset {
	picked := dataset{labels: s.labels}
	if len(indices) == 0 {
		return picked
	}
	picked.x.Set, picked.y.Set = s.x.Pick(indices), s.y.Pick(indices)
	if s.noiseVar.Len > 0 {
		picked.noiseVar.Set = s.noiseVar.Pick(indices)
	}
	if s.noiseCov.Rows > 0 {
		picked.noiseCov = linalg.New(len(indices), len(indices))
		for i, from := range indices {
			for j, to := range indices {
				picked.noiseCov.Set(i, j, s.noiseCov.At(from, to))
			}
		}
	}
	return picked
}

// append returns s followed by more. The noise of the two is independent.
func (s dataset) append(more dataset) dataset {
	old, added := s.x.Len, more.x.Len
	s.x, s.y = s.x.Append(more.x.Set), s.y.Append(more.y.Set)
	s.noiseVar = appendVariances(s.noiseVar, old, values(more.noiseVar), added)
	s.noiseCov = blockDiagonal(s.noiseCov, old, more.noiseCov, added)
	if old == 0 { // a prior keeps its own labels where it has them
		if len(s.labels.Inputs) != more.x.Dim {
			s.labels.Inputs = more.labels.Inputs
		}
		if s.labels.Output = cmp.Or(s.labels.Output, more.labels.Output); s.labels.Notes == nil {
			s.labels.Notes = more.labels.Notes
		}
	}
	return s
}

// appendVariances joins the variances of old and added rows; empty means zeros.
func appendVariances(g points.Growing, old int, more []float64, added int) points.Growing {
	if g.Len == 0 && more == nil {
		return g
	}
	if g.Len == 0 {
		g.Set = points.New(old, 1)
	}
	if more == nil {
		more = make([]float64, added)
	}
	return g.Append(points.Values(more))
}

// blockDiagonal joins the covariances of old and added rows; empty means zeros.
func blockDiagonal(first linalg.Matrix, old int, second linalg.Matrix, added int) linalg.Matrix {
	if first.Rows == 0 && second.Rows == 0 {
		return first
	}
	joined := linalg.New(old+added, old+added)
	joined.View(0, 0, first.Rows, first.Rows).CopyFrom(first)
	joined.View(old, old, second.Rows, second.Rows).CopyFrom(second)
	return joined
}

func (s dataset) equal(other dataset) bool {
	if s.x.Len != other.x.Len || s.x.Dim != other.x.Dim || s.noiseCov.Rows != other.noiseCov.Rows {
		return false
	}
	for d := range s.x.Dim {
		if !slices.Equal(s.x.Column(d), other.x.Column(d)) {
			return false
		}
	}
	return slices.Equal(values(s.y), values(other.y)) && slices.Equal(values(s.noiseVar), values(other.noiseVar)) &&
		(s.noiseCov.Rows == 0 || mat.Equal(s.noiseCov.Dense(), other.noiseCov.Dense()))
}
