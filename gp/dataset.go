package gp

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation"
)

// export returns a copy for the caller.
func (s dataset) export() Data {
	d := Data{Labels: s.labels.clone()}
	if s.x.Len == 0 {
		return d
	}
	d.X, d.Y, d.NoiseVar = s.x.Matrix(), slices.Clone(s.y.Values()), slices.Clone(s.noiseVar.Values())
	d.Exposure, d.Censored = slices.Clone(s.exposure.Values()), convert[Censoring](s.censored.Values())
	if s.noiseCov.Rows > 0 {
		d.NoiseCov = s.noiseCov.Clone().Symmetric()
	}
	return d
}

func (s dataset) rows() observation.Rows {
	return observation.Rows{
		X: s.x.Set, Y: s.y.Values(), NoiseVar: s.noiseVar.Values(), NoiseCov: s.noiseCov,
		Exposure: s.exposure.Values(), Censored: s.censored.Values(),
	}
}

func (s dataset) pick(indices []int) dataset {
	picked := dataset{labels: s.labels}
	if len(indices) == 0 {
		return picked
	}
	column := func(g points.Growing) points.Set { return points.Values(points.Pick(g.Values(), indices)) }
	picked.x.Set, picked.y.Set = s.x.Pick(indices), column(s.y)
	picked.noiseVar.Set, picked.exposure.Set, picked.censored.Set = column(s.noiseVar), column(s.exposure), column(s.censored)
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
	s.noiseVar = s.noiseVar.AppendOr(0, old, more.noiseVar.Values(), added)
	s.exposure = s.exposure.AppendOr(1, old, more.exposure.Values(), added)
	s.censored = s.censored.AppendOr(0, old, more.censored.Values(), added)
	s.noiseCov = linalg.BlockDiagonal(s.noiseCov, old, more.noiseCov, added)
	if old == 0 { // a prior keeps its own labels where it has them
		if len(s.labels.Inputs) != more.x.Dim {
			s.labels.Inputs, s.labels.Levels = more.labels.Inputs, more.labels.Levels
		}
		if s.labels.Classes == nil {
			s.labels.Classes = more.labels.Classes
		}
		s.labels.Output = cmp.Or(s.labels.Output, more.labels.Output)
	}
	s.labels = s.labels.extended(more.labels)
	return s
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
	return slices.Equal(s.y.Values(), other.y.Values()) && slices.Equal(s.noiseVar.Values(), other.noiseVar.Values()) &&
		slices.Equal(s.exposure.Values(), other.exposure.Values()) && slices.Equal(s.censored.Values(), other.censored.Values()) &&
		(s.noiseCov.Rows == 0 || mat.Equal(s.noiseCov.Dense(), other.noiseCov.Dense()))
}
