package forecast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/forecast"
	"example.com/covary/gp"
)

func ahead(t *testing.T, s forecast.Series, steps int, settings *forecast.Settings) *forecast.Forecast {
	t.Helper()
	return must(must(forecast.Fit(t.Context(), s, settings)).Ahead(t.Context(), steps))
}

func band(f *forecast.Forecast, i int) []float64 {
	lower, upper := f.Interval(i, 0.95)
	return []float64{lower, upper}
}

// exactly returns n rows of a function, with no noise added.
func exactly(n int, at func(int) time.Time, f func(int) float64) forecast.Series {
	return simulate(n, at, f, 0, 0)
}

func poisson(rng *rand.Rand, rate float64) float64 {
	return distuv.Poisson{Lambda: rate, Src: rng}.Rand()
}

func TestClosedDaysAreZeroAndTheOthersOrdinary(t *testing.T) {
	for _, since := range []int{0, 140} {
		rng := rand.New(rand.NewPCG(1, 1))
		s := exactly(210, day, func(i int) float64 {
			if i%7 == 2 && i >= since {
				return 0
			}
			return 100 + 5*rng.NormFloat64()
		})
		m := must(forecast.Fit(t.Context(), s, nil))
		f := must(m.Ahead(t.Context(), 7))
		assert.Equal(t, []float64{0, 0, 0}, append(band(f, 2), f.Mean[2]))
		assert.InDeltaSlice(t, []float64{90, 110}, band(f, 3), 3)
		assert.Empty(t, m.Outliers)
		assert.InDelta(t, 0, must(m.Parts(t.Context())).Remainder.Values[205], 0)
	}
}

func TestASeasonIsClosedForMonthsOnEnd(t *testing.T) {
	s := simulate(60, month, sales, 1, 1)
	for i := range 5 {
		clear(s.Values[12*i+5 : 12*i+9])
	}
	f := ahead(t, s, 12, nil)
	assert.Equal(t, []float64{0, 0, 0, 0}, f.Mean[5:9])
	assert.InDelta(t, sales(69), f.Mean[9], 3)
}

func TestSparseSalesAreCountsAtTheirRate(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	s := exactly(300, day, func(int) float64 { return poisson(rng, 0.2) * float64(1+rng.IntN(4)) })
	f := ahead(t, s, 7, nil)
	assert.InEpsilon(t, stat.Mean(s.Values, nil), stat.Mean(f.Mean, nil), 0.3)
	assert.InDeltaSlice(t, []float64{0, 5}, band(f, 6), 1)
}

func TestFewSalesGetAModestForecast(t *testing.T) {
	for name, sales := range map[string]map[int]float64{"none": nil, "one lump, last": {38: 30}, "two lumps": {22: 20, 25: 10}} {
		f := ahead(t, exactly(39, month, func(i int) float64 { return sales[i] }), 12, nil)
		assert.Less(t, f.Mean[11], 0.1+3*float64(len(sales)), name)
		assert.Zero(t, f.Quantile(11, 0.5), name)
	}
	oneAmount := exactly(39, month, func(i int) float64 { return 30.5 * float64(i/38) })
	assert.Less(t, ahead(t, oneAmount, 12, nil).Mean[11], 5.0)
}

func TestLumpyAmountsKeepTheirZerosAndTheirMean(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	s := exactly(200, day, func(int) float64 { return poisson(rng, 0.4) * 50 * rng.ExpFloat64() })
	f := ahead(t, s, 1, nil)
	assert.InEpsilon(t, stat.Mean(s.Values, nil), f.Mean[0], 0.3)
	assert.InDelta(t, 1-math.Exp(-0.4), f.Above(0, 0), 0.1)
}

func TestADyingProductEndsNearZero(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 4))
		f := ahead(t, exactly(48, month, func(i int) float64 { return poisson(rng, 200*math.Pow(0.9, float64(i))) }), 12, nil)
		for i := range f.Times {
			assert.InDeltaSlice(t, []float64{0, 2.5}, band(f, i), 2.5, "seed %d, step %d", seed, i)
		}
	}
}

func TestZerosBeforeALaunchAreNoSales(t *testing.T) {
	s := simulate(60, month, sales, 1, 5)
	clear(s.Values[:30])
	assert.Less(t, miss(ahead(t, s, 12, nil), sales, 60), 2.0)
}

