package gp

import (
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// system is the data as a solver needs it: on the model's scale, less the known
// mean and in the trend's frame. It does not depend on any parameter.
type system struct {
	data     dataset
	frame    frame
	columns  points.Growing // the residual targets, then the trend's functions
	noiseVar points.Growing // the known noise, empty or one per row
	noiseCov linalg.Matrix
	sumLogY  float64 // under LogTransform
	framed   int     // how many rows the frame was built from
}

func newSystem(m Model, data dataset) (system, error) {
	if err := m.check(data.x.Set); err != nil {
		return system{}, err
	}
	s, targets, err := scaled(m, data)
	if err != nil {
		return s, err
	}
	s.framed = data.x.Len
	if s.frame, err = newFrame(m.Trend, data.x.Set, targets, m.memory()); err != nil {
		return s, err
	}
	s.columns.Set, err = s.frame.columns(data.x.Set, targets)
	return s, err
}

// scaled applies the transform, the mean and the noise function. It returns the
// targets, which the caller must not change, and a system without its columns.
func scaled(m Model, data dataset) (s system, targets []float64, err error) {
	s = system{data: data, noiseCov: data.noiseCov}
	y, variances := values(data.y), values(data.noiseVar)
	if targets = y; len(y) == 0 {
		return s, nil, nil
	}
	if m.Transform == LogTransform {
		if targets, err = logarithms(y); err != nil {
			return s, nil, err
		}
		s.sumLogY = vecmath.Sum(targets)
		variances, s.noiseCov = slices.Clone(variances), s.noiseCov.Clone()
		for i := range variances {
			variances[i] /= y[i] * y[i]
		}
		for i := range s.noiseCov.Rows {
			vecmath.Div(s.noiseCov.Row(i), s.noiseCov.Row(i), y)
			vecmath.Scale(s.noiseCov.Row(i), s.noiseCov.Row(i), 1/y[i])
		}
	}
	mean, err := m.knownMean(data.x.Set)
	if err != nil {
		return s, nil, err
	}
	if mean != nil {
		targets = slices.Clone(targets)
		vecmath.Axpy(targets, mean, -1)
	}
	varying, err := m.varyingNoise(data.x.Set)
	if varying != nil {
		addTo(varying, variances)
		variances = varying
	}
	s.noiseVar.Set = points.Values(variances)
	return s, targets, err
}

// addTo adds to dst those of the terms that are not nil.
func addTo(dst []float64, terms ...[]float64) {
	for _, term := range terms {
		if term != nil {
			vecmath.Add(dst, dst, term)
		}
	}
}

func (f frame) columns(x points.Set, targets []float64) (points.Set, error) {
	if f.size == 0 {
		return points.Values(targets), nil
	}
	h, level, fit, err := f.at(x)
	if err != nil {
		return h, err
	}
	columns := points.New(x.Len, 1+f.size)
	for i, y := range targets {
		columns.Data[i] = (y - level[i]) - fit[i]
	}
	copy(columns.Data[x.Len:], h.Data)
	return columns, nil
}

// append returns s with more rows, in the same frame.
func (s system) append(m Model, more dataset) (system, error) {
	added, targets, err := scaled(m, more)
	if err != nil {
		return s, err
	}
	columns, err := s.frame.columns(more.x.Set, targets)
	if err != nil {
		return s, err
	}
	old := s.data.x.Len
	s.data, s.columns = s.data.append(more), s.columns.Append(columns)
	s.noiseVar = appendVariances(s.noiseVar, old, values(added.noiseVar), more.x.Len)
	s.noiseCov = blockDiagonal(s.noiseCov, old, added.noiseCov, more.x.Len)
	s.sumLogY += added.sumLogY
	return s, nil
}

func (s system) problem(m Model) solver.Problem {
	return solver.Problem{
		Kernel: m.Kernel, X: s.data.x.Set, Y: s.columns.Set,
		Noise: m.sharedNoise(), NoiseVar: values(s.noiseVar), NoiseCov: s.noiseCov, Memory: m.memory(),
	}
}
