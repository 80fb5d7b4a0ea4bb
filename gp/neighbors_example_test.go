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

// Temperatures on a grid of the whole globe, with a length in km.
func ExampleNeighbors() {
	var places, temperatures []float64
	for lon := 0.0; lon < 360; lon += 4 {
		for lat := -88.0; lat <= 88; lat += 4 {
			places = append(places, lon, lat)
			temperatures = append(temperatures, 30*math.Cos(lat*math.Pi/180))
		}
	}
	m := gp.Model{
		Kernel: kernels.Scale(100, kernels.Earth(kernels.Matern32(5000))),
		Noise:  gp.NoiseVariance(0.01),
		Trend:  gp.ConstantTrend(),
		Solver: gp.Neighbors{Count: 20},
	}
	ctx := context.Background()
	p, err := m.Condition(ctx, gp.Data{X: mat.NewDense(len(temperatures), 2, places), Y: temperatures})
	if err != nil {
		log.Fatal(err)
	}
	means, err := p.Mean(ctx, mat.NewDense(2, 2, []float64{-1, 60, 359, 60}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f; approximate: %v\n", means, p.Evidence().Approximate)
	// Output: [15.0 15.0]; approximate: true
}
