package statespace

import "example.com/covary/internal/kernel/traits"

// harmonicLines returns the two-sided series of a kernel that lists its harmonics.
func harmonicLines(form traits.StateSpace) (lines []line) {
	for j, weight := range form.Weights {
		for _, sign := range []int{-1, 1} {
			lines = append(lines, line{harmonic: sign * (j + 1), share: weight / 2, value: weight / 2, slope: form.Slopes[j] / 2})
		}
	}
	return lines
}
