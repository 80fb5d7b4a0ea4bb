package main

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/files/co2"
)

// The inputs are formulas, so that time_peers.py times the same numbers.

const (
	noise       = 0.01
	cubeLengths = "length=[0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2]"
	cubeKernel  = "1*rbf(" + cubeLengths + ")"
	co2Kernel   = "2500*rbf(length=50) + 4*rbf(length=100)*periodic(length=1, period=fixed(1))" +
		" + 0.25*rq(length=1, alpha=1) + 0.01*rbf(length=0.1)"
)

func cube(n int) gp.Data { return cubeFrom(1, n) }

// cubeFrom returns n rows, from the given one on, that fill the 8-dimensional unit cube.
func cubeFrom(first, n int) gp.Data { return lattice(first, n, 2, 3, 5, 7, 11, 13, 17, 19) }

// plane is the cube's first two columns.
func plane(n int) gp.Data { return lattice(1, n, 2, 3) }

// labels is the cube, with 1 for the higher half or so of its targets and 0 for the rest.
func labels(n int) gp.Data {
	d := cube(n)
	for i, y := range d.Y {
		d.Y[i] = 0
		if y > 1.3 {
			d.Y[i] = 1
		}
	}
	return d
}

// lattice has a column for each of the primes.
func lattice(first, n int, primes ...float64) gp.Data {
	x, y := mat.NewDense(n, len(primes), nil), make([]float64, n)
	for row := range n {
		i := float64(first + row)
		for d, prime := range primes {
			_, v := math.Modf(i * math.Sqrt(prime))
			x.Set(row, d, v)
			y[row] += math.Sin(3*v) / 4
		}
		y[row] += 0.1 * math.Sin(1000*i)
	}
	return gp.Data{X: x, Y: y}
}

// series returns a noisy sine at n uneven times.
func series(n int) gp.Data {
	t, y := make([]float64, n), make([]float64, n)
	for row := range n {
		i := float64(row + 1)
		t[row] = 0.1*i + 0.04*math.Sin(i)
		y[row] = math.Sin(t[row]) + 0.1*math.Sin(1000*i)
	}
	return gp.Data{X: mat.NewDense(n, 1, t), Y: y}
}

// centredCO2 returns the first n months at Mauna Loa, less their mean.
func centredCO2(n int) gp.Data {
	years, ppm := co2.Series()
	years, ppm = years[:min(n, len(years))], ppm[:min(n, len(ppm))]
	floats.AddConst(-stat.Mean(ppm, nil), ppm)
	return gp.Series(years, ppm)
}

// countSeries is the series, with the whole part of 3·exp(y) for its targets.
func countSeries(n int) gp.Data {
	d := series(n)
	for i, y := range d.Y {
		d.Y[i] = math.Floor(3 * math.Exp(y))
	}
	return d
}
