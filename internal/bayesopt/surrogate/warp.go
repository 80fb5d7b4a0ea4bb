package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/special"
)

// Warp is the rising function that takes a result to the model's scale, on which the results so far have mean 0
// and variance 1. For skewed results it is the logarithm of the distance from a pole that lies beyond them all.
type Warp struct {
	side           float64 // +1 if the results lie above the pole, −1 if below, and 0 for no logarithm
	pole           float64
	centre, spread float64
}

// Apply takes a result to the model's scale. One beyond the pole becomes infinite.
func (w Warp) Apply(y float64) float64 {
	if w.side != 0 {
		y = w.side * math.Log(max(0, w.side*(y-w.pole)))
	}
	return (y - w.centre) / w.spread
}

// Invert takes a value on the model's scale back to a result.
func (w Warp) Invert(f float64) float64 {
	f = w.centre + w.spread*f
	if w.side == 0 {
		return f
	}
	return w.pole + w.side*math.Exp(w.side*f)
}

// Stretch returns the derivative of Invert.
func (w Warp) Stretch(f float64) float64 { return w.spread * math.Exp(w.side*(w.centre+w.spread*f)) }

// Mean returns that of a result whose warped value has the given belief.
func (w Warp) Mean(b Normal) (mean float64) {
	for i, z := range special.Hermite.Nodes {
		mean += special.Hermite.Weights[i] * w.Invert(b.Mean+z*b.SD)
	}
	return mean
}

func (w Warp) applyAll(y []float64) []float64 {
	warped := make([]float64, len(y))
	for i, v := range y {
		warped[i] = w.Apply(v)
	}
	return warped
}

// logJacobian is what turns the log evidence of the warped results into that of y.
// The constant mean takes up one result's worth of it.
func (w Warp) logJacobian(y []float64) (total float64) {
	for _, v := range y {
		total -= math.Log(w.Stretch(w.Apply(v)))
	}
	return total * (1 - 1/float64(len(y)))
}

// standardised returns the warp with that pole under which y has mean 0 and variance 1.
func standardised(y []float64, side, pole float64) Warp {
	w := Warp{side: side, pole: pole, spread: 1}
	w.centre, w.spread = stat.PopMeanStdDev(w.applyAll(y), nil)
	if slices.Min(y) == slices.Max(y) || !(w.spread > 0) {
		w.spread = max(math.Abs(w.centre), 1)
	}
	return w
}

// The first pole lies farthestPole ranges from the results, and each next one is poleRatio times nearer.
// A finer ladder would cost more fits.
const farthestPole, poleRatio = 0.5, 4

// nearestPole is a share of the way from the results' end to their median, by side. A pole near the worst results
// fits many that are alike, such as yields of 0, but then promises gains without limit.
var nearestPole = map[float64]float64{1: 0.1, -1: 1}

// warps returns those that are worth trying on y, in order of their curvature. Each can also take the values in reach.
func warps(y, reach []float64) []Warp {
	const mostPoles = 12
	sorted, all := slices.Sorted(slices.Values(y)), slices.Concat(y, reach)
	median, width := sorted[len(y)/2], sorted[len(y)-1]-sorted[0]
	ladder := []Warp{standardised(y, 0, 0)}
	for _, side := range []float64{-1, 1} {
		end := slices.Min(all)
		if side < 0 {
			end = slices.Max(all)
		}
		slices.Reverse(ladder)
		nearest := nearestPole[side] * math.Abs(median-end)
		if nearest == 0 { // most results are at the end, and a near pole would gain evidence without limit
			nearest = width / 10
		}
		for i, gap := 0, farthestPole*width; i < mostPoles && gap > nearest && end-side*gap != end; i, gap = i+1, gap/poleRatio {
			ladder = append(ladder, standardised(y, side, end-side*gap))
		}
	}
	return ladder
}
