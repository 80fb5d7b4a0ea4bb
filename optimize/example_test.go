package optimize_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/kernels/kerneltest"
	"example.com/covary/optimize"
)

func Example() {
	ctx := context.Background()
	data := gp.Series([]float64{0, 1, 2, 3, 4, 5, 6, 7}, []float64{0.1, 0.8, 1, 0.1, -0.8, -0.9, -0.3, 0.7})
	model, err := optimize.Complete("matern52", data)
	if err != nil {
		log.Fatal(err)
	}
	fit, err := optimize.Fit(ctx, model, data, nil)
	if err != nil {
		log.Fatal(err)
	}
	at, err := fit.Posterior.Predict(ctx, gp.Points(2.5))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f ± %.2f\n", at.Mean[0], math.Sqrt(at.ObservedVar[0]))
	// Output: 0.65 ± 0.04
}

// A kernel of your own is checked, added to a built-in one and fitted.
func Example_customKernel() {
	cauchy := kernels.Custom(func(p, x, y []float64) float64 {
		r := floats.Distance(x, y, 2) / p[0]
		return 1 / (1 + r*r)
	}, kernels.Param{Name: "length", Value: 1, Kind: kernels.Length})
	if err := kerneltest.Check(cauchy, nil); err != nil {
		log.Fatal(err)
	}

	x, y := make([]float64, 40), make([]float64, 40)
	for i := range x {
		x[i] = float64(i) / 4
		y[i] = x[i] + math.Sin(2*x[i]) + 0.1*math.Sin(1000*float64(i*i)) // the last term is noise of sd 0.07
	}
	model := gp.Model{
		Kernel: kernels.Sum(kernels.Scale(1, cauchy), kernels.Scale(1, kernels.Linear())),
		Noise:  gp.NoiseVariance(0.1),
	}
	fit, err := optimize.Fit(context.Background(), model, gp.Series(x, y), &optimize.Settings{Starts: 4})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range fit.Params {
		fmt.Printf("%s %.2g\n", p.Name, p.Value)
	}
	// Output:
	// custom.variance 4.4
	// custom.length 2.2
	// linear.variance 1.1
	// noise 0.0048
}

// branin has the minimum 0.397887 on [−5, 10] × [0, 15].
func branin(x []float64) float64 {
	valley := x[1] - 5.1/(4*math.Pi*math.Pi)*x[0]*x[0] + 5/math.Pi*x[0] - 6
	return valley*valley + 10*(1-1/(8*math.Pi))*math.Cos(x[0]) + 10
}

// Bayesian optimisation: evaluate next where the expected improvement is largest.
func Example_bayesianOptimization() {
	ctx, rng := context.Background(), rand.New(rand.NewPCG(1, 1))
	random := func(rows int) *mat.Dense {
		x := mat.NewDense(rows, 2, nil)
		x.Apply(func(_, column int, _ float64) float64 { return 15*rng.Float64() - 5*float64(1-column) }, x)
		return x
	}
	evaluate := func(x *mat.Dense) gp.Data {
		d := gp.Data{X: x}
		for i := range x.RawMatrix().Rows {
			d.Y = append(d.Y, branin(x.RawRowView(i)))
		}
		return d
	}

	data := evaluate(random(10))
	model, err := optimize.Complete("matern52", data)
	if err != nil {
		log.Fatal(err)
	}
	var posterior *gp.Posterior
	for n := 10; n < 40; n++ {
		if n%5 == 0 { // refit, warm from the last parameters
			fit, err := optimize.Fit(ctx, model, data, &optimize.Settings{Starts: 1})
			if err != nil {
				log.Fatal(err)
			}
			posterior, model = fit.Posterior, fit.Posterior.Model()
		}
		candidates := random(4000)
		at, err := posterior.Predict(ctx, candidates)
		if err != nil {
			log.Fatal(err)
		}
		best, improvement := floats.Min(data.Y), make([]float64, len(at.Mean))
		for i, mean := range at.Mean {
			sd := math.Sqrt(at.LatentVar[i])
			z := (best - mean) / sd
			improvement[i] = sd * (z*distuv.UnitNormal.CDF(z) + distuv.UnitNormal.Prob(z))
		}
		next := mat.NewDense(1, 2, candidates.RawRowView(floats.MaxIdx(improvement)))
		if posterior, err = posterior.Update(ctx, evaluate(next)); err != nil {
			log.Fatal(err)
		}
		data = posterior.Data()
	}
	fmt.Println(len(data.Y), "evaluations; within 0.05 of the minimum:", floats.Min(data.Y) < 0.397887+0.05)
	// Output: 40 evaluations; within 0.05 of the minimum: true
}
