package optimize

import (
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/kernels"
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
	if err := d.Check(); err != nil {
		return gp.Model{}, err
	}
	expr, err := inputs.Arrange(expr, levels.Columns(d))
	if err != nil {
		return gp.Model{}, err
	}
	written, err := kernels.Parse(expr)
	if err != nil {
		return gp.Model{}, err
	}
	base = withLikelihood(base, d)
	base.Trend = levels.Trend(base.Trend, d)
	stats, err := datastats.New(context.Background(), base, d)
	if err != nil {
		return gp.Model{}, err
	}
	if err := kernels.Check(written, stats.X); err != nil {
		return gp.Model{}, err
	}
	// Build the model twice, with each omitted value set to 1 and then to 2. The
	// parameters that differ are the omitted ones, and get start values from the data.
	var models [2]gp.Model
	for i := range models {
		c := completer{stats: stats, placeholder: float64(i + 1)}
		models[i], err = c.model(expr, withNoise(base, c.placeholder, d))
		if err != nil {
			return gp.Model{}, err
		}
	}
	space, err := hyper.New(models[0], stats, nil)
	if err != nil {
		return gp.Model{}, err
	}
	other := models[1].Params()
	leftOut := func(i int) bool { return space.Params[i].Value != other[i].Value }
	return models[0].WithParams(space.Suggest(leftOut))
}
