package choice

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fitting/target"
	"example.com/covary/kernels"
)

// A warp gives the knots of a numeric input, from its values. All keep its standard deviation, so that a
// length means about what it would without them.
type warp func(x target.Values) kernels.Knots

// segments follow a smooth curve closely enough that more change no prediction.
const segments = 16

func unwarped(target.Values) kernels.Knots { return kernels.Knots{} }

// ranked maps an input to its rank, as a tree sees it, plus that many times its standardised value.
func ranked(linear float64) warp {
	return func(x target.Values) kernels.Knots {
		const uniformSD = 0.289
		var knots kernels.Knots
		mean, sd := stat.MeanStdDev(x, nil)
		for i := range segments + 1 {
			knots.From = append(knots.From, x.Quantile(float64(i)/segments))
		}
		if knots.From = slices.Compact(knots.From); len(knots.From) < 3 && len(slices.Compact(slices.Clone(x))) < 3 {
			return kernels.Knots{}
		}
		for _, v := range knots.From {
			below, upTo := sort.SearchFloat64s(x, v), sort.Search(len(x), func(i int) bool { return x[i] > v })
			rank := float64(below+upTo) / 2 / float64(len(x))
			knots.To = append(knots.To, rank/uniformSD+linear*(v-mean)/sd)
		}
		return withSD(knots, x, sd)
	}
}

// unskewed maps an input to the logarithm of its distance from a point beyond its crowded
// end. It takes the farthest such point that leaves about the least skewness.
func unskewed(x target.Values) kernels.Knots {
	const slight, gain = 0.5, 0.1 // of skewness
	skew, sd := stat.Skew(x, nil), stat.StdDev(x, nil)
	if !(math.Abs(skew) > slight) {
		return kernels.Knots{}
	}
	crowded, far := x[0], x[len(x)-1]
	if skew < 0 {
		crowded, far = far, crowded
	}
	var best kernels.Knots
	for _, distance := range []float64{3, 1, 0.3, 0.1, 0.03} { // in standard deviations
		offset := math.Copysign(distance*sd, far-crowded)
		logs := floats.Span(make([]float64, segments+1), 0, math.Log1p((far-crowded)/offset))
		var knots kernels.Knots
		for _, l := range logs {
			knots.From, knots.To = append(knots.From, crowded+offset*math.Expm1(l)), append(knots.To, math.Copysign(l, offset))
		}
		if offset < 0 {
			slices.Reverse(knots.From)
			slices.Reverse(knots.To)
		}
		if left := stat.Skew(applied(knots, x), nil); math.Abs(left) < math.Abs(skew)-gain {
			best, skew = withSD(knots, x, sd), left
		}
	}
	return best
}

// logarithmic maps an input to its logarithm, if it is not negative and most of it lies
// in the lowest tenth of its range. A 0, such as a control's dose, lies a decade below the rest.
func logarithmic(x target.Values) kernels.Knots {
	const fine = 4 * segments // a smooth curve would show coarser corners
	highest := x[len(x)-1]
	if x[0] < 0 || !(x.Quantile(0.5) < highest/10) {
		return kernels.Knots{}
	}
	lowest := x[sort.Search(len(x), func(i int) bool { return x[i] > 0 })]
	if x[0] == 0 {
		lowest /= 10
	}
	to := floats.Span(make([]float64, fine+1), math.Log(lowest), math.Log(highest))
	knots := kernels.Knots{To: to}
	for _, l := range to {
		knots.From = append(knots.From, math.Exp(l))
	}
	if x[0] == 0 {
		knots.From[0] = 0
	}
	return withSD(knots, x, stat.StdDev(x, nil))
}

func applied(knots kernels.Knots, x []float64) []float64 {
	values := make([]float64, len(x))
	for i, v := range x {
		values[i], _ = knots.At(v)
	}
	return values
}

// withSD scales the knots so that x comes out with that standard deviation.
func withSD(knots kernels.Knots, x []float64, sd float64) kernels.Knots {
	if now := stat.StdDev(applied(knots, x), nil); now > 0 {
		floats.Scale(sd/now, knots.To)
	}
	return knots
}

// continued makes the knots go on beyond the values at their mean slope. Ranks alone
// would stop there, and a point far outside would seem as well known as the last row.
func continued(knots kernels.Knots) kernels.Knots {
	last := len(knots.From) - 1
	if last < 0 {
		return knots
	}
	extend := func(v []float64) []float64 {
		return slices.Concat([]float64{2*v[0] - v[last]}, v, []float64{2*v[last] - v[0]})
	}
	return kernels.Knots{From: extend(knots.From), To: extend(knots.To)}
}
