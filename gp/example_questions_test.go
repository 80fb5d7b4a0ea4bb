package gp_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func weeklySales(ctx context.Context) *gp.Posterior {
	m := gp.Model{Kernel: kernels.Scale(4, kernels.Matern52(3)), Noise: gp.NoiseVariance(0.25), Trend: gp.LinearTrend()}
	p, err := m.Condition(ctx, gp.Series([]float64{1, 2, 3, 4, 5, 6}, []float64{10.2, 11.9, 14.4, 15.8, 16.1, 17.9}))
	if err != nil {
		log.Fatal(err)
	}
	return p
}

func ExampleSlope() {
	ctx := context.Background()
	slopes, err := gp.Slope(ctx, weeklySales(ctx), gp.Points(6), 0, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rising by %.1f ± %.1f a week\n", slopes.Mean[0], math.Sqrt(slopes.Var[0]))
	// Output: rising by 1.5 ± 0.7 a week
}

func ExampleTotal() {
	ctx := context.Background()
	total, err := gp.Total(ctx, weeklySales(ctx), gp.Points(7, 8, 9, 10), nil)
	if err != nil {
		log.Fatal(err)
	}
	lower, upper := total.Interval(0, 0.95)
	fmt.Printf("the next four weeks: %.0f, from %.0f to %.0f\n", total.Mean[0], lower, upper)
	// Output: the next four weeks: 87, from 69 to 105
}

func ExampleEffects() {
	ctx := context.Background()
	d := gp.Data{
		X:      mat.NewDense(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1}),
		Y:      []float64{0, 1, 3, 4},
		Labels: gp.Labels{Inputs: []gp.Column{{Name: "heat"}, {Name: "stirring"}}},
	}
	p, err := gp.Model{Kernel: kernels.Scale(100, kernels.Linear()), Noise: gp.NoiseVariance(0.01)}.Condition(ctx, d)
	if err != nil {
		log.Fatal(err)
	}
	e, err := gp.Effects(ctx, p, 0.95)
	if err != nil {
		log.Fatal(err)
	}
	for _, effect := range e.Inputs {
		fmt.Printf("%s explains %.0f%%\n", effect.Input.Name, 100*effect.Main)
	}
	// Output:
	// heat explains 90%
	// stirring explains 10%
}
