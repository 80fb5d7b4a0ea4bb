package forecast

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
)

// commonLevel returns the series c for which value ≈ a·c(time) in all those of the sample, each with a
// factor a of its own, up to the time at which half of them have ended. It has no rows if they have too few
// times in common. Each counts by its spread, so that neither the large nor the erratic ones decide.
func commonLevel(sample []Series) Series {
	const rounds, leastLevel = 5, 0.02
	sample = slices.DeleteFunc(slices.Clone(sample), func(s Series) bool { return slices.Min(s.Values) < 0 || !varies(s.Values) })
	if len(sample) < fewestSeries {
		return Series{}
	}
	present, ends := map[float64]int{}, make([]float64, len(sample))
	for k, s := range sample {
		sample[k] = sinceLaunch(s)
		for _, t := range sample[k].Times {
			present[t]++
		}
		ends[k] = s.Times[len(s.Times)-1]
	}
	slices.Sort(ends)
	maps.DeleteFunc(present, func(t float64, count int) bool { return count < fewestSeries || t > ends[len(ends)/2] })
	common := Series{Times: slices.Sorted(maps.Keys(present)), Dates: sample[0].Dates, Labels: sample[0].Labels}
	common.Values = slices.Repeat([]float64{1}, len(common.Times))
	for range rounds {
		observed, expected := make([]float64, len(common.Times)), make([]float64, len(common.Times))
		for _, s := range sample {
			addShare(observed, expected, s, common)
		}
		for i := range observed {
			common.Values[i] = max(observed[i]/max(expected[i], math.SmallestNonzeroFloat64), leastLevel)
		}
	}
	return common
}

// addShare adds the values of s to observed, and its factor to expected, at the times of the common level.
func addShare(observed, expected []float64, s, common Series) {
	var rows, places []int
	for i, t := range s.Times {
		if place, found := slices.BinarySearch(common.Times, t); found {
			rows, places = append(rows, i), append(places, place)
		}
	}
	factor, weight := floats.Sum(points.Pick(s.Values, rows))/floats.Sum(points.Pick(common.Values, places)), 1/math.Sqrt(varianceOf(s.Values))
	for k, place := range places {
		observed[place] += weight * s.Values[rows[k]]
		expected[place] += weight * factor
	}
}

// firstGuess is the prior of the coefficient of a common curve, until the series have been asked.
var firstGuess = normal{Mean: 1, Variance: 1}

// learnCurves forecasts the common level on the log scale, and keeps its parts. Each of its models
// has the same terms as those of a series, with the events and the effects of the calendar.
func (l *lessons) learnCurves(ctx context.Context, sample []Series, own Settings) error {
	common := commonLevel(sample)
	if len(common.Times) < 2*fewestRows {
		return nil
	}
	for i, v := range common.Values {
		common.Values[i] = math.Log(v)
	}
	own.Likelihood, own.KeepLikelihood, own.Bounds, own.Angle, own.isLogarithm = nil, true, &gp.Bounds{}, false, true
	m, err := Fit(ctx, common, &own)
	if err != nil {
		return ctx.Err() // the series may yet be forecast without it
	}
	const spare = 2 // some series end later than most, or have longer steps ahead
	future, err := common.timesAhead(spare*own.Horizon + spare)
	if err != nil {
		return ctx.Err()
	}
	all := Series{Times: slices.Concat(common.Times, future), Dates: common.Dates}
	l.Times, l.End = all.Times, common.Times[len(common.Times)-1]
	l.Trend, l.Pattern = make([]float64, len(l.Times)), make([]float64, len(l.Times))
	for _, member := range m.members {
		d, err := decompose(ctx, member.candidate, all, m.structure.inputs)
		if err != nil {
			return err
		}
		floats.Add(d.trend, d.shifts)
		floats.Sub(d.fit, d.trend)
		floats.AddScaled(l.Trend, member.weight, d.trend)
		floats.AddScaled(l.Pattern, member.weight, d.fit)
	}
	for name, curve := range map[string][]float64{trendEffect: l.Trend, patternEffect: l.Pattern} {
		const faint = 1e-3 // a change of a thousandth
		if stat.StdDev(curve, nil) > faint {
			l.Effects[name] = firstGuess
		}
	}
	return nil
}
