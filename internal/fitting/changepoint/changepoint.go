// Package changepoint proposes places where a series changes, as starting points
// for a fit. It tests nothing: the evidence decides which of them are real.
package changepoint

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Proposals are places between two neighbouring inputs, the likeliest first.
type Proposals struct {
	// Shifts are where the level changes, and Roughness where the size of the
	// differences between neighbours does.
	Shifts, Roughness []float64
}

// Scan returns the proposals for y along x, in O(N log N) time.
func Scan(x, y []float64) Proposals {
	s := newSeries(x, y)
	if len(s.x) < 4 {
		return Proposals{}
	}
	// One cut is exact for a level that is otherwise steady, and the windows
	// find a jump in a series that drifts. Further cuts are binary segmentation.
	cuts := segment(s.y, s.canCut, meanGain, 3)
	shifts := slices.Concat(s.sharpest(1), cuts, s.sharpest(3))
	squares := make([]float64, len(s.y))
	for i := range squares {
		step := s.y[max(i, 1)] - s.y[max(i, 1)-1]
		squares[i] = step * step
	}
	return Proposals{Shifts: s.places(shifts), Roughness: s.places(segment(squares, s.canCut, varianceGain, 2))}
}

// series is sorted by x. A cut i lies between the rows i−1 and i.
type series struct{ x, y []float64 }

func newSeries(x, y []float64) (s series) {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
	for _, i := range order {
		s.x, s.y = append(s.x, x[i]), append(s.y, y[i])
	}
	return s
}

func (s series) canCut(i int) bool { return s.x[i-1] < s.x[i] }

// places turns cuts into inputs, without those next to an earlier one.
func (s series) places(cuts []int) (places []float64) {
	for k, cut := range cuts {
		if !slices.ContainsFunc(cuts[:k], func(other int) bool { return max(cut-other, other-cut) <= 1 }) {
			places = append(places, s.x[cut-1]/2+s.x[cut]/2)
		}
	}
	return places
}

// sharpest returns up to count cuts at which the means of the windows on either
// side differ most from how they usually do, over windows of 1, 2, 4, … rows.
func (s series) sharpest(count int) (cuts []int) {
	n, sums := len(s.y), cumulative(s.y)
	scores, reach := make([]float64, n), make([]int, n)
	for h := 1; 8*h <= n; h *= 2 {
		steps := make([]float64, n-2*h+1)
		for i := range steps {
			steps[i] = sums[i+2*h] - 2*sums[i+h] + sums[i]
		}
		floats.AddConst(-median(steps), steps) // which a steady slope gives
		for i, step := range steps {
			steps[i] = math.Abs(step)
		}
		usual := max(median(steps), 1e-9*floats.Max(steps))
		for i, step := range steps {
			if cut := i + h; step/usual > scores[cut] && s.canCut(cut) {
				scores[cut], reach[cut] = step/usual, h
			}
		}
	}
	for len(cuts) < count && floats.Max(scores) > 0 {
		cut := floats.MaxIdx(scores)
		cuts = append(cuts, cut)
		clear(scores[max(0, cut-2*reach[cut]):min(n, cut+2*reach[cut]+1)])
	}
	return cuts
}

// A gain is what cutting a run in two adds to a log likelihood, up to a factor,
// given the length and the sum of each side.
type gain func(left, leftSum, right, rightSum float64) float64

// meanGain is for Gaussian values whose mean changes.
func meanGain(left, leftSum, right, rightSum float64) float64 {
	step := leftSum/left - rightSum/right
	return step * step * left * right / (left + right)
}

// varianceGain is for the squares of Gaussian values whose variance changes.
func varianceGain(left, leftSum, right, rightSum float64) float64 {
	const fewest = 5 // a few small values in a row are chance
	pooled := (leftSum + rightSum) / (left + right)
	if min(left, right) < fewest || pooled == 0 {
		return 0
	}
	return -left*math.Log(max(leftSum/left/pooled, 1e-6)) - right*math.Log(max(rightSum/right/pooled, 1e-6))
}

// segment makes up to count cuts, each the best within the runs that the earlier ones leave.
func segment(values []float64, canCut func(int) bool, of gain, count int) (cuts []int) {
	sums := cumulative(values)
	for len(cuts) < count {
		ends := append([]int{0, len(values)}, cuts...)
		slices.Sort(ends)
		best, highest := 0, 0.0
		for run, from := range ends[:len(ends)-1] {
			to := ends[run+1]
			for cut := from + 1; cut < to; cut++ {
				g := of(float64(cut-from), sums[cut]-sums[from], float64(to-cut), sums[to]-sums[cut])
				if g > highest && canCut(cut) {
					best, highest = cut, g
				}
			}
		}
		if best == 0 {
			break
		}
		cuts = append(cuts, best)
	}
	return cuts
}

// cumulative returns the sums of the first 0, 1, …, N values.
func cumulative(values []float64) []float64 {
	sums := make([]float64, len(values)+1)
	floats.CumSum(sums[1:], values)
	return sums
}

// median estimates that of the values from at most a few thousand of them.
func median(values []float64) float64 {
	var some []float64
	for i := 0; i < len(values); i += 1 + len(values)/2048 {
		some = append(some, values[i])
	}
	slices.Sort(some)
	return some[len(some)/2]
}
