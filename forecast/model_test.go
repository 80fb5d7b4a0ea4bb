package forecast_test

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/forecast"
	"example.com/covary/gp"
)

func TestTheCalendarGivesTheSeasons(t *testing.T) {
	workingDay := func(i int) time.Time { return day(3 + i/5*7 + i%5) }
	for name, c := range map[string]struct {
		rows    int
		at      func(int) time.Time
		f       func(int) float64
		seasons []string
	}{
		"months":       {96, month, sales, []string{"yearly"}},
		"quarters":     {40, func(i int) time.Time { return month(3 * i) }, func(i int) float64 { return 50 + 8*wave(i, 4) }, []string{"yearly"}},
		"years":        {40, func(i int) time.Time { return month(12 * i) }, func(i int) float64 { return 50 + float64(i)/2 }, nil},
		"weeks":        {200, func(i int) time.Time { return day(7 * i) }, func(i int) float64 { return 50 + 8*wave(i, 365.25/7) }, []string{"yearly"}},
		"days":         {100, day, func(i int) float64 { return 50 + 8*wave(i, 7) }, []string{"weekly"}},
		"working days": {100, workingDay, func(i int) float64 { return 50 + 8*wave(i, 5) }, []string{"weekly"}},
		"hours":        {700, hour, func(i int) float64 { return 50 + 8*wave(i, 24) + 5*wave(i, 168) }, []string{"daily", "weekly"}},
		"no season":    {96, month, func(int) float64 { return 50 }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			m := must(forecast.Fit(t.Context(), simulate(c.rows, c.at, c.f, 1, 1), nil))
			f := must(m.Ahead(t.Context(), 10))
			assert.Equal(t, c.seasons, seasonNames(m))
			assert.Less(t, miss(f, c.f, c.rows), 1.0)
			assert.InDelta(t, forecast.Days(c.at(c.rows+9)), f.Times[9], 1e-6)
		})
	}
}

func TestPlainNumbersShowTheirOwnSeason(t *testing.T) {
	s := simulate(120, day, func(i int) float64 { return 5 * wave(i, 11) }, 1, 2)
	s.Dates = false
	m := must(forecast.Fit(t.Context(), s, nil))
	require.Len(t, m.Seasons, 1)
	assert.InDelta(t, 11, m.Seasons[0].Period, 1e-9)

	twoHumps := simulate(120, day, func(i int) float64 { return 5 * wave(i, 55) }, 1, 2)
	twoHumps.Dates = false
	assert.Empty(t, must(forecast.Fit(t.Context(), twoHumps, nil)).Seasons)
	assert.Len(t, must(forecast.Fit(t.Context(), twoHumps, &forecast.Settings{Seasons: []float64{55}})).Seasons, 1)
}

func TestSwingsThatGrowChooseTheLogScale(t *testing.T) {
	logOf := func(i int) float64 { return 0.02*float64(i) + 0.3*wave(i, 12) }
	s := simulate(120, month, logOf, 0.02, 3)
	for i, v := range s.Values {
		s.Values[i] = math.Exp(v)
	}
	m := must(forecast.Fit(t.Context(), s, nil))
	for _, member := range m.Predictor.Members() {
		assert.Equal(t, gp.LogTransform, member.Posterior.Model().Transform)
	}
	assert.InEpsilon(t, math.Exp(logOf(131)), must(m.Ahead(t.Context(), 12)).Mean[11], 0.03)
}

func TestOrderGapsAndUnitsChangeNothing(t *testing.T) {
	s := simulate(72, month, sales, 1, 4)
	s.Values[30], s.Values[31] = math.NaN(), math.NaN()
	want := must(must(forecast.Fit(t.Context(), s, nil)).Ahead(t.Context(), 6))
	s.Times, s.Values = slices.Delete(s.Times, 30, 32), slices.Delete(s.Values, 30, 32)
	slices.Reverse(s.Times)
	slices.Reverse(s.Values)
	floats.Scale(1e9, s.Values)
	got := must(must(forecast.Fit(t.Context(), s, nil)).Ahead(t.Context(), 6))
	floats.Scale(1e-9, got.Mean)
	assert.InEpsilonSlice(t, want.Mean, got.Mean, 1e-4)
}

func TestTheSavedModelGivesTheForecast(t *testing.T) {
	m := must(forecast.Fit(t.Context(), simulate(60, month, sales, 1, 5), nil))
	want := must(m.Ahead(t.Context(), 3))
	var file bytes.Buffer
	require.NoError(t, gp.Save(&file, m.Predictor))
	got := must(must(gp.Load(t.Context(), &file, nil)).Predict(t.Context(), gp.Points(want.Times...)))
	assert.InEpsilonSlice(t, want.Mean, got.Mean, 1e-10)
	assert.InEpsilonSlice(t, want.ObservedVar, got.ObservedVar, 1e-8)
}

