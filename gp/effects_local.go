package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/sensitivity"
	"example.com/covary/internal/solver"
)

// A curve of local effects has so many steps, for which so many rows are moved in all. Its
// level comes from the first few rows. Its time is that of a joint prediction at them all.
const localSteps, movedRows, levelRows = 16, 192, 64

// localEffects is the curve of an input that depends on others, as weights on the function's
// values at some points. Each step along it is the average change in those rows that lie
// there, so it stays near the data (accumulated local effects; Apley and Zhu, 2020).
type localEffects struct {
	x       points.Set
	weights *mat.Dense // a row for each point of the curve
}

// localGrid returns quantiles of an input, so that there are rows in every step.
func localGrid(input sensitivity.Input) []float64 {
	if distinct := input.Distinct(); input.Category || len(distinct) <= localSteps {
		return distinct
	}
	at := floats.Span(make([]float64, localSteps+1), outerTail, 1-outerTail)
	for i, probability := range at {
		at[i] = input.Quantile(probability)
	}
	return slices.Compact(at)
}

// newLocalEffects steps through the values at of column d. A category's levels have no
// order, so they go by the mean of their rows' fit.
func newLocalEffects(rows points.Set, d int, at []float64, category bool, fit []float64) localEffects {
	share, meanFit := make([]float64, len(at)), make([]float64, len(at))
	for i, v := range rows.Column(d) {
		k := floats.NearestIdx(at, v)
		share[k]++
		meanFit[k] += (fit[i] - meanFit[k]) / share[k]
	}
	path := points.UpTo(len(at))
	if category {
		floats.ArgsortStable(meanFit, path)
	}
	base, each := min(levelRows, rows.Len), min(max(1, movedRows/len(at)), rows.Len)
	picked, values := points.UpTo(base), slices.Clone(rows.Column(d)[:base])
	weights := mat.NewDense(len(at), base+2*each*(len(at)-1), nil)
	for step := 1; step < len(path); step++ {
		from, to := at[path[step-1]], at[path[step]]
		distance := func(i int) float64 {
			v := rows.At(i, d)
			if category && v != from && v != to {
				return math.Inf(1)
			}
			return max(min(from, to)-v, v-max(from, to), 0)
		}
		near := slices.SortedStableFunc(slices.Values(points.UpTo(rows.Len)), func(i, j int) int { return cmp.Compare(distance(i), distance(j)) })
		count := max(1, slices.IndexFunc(near[:each], func(i int) bool { return distance(i) > 0 }))
		if distance(near[each-1]) == 0 {
			count = each
		}
		weights.SetRow(path[step], weights.RawRowView(path[step-1]))
		for _, i := range near[:count] {
			weights.Set(path[step], len(picked), -1/float64(count))
			weights.Set(path[step], len(picked)+1, 1/float64(count))
			picked, values = append(picked, i, i), append(values, from, to)
		}
	}
	// Over the rows, the curve is to average what the function does.
	level := make([]float64, len(picked))
	vecmath.Fill(level[:base], 1/float64(base))
	weights = weights.Slice(0, len(at), 0, len(picked)).(*mat.Dense)
	for k := range at {
		floats.AddScaled(level, -share[k]/float64(rows.Len), weights.RawRowView(k))
	}
	for k := range at {
		floats.Add(weights.RawRowView(k), level)
	}
	x := rows.Pick(picked)
	copy(x.Column(d), values)
	return localEffects{x, weights}
}

// of returns the curve of one function. Its mean level is that of all the rows.
func (l localEffects) of(ctx context.Context, f *latent.Process, rows points.Set) (curve latent.Gaussian, err error) {
	joint, err := f.At(ctx, solver.Query{X: l.x, Detail: solver.Covariance, Summand: solver.Whole})
	if err != nil {
		return curve, err
	}
	all, err := f.At(ctx, solver.Query{X: rows.Slice(0, min(rows.Len, 8*levelRows)), Detail: solver.Means, Summand: solver.Whole})
	if err != nil {
		return curve, err
	}
	correction := stat.Mean(all.Mean, nil) - stat.Mean(all.Mean[:min(levelRows, rows.Len)], nil)
	covariance := joint.Covariance.Symmetric()
	for k := range l.weights.RawMatrix().Rows {
		weights := l.weights.RowView(k)
		curve.Mean = append(curve.Mean, floats.Dot(l.weights.RawRowView(k), joint.Mean)+correction)
		curve.Variance = append(curve.Variance, max(0, mat.Inner(weights, covariance, weights)))
	}
	return curve, nil
}