func TestBoundsAreInferredOnlyWhereTheValuesShowThem(t *testing.T) {
	share := simulate(60, month, func(i int) float64 { return 0.09 * float64(i-24) }, 0.08, 6)
	for i, v := range share.Values {
		share.Values[i] = 100 / (1 + math.Exp(-v))
	}
	assert.InDelta(t, 99.7, band(ahead(t, share, 36, nil), 35)[1], 0.3)

	uptime := exactly(40, day, func(i int) float64 { return min(100, 99+3*math.Sin(float64(i*i))) })
	assert.InDelta(t, 100, band(ahead(t, uptime, 1, nil), 0)[1], 0.1)

	cooling := simulate(120, day, func(i int) float64 { return 22 - 0.16*float64(i) }, 1, 7)
	require.Positive(t, cooling.Values[119])
	assert.Negative(t, band(ahead(t, cooling, 30, nil), 29)[0])
	assert.Zero(t, band(ahead(t, cooling, 30, &forecast.Settings{Bounds: &gp.Bounds{Low: 0, High: 50}}), 29)[0])
	_, err := forecast.Fit(t.Context(), cooling, &forecast.Settings{Bounds: &gp.Bounds{Low: 0, High: 20}})
	assert.ErrorContains(t, err, "outside the bounds")
}

func TestADirectionAroundNorthStaysThere(t *testing.T) {
	s := simulate(100, hour, func(int) float64 { return 360 }, 15, 8)
	for i, v := range s.Values {
		s.Values[i] = math.Mod(v, 360)
	}
	assert.InDeltaSlice(t, []float64{-30, 30}, band(ahead(t, s, 1, nil), 0), 10)
}

func TestEveryLikelihoodAndEffortFollowsTheSeries(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 1))
	s := exactly(72, month, func(i int) float64 { return poisson(rng, 10*sales(i)) })
	for _, likelihood := range []gp.Likelihood{nil, gp.StudentT(4), gp.Poisson(), gp.NegativeBinomial(5)} {
		for _, effort := range []forecast.Effort{forecast.Quick, forecast.Normal, forecast.Thorough} {
			f := ahead(t, s, 12, &forecast.Settings{Likelihood: likelihood, Effort: effort})
			assert.Less(t, miss(f, func(i int) float64 { return 10 * sales(i) }, 72), 35.0, "%v, effort %d", likelihood, effort)
			assert.InDelta(t, 170, band(f, 0)[1]-band(f, 0)[0], 50, "%v, effort %d", likelihood, effort)
		}
	}
}

func TestAYoungLumpySeriesGetsNoEffectOfTheCalendar(t *testing.T) {
	sold := []float64{24, 0, 0, 22, 0, 0, 2, 2, 4, 0, 10}
	m := must(forecast.Fit(t.Context(), exactly(len(sold), func(i int) time.Time { return month(10 + i) }, func(i int) float64 { return sold[i] }), nil))
	assert.Empty(t, m.Effects)
	assert.Less(t, slices.Max(must(m.Ahead(t.Context(), 12)).Mean), 15.0)
}

func TestAYoungPartIsCountedHoweverItStarts(t *testing.T) {
	for _, sold := range [][]float64{{22, 0, 8, 2}, {20, 5, 5}, {1, 1, 1}} {
		f := ahead(t, exactly(20+len(sold), month, func(i int) float64 { return slices.Concat(make([]float64, 20), sold)[i] }), 12, nil)
		assert.True(t, f.Discrete)
		assert.InEpsilon(t, stat.Mean(sold, nil), f.Mean[11], 0.5)
	}
}

func TestYearlyCountsFollowTheirLevel(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 1))
	s := exactly(80, func(i int) time.Time { return month(12 * i) }, func(i int) float64 { return poisson(rng, 2.5+1.7*wave(i, 100)) })
	assert.InDelta(t, 1, ahead(t, s, 5, nil).Mean[4], 0.5)
}

func TestSalesThatComeByChanceGetTheirRateOnAverage(t *testing.T) {
	var mean, upper float64
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 6))
		f := ahead(t, exactly(400, day, func(int) float64 { return float64(1+rng.IntN(9)) * math.Floor(rng.Float64()+0.15) }), 1, nil)
		mean, upper = mean+f.Mean[0]/8, upper+band(f, 0)[1]/8
	}
	assert.InDelta(t, 0.75, mean, 0.12)
	assert.InDelta(t, 8, upper, 1.5)
}

func TestTheFirstSaleDoesNotRaiseTheRate(t *testing.T) {
	sale := func(i int) float64 { return map[bool]float64{true: 3}[i >= 31 && i%4 == 3] }
	late := ahead(t, exactly(40, month, sale), 1, nil)
	sinceItCouldSell := ahead(t, exactly(12, month, func(i int) float64 { return sale(28 + i) }), 1, nil)
	assert.InEpsilon(t, sinceItCouldSell.Mean[0], late.Mean[0], 0.12)
}
