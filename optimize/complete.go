package optimize

import (
	"example.com/covary/gp"
	"example.com/covary/internal/fitting/complete"
)

// Complete returns a model, ready for [Fit], with the kernel that expr
// describes, fitted noise and a constant trend. What expr leaves out comes from
// the data:
//
//   - a summand with no number in front gets a variance, or if it multiplies a
//     sum, the terms of that sum do;
//   - a length becomes one per column, where the kernel allows that;
//   - a center is the mean of the inputs, and a basis spans their range;
//   - a period starts at a peak of the periodogram, a change point where a scan
//     of the data finds one, and any other value at a size that suits the data.
//
// The labels of d count too. A select may name its columns. With a
// [gp.CategoryColumn], a kernel k of the numbers becomes k + k*same, or
// k + k*hamming for several categories: a function that all levels share, and a
// departure from it for each. With a [gp.OutputColumn], each summand is multiplied
// by a category, and each output gets its own trend and noise. Where expr has a
// kernel for such a column, that stands instead. With a [gp.LongitudeColumn] and
// a [gp.LatitudeColumn], a kernel of distance k becomes earth(k), times k of any
// other inputs.
//
// It takes O(N log N) time.
func Complete(expr string, d gp.Data) (gp.Model, error) {
	return CompleteWith(expr, gp.Model{Trend: gp.ConstantTrend()}, d)
}

// CompleteWith is [Complete] with everything but the kernel from base. If base has
// no noise, the result gets fitted noise, unless y is a count or a label; for none,
// give gp.FixedNoise(0). What gp.VaryingNoise(0) and gp.Classes(0) leave open
// comes from the data too.
func CompleteWith(expr string, base gp.Model, d gp.Data) (gp.Model, error) {
	return complete.Model(expr, base, d)
}
