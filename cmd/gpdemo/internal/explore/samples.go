package explore

import (
	"context"
	"math"
	"math/rand/v2"
)

// sample is a set of points to start from.
type sample struct {
	Name string    `json:"name"`
	X    []float64 `json:"x"`
	Y    []float64 `json:"y"`
}

func samples(context.Context, struct{}) ([]sample, error) {
	anywhere := func(u float64) float64 { return u }
	aroundAGap := func(u float64) float64 { return 0.62*u + 0.38*math.Round(u) }
	sine := func(x float64) float64 { return math.Sin(2 * math.Pi * x) }
	return []sample{
		newSample("Sine", 14, anywhere, sine),
		newSample("Gap", 16, aroundAGap, func(x float64) float64 { return math.Sin(9 * x) }),
		newSample("Step", 24, anywhere, func(x float64) float64 { return math.Copysign(0.9, x-0.5) }),
		newSample("Line", 8, anywhere, func(x float64) float64 { return 2*x - 1 }),
		newSample("100 points", 100, anywhere, func(x float64) float64 { return 0.8*sine(x) + 0.4*sine(3*x) }),
		newSample("None", 0, anywhere, sine),
	}, nil
}

// newSample spreads points over the unit interval, moves them by place, and observes f there with noise.
func newSample(name string, count int, place, f func(float64) float64) sample {
	const noiseSD = 0.18
	random := rand.New(rand.NewPCG(uint64(count), 1))
	thousandths := func(v float64) float64 { return math.Round(1000*v) / 1000 } // short, for the page's address
	s := sample{Name: name, X: []float64{}, Y: []float64{}}
	for i := range count {
		x := place((float64(i) + random.Float64()) / float64(count))
		s.X, s.Y = append(s.X, thousandths(x)), append(s.Y, thousandths(f(x)+noiseSD*random.NormFloat64()))
	}
	return s
}
