package forecast_test

import (
	"math"
	"math/rand/v2"
	"time"

	"example.com/covary/forecast"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var start = time.Date(2010, time.January, 1, 0, 0, 0, 0, time.UTC)

func month(i int) time.Time { return start.AddDate(0, i, 0) }
func day(i int) time.Time   { return start.AddDate(0, 0, i) }
func hour(i int) time.Time  { return start.Add(time.Duration(i) * time.Hour) }

// simulate returns n rows of a function of the row's number, with normal noise of that size.
func simulate(n int, at func(int) time.Time, f func(int) float64, noise float64, seed uint64) forecast.Series {
	rng := rand.New(rand.NewPCG(seed, 1))
	times, values := make([]time.Time, n), make([]float64, n)
	for i := range n {
		times[i], values[i] = at(i), f(i)+noise*rng.NormFloat64()
	}
	return forecast.Dated(times, values)
}

func wave(i int, period float64) float64 { return math.Sin(2 * math.Pi * float64(i) / period) }

// sales is monthly, with a trend and a yearly season.
func sales(i int) float64 { return 100 + 0.3*float64(i) + 10*wave(i, 12) }

// miss returns the root mean square distance of a forecast from f, which starts at that row.
func miss(forecast *forecast.Forecast, f func(int) float64, from int) float64 {
	var sum float64
	for i, mean := range forecast.Mean {
		sum += math.Pow(mean-f(from+i), 2)
	}
	return math.Sqrt(sum / float64(len(forecast.Mean)))
}

func seasonNames(m *forecast.Model) (names []string) {
	for _, s := range m.Seasons {
		names = append(names, s.Name)
	}
	return names
}
