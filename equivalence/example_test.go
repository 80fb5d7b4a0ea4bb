package equivalence_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

var decay = gp.Data{
	X: gp.Points(0, 0.3, 0.7, 1, 1.6, 2.2, 3, 4),
	Y: []float64{3.1, 2.3, 1.9, 1.8, 1.3, 1.3, 1.0, 1.1},
}

// Bring a basis, derive its kernel, verify the equivalence, and read off sum-to-one.
func Example() {
	ctx := context.Background()
	own := basis.Func(3, func(dst, x []float64) {
		dst[0], dst[1], dst[2] = 1, math.Exp(-x[0]), math.Exp(-3*x[0])
	})
	r := equivalence.Regression{Basis: own, Prior: equivalence.Prior{Alpha: 2}, Noise: gp.NoiseVariance(0.04)}

	k := equivalence.Kernel(r.Basis, r.Prior)
	fmt.Printf("k(0, 1) = %.4f\n", k.Eval([]float64{0}, []float64{1}))

	for _, flat := range [][]int{nil, {0}} {
		r.Prior.Flat = flat
		report, err := equivalence.Verify(ctx, r, decay, gp.Points(5))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("flat weights %v: agree %t, sum %.6f, closed form %.6f\n",
			flat, report.Passed, report.WeightSums[0], report.ClosedForm[0])
	}
	// Output:
	// k(0, 1) = 0.7088
	// flat weights []: agree true, sum 0.975922, closed form 0.975922
	// flat weights [0]: agree true, sum 1.000000, closed form 1.000000
}

func ExampleRegression_Reestimate() {
	r := equivalence.Regression{
		Basis: basis.Gaussian(4, 0, 4, 1),
		Prior: equivalence.Prior{Alpha: 1, Flat: []int{0}},
		Noise: gp.NoiseVariance(1),
	}
	e, err := r.Reestimate(context.Background(), decay, nil)
	if err != nil {
		log.Fatal(err)
	}
	occam := e.Posterior.Occam()
	fmt.Printf("alpha %.2f, beta %.2f, gamma %.2f\n", e.Alpha, e.Beta, e.Posterior.EffectiveParameters())
	fmt.Printf("log evidence %.3f = fit %.3f + Occam factor %.3f\n", e.Posterior.Evidence().Log, occam.LogFit, occam.LogFactor)
	// Output:
	// alpha 1.06, beta 16.20, gamma 3.69
	// log evidence -5.139 = fit 1.636 + Occam factor -6.774
}

// Random features turn a kernel back into a basis, for regression in time linear in the rows.
func ExampleFourierFeatures() {
	k := kernels.Matern52(2)
	features, err := equivalence.FourierFeatures(k, 1, 2000, 1)
	if err != nil {
		log.Fatal(err)
	}
	approximation := equivalence.Kernel(features, equivalence.Prior{Alpha: 1})
	x, y := []float64{0}, []float64{1}
	fmt.Printf("exact %.2f, from features %.2f\n", k.Eval(x, y), approximation.Eval(x, y))
	// Output:
	// exact 0.83, from features 0.84
}
