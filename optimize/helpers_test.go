package optimize_test

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// simulate draws n rows from a kernel, with inputs uniform on [0, 10).
func simulate(kernel string, noise float64, n, columns int, seed uint64) gp.Data {
	rng := rand.New(rand.NewPCG(seed, 99))
	x := mat.NewDense(n, columns, nil)
	x.Apply(func(int, int, float64) float64 { return 10 * rng.Float64() }, x)
	prior := must(gp.Model{Kernel: must(kernels.Parse(kernel))}.Condition(context.Background(), gp.Data{}))
	y := mat.Col(nil, 0, must(prior.Sample(context.Background(), x, 1, seed)))
	for i := range y {
		y[i] += math.Sqrt(noise) * rng.NormFloat64()
	}
	return gp.Data{X: x, Y: y}
}

// sampled returns f, with noise of that standard deviation, at 0, 1, …, n−1.
func sampled(n int, sd float64, f func(x float64) float64) gp.Data {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], y[i] = float64(i), f(float64(i))+sd*rng.NormFloat64()
	}
	return gp.Series(x, y)
}

func fit(expr string, d gp.Data, s *optimize.Settings) *optimize.Result {
	return must(optimize.Fit(context.Background(), must(optimize.Complete(expr, d)), d, s))
}

func valuesOf(m gp.Model) (values []float64) {
	for _, p := range m.Params() {
		values = append(values, p.Value)
	}
	return values
}

func kindsOf(warnings []optimize.Warning) (kinds []optimize.WarningKind) {
	for _, w := range warnings {
		kinds = append(kinds, w.Kind)
	}
	return kinds
}

func candidates(d gp.Data, exprs ...string) (all []optimize.Candidate) {
	for _, expr := range exprs {
		all = append(all, optimize.Candidate{Name: expr, Model: must(optimize.Complete(expr, d))})
	}
	return all
}

func periodsOf(m gp.Model) (periods []float64) {
	for _, p := range m.Params() {
		if p.Kind == kernels.Period {
			periods = append(periods, p.Value)
		}
	}
	return periods
}
