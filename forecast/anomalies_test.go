package forecast_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/forecast"
)

// between returns f, raised by a size from one row up to another.
func between(from, to int, size float64, f func(int) float64) func(int) float64 {
	return func(i int) float64 {
		if from <= i && i < to {
			return f(i) + size
		}
		return f(i)
	}
}

func TestAForecastStartsFromTheNewLevel(t *testing.T) {
	for _, row := range []int{30, 90} {
		shifted := between(row, math.MaxInt, -15, sales)
		m := must(forecast.Fit(t.Context(), simulate(96, month, shifted, 1, 1), nil))
		require.Len(t, m.Shifts, 1)
		assert.InDelta(t, forecast.Days(month(row)), m.Shifts[0].Time, 0)
		assert.InDelta(t, -15, m.Shifts[0].Size, 2)
		assert.Less(t, miss(must(m.Ahead(t.Context(), 12)), shifted, 96), 1.5)
	}
}

func TestADropOfTwoDeviationsIsAShift(t *testing.T) {
	found := 0
	for seed := range uint64(40) {
		drop := between(28+int(seed), math.MaxInt, -2, func(int) float64 { return 10 })
		s := simulate(100, func(i int) time.Time { return month(12 * i) }, drop, 1, seed)
		found += min(1, len(must(forecast.Fit(t.Context(), s, &forecast.Settings{Effort: forecast.Quick})).Shifts))
	}
	assert.GreaterOrEqual(t, found, 36)
}

func TestShiftsAreSeldomInvented(t *testing.T) {
	invented := 0
	for seed := range uint64(100) {
		rng, level := rand.New(rand.NewPCG(seed, 2)), 0.0
		keep := []float64{0, 0.8, 1}[seed%3] // noise, short memory, a random walk
		wanders := func(i int) float64 {
			level = keep*level + rng.NormFloat64()
			return sales(i) + level
		}
		m := must(forecast.Fit(t.Context(), simulate(72, month, wanders, 1, seed), &forecast.Settings{Effort: forecast.Quick}))
		invented += min(1, len(m.Shifts))
	}
	assert.LessOrEqual(t, invented, 5)
}

func TestOneTypoDoesNotRuinAForecast(t *testing.T) {
	for row, factor := range map[int]float64{0: 1000, 40: 10, 70: -1, 90: 0.1, 95: 10} {
		s := simulate(96, month, sales, 1, 2)
		s.Values[row] *= factor
		m := must(forecast.Fit(t.Context(), s, nil))
		assert.Equal(t, []float64{s.Times[row]}, m.Outliers)
		require.NotEmpty(t, m.Anomalies)
		assert.True(t, m.Anomalies[0].From <= s.Times[row] && s.Times[row] <= m.Anomalies[0].To)
		assert.Less(t, miss(must(m.Ahead(t.Context(), 12)), sales, 96), 1.0)
		assert.Equal(t, row == 95, len(m.Warnings) == 1, "only a last value may be the start of a new level")
	}
}

func TestARunOfMildlyOddRowsIsOneAnomaly(t *testing.T) {
	m := must(forecast.Fit(t.Context(), simulate(400, day, between(200, 214, -2.5, func(int) float64 { return 50 }), 1, 3), nil))
	require.NotEmpty(t, m.Anomalies)
	assert.InDelta(t, forecast.Days(day(200)), m.Anomalies[0].From, 3)
	assert.InDelta(t, forecast.Days(day(213)), m.Anomalies[0].To, 3)
	assert.Negative(t, m.Anomalies[0].Z)
	assert.Empty(t, m.Shifts)
}

func TestAStormIsNotExpectedAgain(t *testing.T) {
	const rows = 7 * 168
	usual := func(i int) float64 { return 50 + 20*wave(i, 24) + 5*wave(i, 168) }
	s := simulate(rows, hour, between(rows-100, rows-76, -20, usual), 1, 4)
	m := must(forecast.Fit(t.Context(), s, &forecast.Settings{Effort: forecast.Quick}))
	assert.InDelta(t, s.Times[rows-100], m.Anomalies[0].From, 0.1)
	assert.Less(t, miss(must(m.Ahead(t.Context(), 168)), usual, rows), 1.0)
}

func TestALongSeriesShiftsOnlyWhereItsLevelDoes(t *testing.T) {
	steps := between(400, math.MaxInt, 6, between(900, math.MaxInt, -5, between(1300, math.MaxInt, 7, func(int) float64 { return 50 })))
	assert.Len(t, must(forecast.Fit(t.Context(), simulate(1500, day, steps, 1, 1), nil)).Shifts, 3)

	invented := 0
	for seed := range uint64(6) {
		heavy, level := distuv.StudentsT{Sigma: 1, Nu: 3, Src: rand.NewPCG(seed, 5)}, 0.0
		s := simulate(700, hour, func(int) float64 { level += heavy.Rand(); return 500 + level }, 0.3, seed)
		invented += len(must(forecast.Fit(t.Context(), s, &forecast.Settings{Effort: forecast.Quick})).Shifts)
	}
	assert.LessOrEqual(t, invented, 1, "in walks with heavy tails")
}