func TestPartsAreTheTrendAndOneCycle(t *testing.T) {
	parts := must(must(forecast.Fit(t.Context(), simulate(96, month, sales, 0.5, 6), nil)).Parts(t.Context()))
	assert.InDelta(t, 100+0.3*50, parts.Trend.Values[50], 1)
	require.Len(t, parts.Seasons, 1)
	require.Len(t, parts.Seasons[0].Values, 12)
	for i, v := range parts.Seasons[0].Values {
		assert.InDelta(t, 10*wave(i, 12), v, 1)
	}
	assert.Less(t, floats.Norm(parts.Remainder.Values, math.Inf(1)), 2.0)
}

func TestRegressorsAndEventsHaveTheirEffects(t *testing.T) {
	const rows, ahead = 200, 5
	rng := rand.New(rand.NewPCG(7, 7))
	prices := make([]float64, rows+ahead)
	for i := range prices {
		prices[i] = 4 + 2*rng.Float64()
	}
	var settings forecast.Settings
	fairs := []int{20, 61, 130, 171, rows + 2}
	for _, i := range fairs {
		settings.Events = append(settings.Events, forecast.Event{Name: "fair", Time: forecast.Days(day(i))})
	}
	sold := func(i int) float64 {
		if slices.Contains(fairs, i) {
			return 70 - 3*prices[i]
		}
		return 50 - 3*prices[i]
	}
	s := simulate(rows+ahead, day, sold, 1, 7)
	s.Regressors = []forecast.Regressor{{Name: "price", Values: prices}}
	for i := range ahead {
		s.Values[rows+i] = math.NaN()
	}
	m := must(forecast.Fit(t.Context(), s, &settings))
	require.Len(t, m.Effects, 2)
	for j, want := range []float64{-3, 20} {
		e := m.Effects[j]
		assert.InEpsilon(t, want, e.Mean, 0.1, e.Name)
		assert.True(t, e.Lower < want && want < e.Upper, e)
	}
	assert.Less(t, miss(must(m.Ahead(t.Context(), ahead)), sold, rows), 1.0)
	_, err := m.Ahead(t.Context(), ahead+1)
	assert.ErrorContains(t, err, "future values")
}

func TestCountsAreForecastAsWholeNumbers(t *testing.T) {
	source := rand.NewPCG(8, 8)
	rate := func(i int) float64 { return 2 * math.Exp(wave(i, 12)) }
	s := simulate(96, month, func(i int) float64 { return distuv.Poisson{Lambda: rate(i), Src: source}.Rand() }, 0, 0)
	f := must(must(forecast.Fit(t.Context(), s, &forecast.Settings{Likelihood: gp.Poisson()})).Ahead(t.Context(), 12))
	assert.Less(t, miss(f, rate, 96), 0.7)
	lower, upper := f.Interval(9, 0.95)
	assert.Zero(t, lower)
	assert.Equal(t, math.Round(upper), upper)

	assert.True(t, must(must(forecast.Fit(t.Context(), s, nil)).Ahead(t.Context(), 1)).Discrete, "unasked too")
}

func TestAConstantSeriesStaysAndSaysSo(t *testing.T) {
	m := must(forecast.Fit(t.Context(), simulate(30, month, func(int) float64 { return 7 }, 0, 0), nil))
	assert.InDelta(t, 7, must(m.Ahead(t.Context(), 3)).Mean[2], 1e-6)
	assert.Equal(t, "the values never change, so the intervals have no width", m.Warnings[0].Message)
}

