package equivalence

import (
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// Kernel returns k(x, x′) = φ(x)ᵀS₀φ(x′), the prior covariance of wᵀφ(x). Flat weights
// are left out of it, and the prior's mean plays no part; Regression.Model has both.
//
// Its one parameter is a variance that scales S₀: 1/α, or 1 for a general Cov. A
// named basis with Alpha, and at most a flat bias, gives a kernel with a text form.
// kernels.Check reports a prior that does not suit the basis.
func Kernel(b basis.Basis, weights Prior) kernels.Kernel { return newPrior(weights).kernel(b) }

// Model returns the Gaussian process with the same predictions and evidence as r.
// The weights with a proper prior become its Kernel, their prior mean becomes its
// mean φ(x)ᵀm₀, and the flat weights become its trend.
func (r Regression) Model() gp.Model {
	p := newPrior(r.Prior)
	model := gp.Model{Kernel: p.kernel(r.Basis), Noise: r.Noise}
	if len(p.mean) > 0 {
		model.Mean = gp.MeanFunc(func(x []float64) float64 { return floats.Dot(values(r.Basis, x), p.mean) })
	}
	switch {
	case p.freesOnlyBias(r.Basis):
		model.Trend = gp.ConstantTrend()
	case len(p.flat) > 0:
		model.Trend = subset{mapped{Basis: r.Basis, check: p.check}, p.flat}
	}
	return model
}

func (p prior) kernel(b basis.Basis) kernels.Kernel {
	variance := 1.0
	if p.validAlpha() {
		variance = 1 / p.alpha
	}
	switch isotropic := p.validAlpha() && p.cov == nil && len(p.mean) == 0; {
	case isotropic && len(p.flat) == 0:
	case isotropic && p.freesOnlyBias(b):
		b = basis.WithoutBias(b)
	default:
		b = mapped{Basis: b, check: p.check, apply: p.colour}
	}
	return kernels.Scale(variance, kernels.Basis(b))
}

// colour turns φ into features whose inner product is φᵀS₀φ, but for the factor 1/α.
func (p prior) colour(phi []float64) {
	for _, j := range p.flat {
		phi[j] = 0
	}
	if p.cov != nil {
		p.root.times(phi)
	}
}

// freesOnlyBias reports whether the only flat weight is that of the only bias in
// a named basis, and other functions follow it. Such a model can be saved.
func (p prior) freesOnlyBias(b basis.Basis) bool {
	if len(p.flat) != 1 || p.flat[0] != 0 {
		return false
	}
	text, err := basis.Format(b)
	first, _, _ := strings.Cut(text, " + ")
	return err == nil && !strings.Contains(first, "bias=false") && b.Len(1) > 1 && basis.WithoutBias(b).Len(1) == b.Len(1)-1
}

func values(b basis.Basis, x []float64) []float64 {
	phi := make([]float64, b.Len(len(x)))
	b.Eval(phi, x)
	return phi
}

// mapped is a basis times a square matrix.
type mapped struct {
	basis.Basis
	check func(m int) error   // whether the matrix suits m functions
	apply func(phi []float64) // multiplies in place
}

func (b mapped) Eval(dst, x []float64) {
	b.Basis.Eval(dst, x)
	b.apply(dst)
}

func (b mapped) Check(columns int) error {
	if err := basis.Check(b.Basis, columns); err != nil {
		return err
	}
	if columns == 0 {
		return nil
	}
	return b.check(b.Len(columns))
}

// subset is some of the functions of a basis.
type subset struct {
	whole   mapped
	indices []int
}

func (s subset) Len(int) int             { return len(s.indices) }
func (s subset) Check(columns int) error { return s.whole.Check(columns) }

func (s subset) Eval(dst, x []float64) {
	phi := values(s.whole.Basis, x)
	for i, index := range s.indices {
		dst[i] = phi[index]
	}
}
