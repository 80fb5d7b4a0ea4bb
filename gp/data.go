package gp

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/noise"
)

// Data are the observations. No rows at all give the prior, unless the model has
// a trend: a flat prior predicts nothing.
type Data struct {
	// X has one row per observation.
	X mat.Matrix
	Y []float64
	// NoiseVar holds a known variance for each row, and NoiseCov a known
	// covariance of all rows, in squared units of y. Both are optional, and are
	// added to the model's noise. Only [Dense] takes a NoiseCov.
	NoiseVar []float64
	NoiseCov mat.Symmetric
	// Labels are optional. They name things in reports and plots, and are saved.
	Labels Labels
	// Exposure multiplies the rate of a count: the time, area or population over
	// which each was counted. nil: 1.
	Exposure []float64
	// Censored marks the rows whose Y is only a limit, for the likelihood [Tobit]. nil: none.
	Censored []Censoring
}

// Series returns a copy of x and y as data with one input column.
func Series(x, y []float64) Data {
	return Data{X: Points(x...), Y: slices.Clone(y)}
}

// Points returns a copy of x as a matrix of one column: inputs of one dimension.
func Points(x ...float64) mat.Matrix {
	if len(x) == 0 {
		return &mat.Dense{}
	}
	return mat.NewDense(len(x), 1, slices.Clone(x))
}

// Check reports values that are not finite, negative variances and sizes that
// disagree. Everything that takes Data calls it.
func (d Data) Check() error {
	_, err := d.view()
	return err
}

// Rows returns a copy of the rows with the given indices, in that order.
func (d Data) Rows(indices []int) (Data, error) {
	all, err := d.view()
	if err != nil {
		return Data{}, err
	}
	if at := slices.IndexFunc(indices, func(i int) bool { return i < 0 || i >= all.x.Len }); at >= 0 {
		return Data{}, fmt.Errorf("%w: there is no row %d among %d rows", ErrData, indices[at], all.x.Len)
	}
	return all.pick(indices).export(), nil
}

// Append returns a copy of d followed by the rows of more, which has the same columns. Levels that both name
// are matched by name, and the noise of the two is independent.
func (d Data) Append(more Data) (Data, error) {
	first, err := d.own()
	if err != nil {
		return Data{}, err
	}
	second, err := more.own()
	if err != nil {
		return Data{}, err
	}
	if second.x.Len == 0 {
		return first.export(), nil
	}
	if first.x.Len > 0 && first.x.Dim != second.x.Dim {
		return Data{}, fmt.Errorf("%w: the new rows have %d columns and the others %d", ErrData, second.x.Dim, first.x.Dim)
	}
	first.labels.Levels, err = first.labels.mergeLevels(second.labels, second.x.Set)
	if err != nil {
		return Data{}, err
	}
	return first.append(second).export(), nil
}

// dataset is checked data.
type dataset struct {
	x, y     points.Growing
	noiseVar points.Growing // empty, or a variance per row
	exposure points.Growing // empty, or one per row
	censored points.Growing // empty, or a Censoring per row
	noiseCov linalg.Matrix  // empty, or N×N
	labels   Labels
}

// view checks d. The result may share its slices.
func (d Data) view() (s dataset, err error) {
	s.x.Set, err = points.View(d.X)
	if err != nil {
		return s, err
	}
	n := s.x.Len
	if len(d.Y) != n {
		return s, fault.InRows(ErrData, "x has %d rows and y has %d, so %v has no partner", n, len(d.Y), fault.Row(min(n, len(d.Y))))
	}
	if i := points.FirstNotFinite(d.Y); i >= 0 {
		return s, fault.InRows(ErrData, "y is %v in %v; drop the row", d.Y[i], fault.Row(i))
	}
	if err := cmp.Or(checkOptional("noise variance", d.NoiseVar, n), checkOptional("exposure", d.Exposure, n), checkCensoring(d.Censored, n)); err != nil {
		return s, err
	}
	if names := len(d.Labels.Inputs); names > 0 && n > 0 && names != s.x.Dim {
		return s, fmt.Errorf("%w: %d labels for %d input columns", ErrData, names, s.x.Dim)
	}
	if err := d.Labels.checkLevels(); err != nil {
		return s, err
	}
	s.y.Set, s.noiseVar.Set, s.labels = points.Values(d.Y), points.Values(d.NoiseVar), d.Labels.clone()
	s.exposure.Set, s.censored.Set = points.Values(d.Exposure), points.Values(convert[float64](d.Censored))
	s.noiseCov, err = copyCovariance(d.NoiseCov, n)
	return s, err
}

// own checks and copies d.
func (d Data) own() (dataset, error) {
	d.Y, d.NoiseVar, d.Exposure = slices.Clone(d.Y), slices.Clone(d.NoiseVar), slices.Clone(d.Exposure)
	return d.view()
}

func copyCovariance(cov mat.Symmetric, n int) (linalg.Matrix, error) {
	if sym, ok := cov.(*mat.SymDense); cov == nil || (ok && sym == nil) {
		return linalg.Matrix{}, nil
	}
	if size := cov.SymmetricDim(); size != n {
		return linalg.Matrix{}, fmt.Errorf("%w: the noise covariance is %d×%d for %d rows", ErrData, size, size, n)
	}
	copied := linalg.New(n, n)
	for i := range n {
		for j := range n {
			v := cov.At(i, j)
			if math.IsNaN(v) || math.IsInf(v, 0) || (i == j && v < 0) {
				return copied, fault.InRows(ErrData, "the noise covariance is %v between %v", v, fault.Pair{i, j})
			}
			copied.Set(i, j, v)
		}
	}
	return copied, nil
}

// checkOptional checks a list that is empty, or has for each row a number that is not negative.
func checkOptional(name string, values []float64, rows int) error {
	if len(values) > 0 && len(values) != rows {
		return fmt.Errorf("%w: %d %ss for %d rows", ErrData, len(values), name, rows)
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return !noise.IsVariance(v) }); i >= 0 {
		return fault.InRows(ErrData, "the %s is %v in %v; it must be finite and not negative", name, values[i], fault.Row(i))
	}
	return nil
}
