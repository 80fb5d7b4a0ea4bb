// Package sensitivity measures how much of a function's variance each of its
// inputs accounts for, when they vary independently (Sobol's indices).
package sensitivity

import (
	"math"
	"math/rand/v2"
	"slices"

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

// Functions returns the values of each of some functions at the points.
type Functions func(x points.Set) ([][]float64, error)

// Split estimates the variances of each function from n·(inputs + 2) of its values,
// with the estimators of Saltelli et al. (2010), table 2, (b) and (f).
func Split(f Functions, inputs []Input, n int) ([]Variances, error) {
	dim := len(inputs)
	both := Sample(append(inputs[:dim:dim], inputs...), n)
	a := points.Set{Len: n, Dim: dim, Stride: n, Data: both.Data[:n*dim]}
	b := points.Set{Len: n, Dim: dim, Stride: n, Data: both.Data[n*dim:]}
	atA, err := f(a)
	if err != nil {
		return nil, err
	}
	atB, err := f(b)
	if err != nil {
		return nil, err
	}
	all := make([]Variances, len(atA))
	for k := range all {
		mean, whole := stat.PopMeanVariance(slices.Concat(atA[k], atB[k]), nil)
		if math.Sqrt(whole) <= 1e-13*math.Abs(mean) { // nothing but rounding
			whole = 0
		}
		floats.AddConst(-mean, atB[k]) // a level would only add noise
		all[k] = Variances{Whole: whole, Main: make([]float64, dim), Total: make([]float64, dim)}
	}
	varying := Varying(inputs)
	for _, d := range varying {
		mixed := points.New(n, dim)
		copy(mixed.Data, a.Data)
		copy(mixed.Column(d), b.Column(d))
		changes, err := f(mixed)
		if err != nil {
			return nil, err
		}
		for k, v := range all {
			change := floats.SubTo(changes[k], changes[k], atA[k])
			// The bounds hold for the true values, so keeping to them only lowers the error.
			v.Total[d] = min(floats.Dot(change, change)/float64(2*n), v.Whole)
			v.Main[d] = max(0, min(floats.Dot(atB[k], change)/float64(n), v.Total[d]))
			if len(varying) == 1 {
				v.Main[d], v.Total[d] = v.Whole, v.Whole
			}
		}
	}
	return all, nil
}

// Varying lists the inputs that are not constant.
func Varying(inputs []Input) (varying []int) {
	for d, input := range inputs {
		if low, high := input.Range(); low < high {
			varying = append(varying, d)
		}
	}
	return varying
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
	order := make([]int, n)
	for d, input := range inputs {
		// Going by rank gives each input exactly one point in each of n equal strata.
		floats.Argsort(mat.Col(nil, d, uniform), order)
		for rank, i := range order {
			x.Column(d)[i] = input.Quantile((float64(rank) + 0.5) / float64(n))
		}
	}
	return x
}
