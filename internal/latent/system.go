package latent

import (
	"slices"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// Prior is what is known of the function, besides its kernel.
type Prior struct {
	// Mean returns the known mean at each point, or nil if that is zero.
	Mean   func(x points.Set) ([]float64, error)
	Trend  basis.Basis // nil: none
	Memory solver.Memory
}

// Targets are Gaussian observations of the function. Nobody changes them.
type Targets struct {
	X points.Set
	Y []float64
	// The part of the noise that depends on no parameter. Either may be empty.
	NoiseVar []float64
	NoiseCov linalg.Matrix
}

// System is the targets less the known mean, with the trend's functions made
// orthonormal (see frame). It depends on no parameter.
type System struct {
	prior    Prior
	x        points.Set
	frame    frame
	columns  points.Growing // the residual targets, then the trend's functions
	noiseVar points.Growing // empty, or one per row
	noiseCov linalg.Matrix
}

// NewSystem checks that the rows determine the trend, and builds its frame.
func NewSystem(prior Prior, t Targets) (System, error) {
	s := System{prior: prior, x: t.X, noiseCov: t.NoiseCov}
	s.noiseVar.Set = points.Values(t.NoiseVar)
	centred, err := prior.lessMean(t)
	if err != nil {
		return s, err
	}
	s.frame, err = newFrame(prior.Trend, t.X, centred, prior.Memory)
	if err != nil {
		return s, err
	}
	s.columns.Set, err = s.frame.columns(t.X, centred)
	return s, err
}

// Residual returns what the known mean and the least-squares trend leave of the
// targets, and its degrees of freedom.
func (s System) Residual() (residual []float64, freedom int) {
	return slices.Clone(s.columns.Column(0)), s.x.Len - s.frame.size
}

func (p Prior) knownMean(x points.Set) ([]float64, error) {
	if p.Mean == nil || x.Len == 0 {
		return nil, nil
	}
	return p.Mean(x)
}

func (p Prior) lessMean(t Targets) ([]float64, error) {
	mean, err := p.knownMean(t.X)
	if mean == nil {
		return t.Y, err
	}
	centred := slices.Clone(t.Y)
	vecmath.Axpy(centred, mean, -1)
	return centred, nil
}

// Append returns s with more rows, in the same frame. The inputs of the old rows
// and the new are x.
func (s System) Append(x points.Set, more Targets) (System, error) {
	centred, err := s.prior.lessMean(more)
	if err != nil {
		return s, err
	}
	columns, err := s.frame.columns(more.X, centred)
	if err != nil {
		return s, err
	}
	old := s.x.Len
	s.x, s.columns = x, s.columns.Append(columns)
	s.noiseVar = s.noiseVar.AppendOr(0, old, more.NoiseVar, more.X.Len)
	s.noiseCov = linalg.BlockDiagonal(s.noiseCov, old, more.NoiseCov, more.X.Len)
	return s, nil
}

// Problem returns what a solver is to solve. The system's own noise gains a
// variance that all rows share and, unless byRow is nil, one for each.
func (s System) Problem(k kernels.Kernel, shared float64, byRow []float64) solver.Problem {
	noiseVar := s.noiseVar.Values()
	if byRow != nil {
		noiseVar = slices.Clone(byRow)
		addTo(noiseVar, s.noiseVar.Values())
	}
	return solver.Problem{
		Kernel: k, X: s.x, Y: s.columns.Set,
		Noise: shared, NoiseVar: noiseVar, NoiseCov: s.noiseCov, Memory: s.prior.Memory,
	}
}

// Pseudo returns a problem whose targets and noise an iteration may overwrite with
// pseudo-observations. It writes baseTargets plus its own change to the first column.
// baseTargets are the system's own, and must not be changed.
func (s System) Pseudo(k kernels.Kernel) (p solver.Problem, baseTargets []float64) {
	p = solver.Problem{Kernel: k, X: s.x, Y: points.New(s.x.Len, s.columns.Dim), NoiseVar: make([]float64, s.x.Len), Memory: s.prior.Memory}
	for c := range p.Y.Dim {
		copy(p.Y.Column(c), s.columns.Column(c))
	}
	return p, s.columns.Column(0)
}

// addTo adds to dst those of the terms that are not nil.
func addTo(dst []float64, terms ...[]float64) {
	for _, term := range terms {
		if term != nil {
			vecmath.Add(dst, dst, term)
		}
	}
}
