// Package sensitivity measures how much of a function's variance each of its
// inputs accounts for, when they vary independently (Sobol's indices).
package sensitivity

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"

	"example.com/covary/internal/numeric/points"
)

// Variances split up the variance of a function. Divided by Whole, Main and
// Total are the indices of each input.
type Variances struct {
	Whole float64
	// Main is Var(E[f | the input]), and Total is E[Var(f | all the others)].
	Main, Total []float64
}

// Function returns its value at each point.
type Function func(x points.Set) ([]float64, error)

// Split estimates the variances from n·(inputs + 2) values of f, with the
// estimators of Saltelli et al. (2010), table 2, (b) and (f).
func Split(f Function, inputs []Input, n int) (Variances, error) {
	dim := len(inputs)
	both := Sample(append(inputs[:dim:dim], inputs...), n)
	a := points.Set{Len: n, Dim: dim, Stride: n, Data: both.Data[:n*dim]}
	b := points.Set{Len: n, Dim: dim, Stride: n, Data: both.Data[n*dim:]}
	atA, err := f(a)
	if err != nil {
		return Variances{}, err
	}
	atB, err := f(b)
	if err != nil {
		return Variances{}, err
	}
	mean, whole := stat.PopMeanVariance(append(atA[:n:n], atB...), nil)
	floats.AddConst(-mean, atB) // a level would only add noise
	v := Variances{Whole: whole, Main: make([]float64, dim), Total: make([]float64, dim)}
	for d, input := range inputs {
		if input.IsConstant() {
			continue
		}
		mixed := points.New(n, dim)
		copy(mixed.Data, a.Data)
		copy(mixed.Column(d), b.Column(d))
		change, err := f(mixed)
		if err != nil {
			return Variances{}, err
		}
		floats.Sub(change, atA)
		// The bounds hold for the true values, so keeping to them only lowers the error.
		v.Total[d] = min(floats.Dot(change, change)/float64(2*n), whole)
		v.Main[d] = max(0, min(floats.Dot(atB, change)/float64(n), v.Total[d]))
	}
	return v.exactIfAlone(inputs), nil
}

// exactIfAlone gives all the variance to an input that is the only one to vary.
func (v Variances) exactIfAlone(inputs []Input) Variances {
	var varying []int
	for d, input := range inputs {
		if !input.IsConstant() {
			varying = append(varying, d)
		}
	}
	if len(varying) == 1 {
		v.Main[varying[0]], v.Total[varying[0]] = v.Whole, v.Whole
	}
	return v
}

// Sample returns n points that cover the inputs' distribution more evenly than
// random ones would. They are always the same.
func Sample(inputs []Input, n int) points.Set {
	const mostHaltonColumns = 1000
	random, cube := rand.NewPCG(1, 0), distmv.NewUnitUniform(len(inputs), nil)
	var sampler samplemv.Sampler = samplemv.Halton{Kind: samplemv.Owen, Q: cube, Src: random}
	if len(inputs) > mostHaltonColumns {
		sampler = samplemv.LatinHypercube{Q: cube, Src: random}
	}
	uniform := mat.NewDense(n, len(inputs), nil)
	sampler.Sample(uniform)
	x := points.New(n, len(inputs))
	for d, input := range inputs {
		for i := range n {
			x.Column(d)[i] = input.Quantile(uniform.At(i, d))
		}
	}
	return x
}
