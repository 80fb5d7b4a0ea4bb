package explore

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
	"example.com/covary/optimize"
)

// Limits that keep a lesson quick.
const (
	maxPoints      = 300
	maxSize        = 20
	maxKernelBytes = 400
)

// The range of a bump's width, in spacings between centres. The page's slider has the same.
const narrowest, widest = 0.2, 5

// lesson is the state of the lecture. Its inputs lie from 0 to 1.
type lesson struct {
	X, Y []float64
	// Family is gaussian, sigmoid, polynomial or fourier, or else kernel.
	Family string
	// Size counts the bumps, steps, degrees, harmonics, or a kernel's landmarks.
	Size  int
	Width float64
	// Kernel is an expression, and Params replace its values by name.
	Kernel      string
	Params      map[string]float64
	Alpha, Beta float64
	FlatBias    bool
	// Evidence lets the evidence set Alpha, Beta, and the Width or the Params.
	Evidence bool
	// Pointer is where the equivalent kernel is taken.
	Pointer float64

	kernel kernels.Kernel // nil for a basis
}

// prepare checks the lesson, and parses its kernel.
func (l *lesson) prepare() (err error) {
	switch {
	case len(l.X) > maxPoints || len(l.X) != len(l.Y):
		return fmt.Errorf("the page takes at most %d points, each with an x and a y", maxPoints)
	case l.Size < 1 || l.Size > maxSize:
		return fmt.Errorf("the size is from 1 to %d", maxSize)
	case l.Alpha <= 0 || l.Beta <= 0 || l.Width <= 0:
		return fmt.Errorf("α, β and the width must be positive")
	case len(l.Kernel) > maxKernelBytes:
		return fmt.Errorf("the page takes a kernel of at most %d characters", maxKernelBytes)
	}
	l.FlatBias = l.FlatBias && len(l.X) > 0 // a flat prior cannot be drawn
	if l.Family != "kernel" {
		return nil
	}
	if l.kernel, err = kernels.Parse(l.Kernel); err != nil {
		return err
	}
	var values []float64
	for _, p := range kernels.Params(l.kernel) {
		if value, ok := l.Params[p.Name]; ok {
			p.Value = value
		}
		values = append(values, p.Value)
	}
	l.kernel, err = kernels.WithParams(l.kernel, values)
	return err
}

func (l *lesson) data() gp.Data { return gp.Series(l.X, l.Y) }

func (l *lesson) hasWidth() bool { return l.Family == "gaussian" || l.Family == "sigmoid" }

// basis returns that of the lesson. A kernel's is Nyström's, from evenly spaced landmarks.
func (l *lesson) basis() (basis.Basis, error) {
	low, high, spacing := 0.499, 1.0, 0.5 // a single centre lies at low: off the middle, where a centred linear kernel is 0
	if l.Size > 1 {
		low, spacing = 0, 1/float64(l.Size-1)
	}
	switch l.Family {
	case "gaussian":
		return basis.Gaussian(l.Size, low, high, l.Width*spacing), nil
	case "sigmoid":
		return basis.Sigmoid(l.Size, low, high, l.Width*spacing/2), nil
	case "polynomial":
		return basis.Polynomial(l.Size), nil
	case "fourier":
		return basis.Fourier(l.Size, 2), nil // twice the range, so that its ends are not tied together
	case "kernel":
		landmarks := make([]float64, l.Size)
		for i := range landmarks {
			landmarks[i] = low + float64(i)*spacing
		}
		b, err := equivalence.Nystrom(l.kernel, gp.Points(landmarks...))
		if err == nil && l.FlatBias {
			b = basis.Concat(basis.Polynomial(0), b)
		}
		return b, err
	}
	return nil, fmt.Errorf("there is no basis %.40q", l.Family)
}

// regression returns the lesson's model in weight space.
func (l *lesson) regression() (equivalence.Regression, error) {
	b, err := l.basis()
	r := equivalence.Regression{Basis: b, Prior: equivalence.Prior{Alpha: l.Alpha}, Noise: gp.NoiseVariance(1 / l.Beta)}
	if l.FlatBias {
		r.Prior.Flat = []int{0}
	}
	return r, err
}

// process returns the lesson's model in function space. That of a kernel owes nothing to r.
func (l *lesson) process(r equivalence.Regression) gp.Model {
	if l.kernel == nil {
		return r.Model()
	}
	m := gp.Model{Kernel: kernels.Scale(1/l.Alpha, l.kernel), Noise: gp.NoiseVariance(1 / l.Beta), Solver: gp.Dense{}}
	if l.FlatBias {
		m.Trend = gp.ConstantTrend()
	}
	return m
}

// fitBasis sets α and β by the evidence, at the best of a range of widths.
func (l *lesson) fitBasis(ctx context.Context) error {
	widths := []float64{l.Width}
	if l.hasWidth() {
		widths = floats.LogSpan(make([]float64, 15), narrowest, widest)
	}
	trial, best := *l, math.Inf(-1)
	for _, trial.Width = range widths {
		r, err := trial.regression()
		if err != nil {
			return err
		}
		fit, err := r.Reestimate(ctx, l.data(), &equivalence.Settings{Starts: 4})
		if err != nil {
			return err
		}
		if evidence := fit.Posterior.Evidence().Log; evidence > best {
			best, l.Width, l.Alpha, l.Beta = evidence, trial.Width, fit.Alpha, fit.Beta
		}
	}
	return nil
}

// fitKernel sets α, β and the kernel's parameters by the evidence, climbing from the lesson's values.
func (l *lesson) fitKernel(ctx context.Context) error {
	fit, err := optimize.Fit(ctx, l.process(equivalence.Regression{}), l.data(), &optimize.Settings{Starts: 1})
	if err != nil {
		return err
	}
	var values []float64 // the scale 1/α, the kernel's own, and the noise
	for _, p := range fit.Posterior.Model().Params() {
		values = append(values, p.Value)
	}
	last := len(values) - 1
	l.Alpha, l.Beta = 1/values[0], 1/values[last]
	l.kernel, err = kernels.WithParams(l.kernel, slices.Clone(values[1:last]))
	return err
}
