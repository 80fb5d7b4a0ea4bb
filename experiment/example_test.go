package experiment_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"example.com/covary/experiment"
	"example.com/covary/frame"
)

// The runs so far are the only state, so a loop over a Go function is a few lines.
func Example() {
	train := func(rate, depth float64) float64 {
		off := math.Hypot(math.Log10(rate)+2, (depth-7)/4)
		return math.Log1p(off * off)
	}

	spec := &experiment.Spec{
		Minimize: []string{"loss"},
		Range:    []experiment.Range{{Name: "rate", Low: 1e-5, High: 1, Log: true}, {Name: "depth", Low: 1, High: 12, Int: true}},
	}
	var rates, depths, losses []float64
	var report *experiment.Report
	for range 20 {
		runs, err := frame.New(frame.Numbers("rate", rates), frame.Numbers("depth", depths), frame.Numbers("loss", losses))
		if err != nil {
			log.Fatal(err)
		}
		if report, err = experiment.Suggest(context.Background(), runs, spec); err != nil {
			log.Fatal(err)
		}
		rate, depth := report.Next[0].Inputs.Number("rate"), report.Next[0].Inputs.Number("depth")
		rates, depths, losses = append(rates, rate), append(depths, depth), append(losses, train(rate, depth))
	}
	best := report.Best[0].Inputs
	fmt.Printf("rate %.2f, depth %v\n", best.Number("rate"), best.Number("depth"))
	// Output: rate 0.01, depth 7
}
