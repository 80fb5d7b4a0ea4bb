package gp_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"sync"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func Example() {
	model := gp.Model{Kernel: kernels.RBF(1), Noise: gp.NoiseVariance(0.1)}
	posterior, err := model.Condition(context.Background(), gp.Series([]float64{1, 1}, []float64{1, 3}))
	if err != nil {
		log.Fatal(err)
	}
	at, err := posterior.Predict(context.Background(), gp.Points(1, 10))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean %.4f, latent variance %.4f, log evidence %.4f\n", at.Mean, at.LatentVar, posterior.Evidence().Log)
	// Output: mean [1.9048 0.0000], latent variance [0.0476 1.0000], log evidence -12.9623
}

// A model that gpdemo saved answers from many goroutines at once.
func ExampleLoad() {
	file, err := os.Open("../testdata/models/format1/gpdemo.json") // from gpdemo demo -o
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	model, err := gp.Load(context.Background(), file, nil)
	if err != nil {
		log.Fatal(err)
	}

	answers := make([]string, 4)
	var requests sync.WaitGroup
	for i := range answers {
		requests.Go(func() {
			year := 2005 + 5*float64(i)
			at, err := model.Predict(context.Background(), gp.Points(year))
			if err != nil {
				log.Fatal(err)
			}
			lower, upper := at.Interval(0, 0.95)
			answers[i] = fmt.Sprintf("%v: %.0f to %.0f", year, lower, upper)
		})
	}
	requests.Wait()
	fmt.Printf("%s %q\n", model.Data().Labels.Output.Name, answers)
	// Output: co2 ["2005: 374 to 378" "2010: 380 to 386" "2015: 385 to 394" "2020: 389 to 402"]
}

// A sensor's readings are scored as they arrive, in constant time and bounded memory.
func ExamplePosterior_Update() {
	const window = 500
	ctx := context.Background()
	model := gp.Model{Kernel: kernels.Matern52(50), Noise: gp.NoiseVariance(0.01), Solver: gp.StateSpace{}}
	posterior, err := model.Condition(ctx, gp.Data{})
	if err != nil {
		log.Fatal(err)
	}
	for second := range 5000 {
		t := float64(second)
		reading := math.Sin(t/60) + 0.14*math.Sin(1000*t*t)
		if second == 1234 || second == 4321 {
			reading += 0.8
		}

		expected, err := posterior.Predict(ctx, gp.Points(t))
		if err != nil {
			log.Fatal(err)
		}
		if math.Abs(expected.Z(0, reading)) > 4 {
			fmt.Println("anomaly at", second)
			continue // and do not learn from it
		}
		posterior, err = posterior.Update(ctx, gp.Series([]float64{t}, []float64{reading}))
		if err == nil && posterior.Len() == 2*window {
			posterior, err = posterior.KeepLast(ctx, window)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(posterior.Len(), "rows kept")
	// Output:
	// anomaly at 1234
	// anomaly at 4321
	// 998 rows kept
}
