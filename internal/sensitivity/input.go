package sensitivity

import (
	"math"
	"slices"
)

// Input is the distribution of one input.
type Input struct {
	sorted []float64
	// Category says that the values are codes, with no order.
	Category bool
	// Uniform says that the input is taken to be uniform over its range, and not
	// to take only the values that were seen.
	Uniform bool
	// Margin is how far a uniform input reaches beyond the values seen, at each end.
	Margin float64
}

// NewInput returns the distribution of the values, of which there are some.
//
// Values that look uniform, as those of a designed experiment do, are taken to
// be so. The chance unevenness of a few hundred would move an index by several
// hundredths.
func NewInput(values []float64, category bool) Input {
	in := Input{sorted: slices.Sorted(slices.Values(values)), Category: category}
	in.Uniform = !category && looksUniform(in.sorted)
	if low, high := in.Range(); in.Uniform {
		in.Margin = (high - low) / float64(len(values)-1) // by which random draws fall short, on average
	}
	return in
}

// looksUniform is the Kolmogorov–Smirnov test at the level 0.001, with a limit
// on the distance for samples so small that any would pass.
func looksUniform(sorted []float64) bool {
	const fewestValues, furthest = 20, 0.15
	if len(slices.Compact(slices.Clone(sorted))) < fewestValues {
		return false
	}
	n, low, high := float64(len(sorted)), sorted[0], sorted[len(sorted)-1]
	var distance float64
	for i, v := range sorted {
		distance = max(distance, math.Abs((v-low)/(high-low)-(float64(i)+0.5)/n))
	}
	return distance < min(1.95/math.Sqrt(n), furthest)
}

// Range returns the least and the greatest value seen.
func (in Input) Range() (low, high float64) { return in.sorted[0], in.sorted[len(in.sorted)-1] }

// Distinct returns each value that was seen, in ascending order.
func (in Input) Distinct() []float64 { return slices.Compact(slices.Clone(in.sorted)) }

// Quantile returns the value with the given probability below it.
func (in Input) Quantile(probability float64) float64 {
	if in.Uniform {
		low, high := in.Range()
		low, high = low-in.Margin, high+in.Margin
		return min(low+probability*(high-low), high)
	}
	n := len(in.sorted)
	return in.sorted[min(int(probability*float64(n)), n-1)]
}

// count returns how many of the values are v.
func (in Input) count(v float64) int {
	below, _ := slices.BinarySearch(in.sorted, v)
	upTo, _ := slices.BinarySearch(in.sorted, math.Nextafter(v, math.Inf(1)))
	return upTo - below
}
