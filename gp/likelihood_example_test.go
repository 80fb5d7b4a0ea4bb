package gp_test

import (
	"context"
	"fmt"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// Counts: the predicted interval has whole numbers for its ends, and is never negative.
func ExamplePoisson() {
	ctx := context.Background()
	data := gp.Series([]float64{1, 2, 3, 4, 5, 6}, []float64{0, 2, 3, 9, 14, 6})
	data.Exposure = []float64{1, 1, 1, 2, 2, 1}
	model := gp.Model{Kernel: kernels.Matern52(3), Trend: gp.ConstantTrend(), Likelihood: gp.Poisson()}
	posterior := must(model.Condition(ctx, data))
	at := must(posterior.Predict(ctx, gp.Points(4.5)))
	lower, upper := at.Interval(0, 0.9)
	fmt.Printf("rate %.1f, and from %v to %v in a unit of exposure\n", at.Mean[0], lower, upper)
	// Output: rate 5.5, and from 2 to 10 in a unit of exposure
}

// Labels: the mean of a prediction is the probability of a 1.
func ExampleBernoulli() {
	ctx := context.Background()
	data := gp.Series([]float64{1, 2, 3, 4, 5, 6, 7, 8}, []float64{0, 0, 0, 1, 0, 1, 1, 1})
	model := gp.Model{Kernel: kernels.Scale(4, kernels.RBF(3)), Likelihood: gp.Bernoulli()}
	posterior := must(model.Condition(ctx, data))
	fmt.Printf("%.2f\n", must(posterior.Mean(ctx, gp.Points(1, 4.5, 8))))
	// Output: [0.14 0.50 0.86]
}

// Outliers: the fourth row is a typo, and counts for next to nothing.
func ExampleStudentT() {
	data := gp.Series([]float64{1, 2, 3, 4, 5, 6, 7}, []float64{1.1, 1.9, 3, 40, 5.1, 6, 6.9})
	model := gp.Model{Kernel: kernels.Scale(10, kernels.RBF(8)), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend(), Likelihood: gp.StudentT(4)}
	posterior := must(model.Condition(context.Background(), data))
	fmt.Printf("%.1f\n", posterior.RowWeights())
	// Output: [1.0 1.0 1.1 0.0 1.1 1.1 1.1]
}
