package gpplot

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
)

// curvePoints is how many places a curve has: about one a pixel.
const curvePoints = 1200

// trace is a curve with the edges of its bands.
type trace struct {
	x, mean []float64
	bands   []band
}

type band struct{ low, high []float64 }

// interval is a method of gp.Marginals.
type interval func(i int, level float64) (lower, upper float64)

// probes returns where to predict along input j. A long series can swing many
// times in a pixel, and one probe for each would draw a slow beat that is not
// there. So it gets several, at random places.
func (s *scene) probes(p gp.Predictor, j int) []float64 {
	most := 32
	if p.Members()[0].Posterior.Solver().Traits().HoldsRows || len(p.Members()) > 1 {
		most = 3
	}
	x := s.grid(j, curvePoints*min(most, 1+s.x.Len/curvePoints))
	if len(x) > curvePoints {
		rng, step := rand.New(rand.NewPCG(1, 1)), x[1]-x[0]
		for i := 1; i < len(x)-1; i++ {
			x[i] += step * (rng.Float64() - 0.5)
		}
	}
	return x
}

// trace turns predictions at the probes x into a curve. Where a pixel has several
// probes, it keeps their extremes.
func (s *scene) trace(x, mean []float64, intervals ...interval) (trace, error) {
	t := trace{x: x, mean: mean}
	all := [][]float64{x, mean}
	for _, at := range intervals {
		b := band{make([]float64, len(x)), make([]float64, len(x))}
		for i := range x {
			b.low[i], b.high[i] = at(i, s.level)
		}
		t.bands, all = append(t.bands, b), append(all, b.low, b.high)
	}
	if err := drawable(all...); err != nil || len(x) == curvePoints {
		return t, err
	}
	t.x, t.mean = perPixel(x, ends), perPixel(mean, extremes)
	for i, b := range t.bands {
		t.bands[i] = band{perPixel(b.low, twice(floats.Min)), perPixel(b.high, twice(floats.Max))}
	}
	return t, nil
}

// perPixel replaces each pixel's values by two.
func perPixel(values []float64, pick func([]float64) (float64, float64)) (picked []float64) {
	for pixel := range slices.Chunk(values, len(values)/curvePoints) {
		first, second := pick(pixel)
		picked = append(picked, first, second)
	}
	return picked
}

func ends(v []float64) (float64, float64) { return v[0], v[len(v)-1] }

func extremes(v []float64) (float64, float64) {
	i, j := floats.MinIdx(v), floats.MaxIdx(v)
	return v[min(i, j)], v[max(i, j)]
}

func twice(f func([]float64) float64) func([]float64) (float64, float64) {
	return func(v []float64) (float64, float64) { return f(v), f(v) }
}

// zoom drops the distant data of one input if they would squeeze what the
// picture must reach into a sliver.
func (s *scene) zoom() {
	if len(s.inputs) != 1 || s.reach.Len == 0 || s.x.Len == 0 {
		return
	}
	from, to := extent(s.reach.Column(0))
	low, high := extent(s.x.Column(0))
	margin := 10 * (to - from)
	if high-low < 10*margin {
		return
	}
	var near []int
	for i, x := range s.x.Column(0) {
		if x >= from-margin && x <= to+margin {
			near = append(near, i)
		}
	}
	if len(near) >= 10 {
		s.keep(near)
	}
}
