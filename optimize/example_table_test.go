package optimize_test

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

// A column of words becomes codes, and its label tells Complete to treat it as a category.
func Example_categories() {
	ctx := context.Background()
	const rows = 60
	soils := make([]string, rows)
	x, y := mat.NewDense(rows, 2, nil), make([]float64, rows)
	for i := range rows {
		soils[i] = []string{"clay", "loam", "sand"}[i%3]
		rain := float64(i) / 10
		x.Set(i, 0, rain)
		y[i] = math.Sin(rain) + float64(i%3) + 0.05*math.Sin(1000*float64(i))
	}
	codes, levels := gp.Codes(soils)
	x.SetCol(1, codes)
	data := gp.Data{X: x, Y: y, Labels: gp.Labels{
		Inputs: []gp.Column{{Name: "rain"}, {Name: "soil", Kind: gp.CategoryColumn}},
		Levels: [][]string{nil, levels},
	}}
	model := must(optimize.Complete("matern52", data))
	fit := must(optimize.Fit(ctx, model, data, nil))

	sand, _ := gp.Codes([]string{"Sand"}, levels...)
	mean := must(fit.Posterior.Mean(ctx, mat.NewDense(1, 2, []float64{math.Pi / 2, sand[0]})))
	fmt.Printf("%.1f\n", mean[0])
	// Output: 3.0
}

// An output that was measured only at first is predicted from one that goes on.
func Example_severalOutputs() {
	ctx := context.Background()
	const rows = 60
	x, cheap, dear := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	for i := range rows {
		x[i] = float64(i) / 5
		cheap[i] = math.Sin(x[i]) + 0.02*math.Sin(1000*float64(i))
		dear[i] = 10 + 3*math.Sin(x[i]) + 0.02*math.Cos(777*float64(i))
		if i >= rows/2 {
			dear[i] = math.NaN()
		}
	}
	data := must(gp.Stack(gp.Data{X: gp.Points(x...)}, []string{"cheap", "dear"}, cheap, dear))
	model := must(optimize.Complete("1*matern52", data))
	fit := must(optimize.Fit(ctx, model, data, nil))

	const dearCode = 1
	mean := must(fit.Posterior.Mean(ctx, mat.NewDense(1, 2, []float64{3.5 * math.Pi, dearCode})))
	fmt.Printf("%.0f\n", mean[0])
	// Output: 7
}