func TestBadSeriesAreRefusedByCause(t *testing.T) {
	times, values := []float64{1, 2, 3, 4}, []float64{1, 3, 2.5, 4}
	good := forecast.Series{Times: times, Values: values}
	for cause, c := range map[string]struct {
		series   forecast.Series
		settings forecast.Settings
	}{
		"at least 3 values":     {series: forecast.Series{Times: times[:2], Values: values[:2]}},
		"4 times for 2 values":  {series: forecast.Series{Times: times, Values: values[:2]}},
		"2 occurs more than":    {series: forecast.Series{Times: []float64{1, 2, 2, 4}, Values: values}},
		"at 2 is infinite":      {series: forecast.Series{Times: times, Values: []float64{1, math.Inf(1), 2, 3}}},
		"change the units":      {series: forecast.Series{Times: times, Values: []float64{1e60, 2, 3, 4}}},
		"2.5, which is no":      {good, forecast.Settings{Likelihood: gp.Poisson()}},
		"is for labels":         {good, forecast.Settings{Likelihood: gp.Bernoulli()}},
		"season of 40 does not": {good, forecast.Settings{Seasons: []float64{40}}},
		"the level is 95":       {good, forecast.Settings{Level: 95}},
	} {
		_, err := forecast.Fit(t.Context(), c.series, &c.settings)
		assert.ErrorContains(t, err, cause)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := forecast.Fit(ctx, good, nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAFewRowsOnALineGoOn(t *testing.T) {
	for want, values := range map[float64][]float64{9: {1, 2, 3, 4, 5, 6}, 90: {10.2, 19.7, 30.9, 39, 50.5, 60.3}, 256: {1, 2, 4, 8, 16, 32}} {
		f := ahead(t, exactly(6, month, func(i int) float64 { return values[i] }), 3, nil)
		assert.InEpsilon(t, want, f.Mean[2], 0.05)
		assert.True(t, band(f, 2)[0] < want && want < band(f, 2)[1], "%v in %v", want, band(f, 2))
	}
	noise := []float64{12, 9, 14, 10, 13, 15.5}
	assert.InDelta(t, 13, ahead(t, exactly(6, month, func(i int) float64 { return noise[i] }), 12, nil).Mean[11], 2.5)
}

func TestACycleThatTheCalendarLacksIsFound(t *testing.T) {
	tide := func(i int) float64 { return 5 + 2*wave(i, 12.42) }
	m := must(forecast.Fit(t.Context(), simulate(400, hour, tide, 0.1, 1), nil))
	require.Len(t, m.Seasons, 1)
	assert.InDelta(t, 12.42, 24*m.Seasons[0].Period, 0.02)
	assert.Less(t, miss(must(m.Ahead(t.Context(), 48)), tide, 400), 0.1)
}

func TestALongHorizonLearnsFromALongPast(t *testing.T) {
	rng, level := rand.New(rand.NewPCG(1, 1)), 100.0
	s := simulate(1500, hour, func(i int) float64 {
		if i < 950 { // it has been still of late
			level += rng.NormFloat64()
		}
		return level
	}, 1, 1)
	width := func(horizon int) float64 {
		ends := band(ahead(t, s, 200, &forecast.Settings{Horizon: horizon, Effort: forecast.Quick}), 199)
		return ends[1] - ends[0]
	}
	assert.Greater(t, width(200), 2*width(10))
}

func TestNoiseThatGrowsAsTheRootChoosesThatScale(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := exactly(120, month, func(i int) float64 { return math.Pow(10+6*wave(i, 12)+rng.NormFloat64(), 2) })
	f := ahead(t, s, 12, nil)
	assert.InEpsilonSlice(t, []float64{14 * 14, 18 * 18}, band(f, 3), 0.1)
	assert.InDeltaSlice(t, []float64{2, 6}, []float64{math.Sqrt(band(f, 9)[0]), math.Sqrt(band(f, 9)[1])}, 0.5)
}

func TestCoarselyRoundedValuesGetQuantilesThatTheyCanTake(t *testing.T) {
	for _, step := range []float64{0.1, 100} {
		truth := func(i int) float64 { return step * math.Round(150+20*wave(i, 12)+0.03*float64(i)) }
		next := ahead(t, exactly(120, month, truth), 12, nil)
		hits := 0
		for i := range next.Times {
			lower, upper := next.Interval(i, 0.95)
			for _, v := range append(next.Quantiles(i, []float64{0.3}), lower, upper) {
				assert.InDelta(t, math.Round(v/step), v/step, 1e-9)
			}
			if math.Abs(next.Quantile(i, 0.5)-truth(120+i)) < 1e-9 {
				hits++
			}
		}
		assert.GreaterOrEqual(t, hits, 8)
	}

	noisy := simulate(120, month, sales, 5, 1)
	for i, v := range noisy.Values {
		noisy.Values[i] = math.Round(v)
	}
	next := ahead(t, noisy, 1, nil)
	assert.Equal(t, next.Marginals.Quantile(0, 0.5), next.Quantile(0, 0.5))
}

func TestASpellOfWideDailySwingsFades(t *testing.T) {
	const days, runs = 28, 4
	var atFirst, later float64
	for seed := range uint64(runs) {
		swings := simulate(24*days, hour, func(int) float64 { return 0 }, 0.7, seed).Values
		for i := 1; i < len(swings); i++ {
			swings[i] += 0.97 * swings[i-1]
		}
		for i := range 24 {
			swings[24*(days-1)+i] += (6 - swings[24*(days-1)+i]) * min(1, float64(i)/12)
		}
		load := func(i int) float64 { return 100 + (20+swings[i])*wave(i, 24) }
		next := ahead(t, simulate(24*days, hour, load, 0.3, runs+seed), 24*7, &forecast.Settings{Horizon: 48})
		swing := func(d int) float64 { return (next.Mean[24*d+6] - next.Mean[24*d+18]) / 2 }
		atFirst, later = atFirst+swing(0)/runs, later+(swing(3)+swing(4)+swing(5))/3/runs
	}
	assert.Greater(t, atFirst, 22.0)
	assert.InDelta(t, 20, later, 2)
}

func TestALongHorizonSettlesTheSlowTerms(t *testing.T) {
	const days = 2000
	steps := simulate(2*days, day, func(int) float64 { return 0 }, 1, 2).Values
	var level, memory float64
	s := exactly(days, day, func(i int) float64 {
		level, memory = level+0.03*steps[i], 0.8*memory+steps[days+i]
		return level + memory
	})
	inAYear := func(effort forecast.Effort) float64 {
		return ahead(t, s, 365, &forecast.Settings{Horizon: 365, Effort: effort}).Mean[364]
	}
	assert.InDelta(t, inAYear(forecast.Thorough), inAYear(forecast.Normal), 0.04)
}
