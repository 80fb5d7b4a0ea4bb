package forecast_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/forecast"
	"example.com/covary/frame"
	"example.com/covary/optimize"
)

// chain returns shops in two towns that share an uneven season. The last has only a few months.
func chain(shops, months int, noise float64) (*forecast.Collection, func(shop, i int) float64) {
	shape := []float64{0.8, 0.7, 1.1, 0.9, 1, 1.3, 0.8, 0.7, 1, 1.1, 1.2, 1.6}
	truth := func(shop, i int) float64 { return float64(100+10*shop) * shape[i%12] }
	c := new(forecast.Collection)
	for shop := range shops {
		s := simulate(months, month, func(i int) float64 { return truth(shop, i) }, noise, uint64(shop))
		if shop == shops-1 {
			s.Times, s.Values = s.Times[months-5:], s.Values[months-5:]
		}
		s.Key = forecast.Key{{Column: "town", Value: fmt.Sprint(shop % 2)}, {Column: "shop", Value: fmt.Sprint(shop)}}
		c.Series = append(c.Series, s)
	}
	return c, truth
}

func rowsMiss(rows []forecast.Row, f func(int) float64, from int) (sum float64) {
	for i, row := range rows {
		sum += math.Pow(float64(row.Mean)-f(from+i), 2)
	}
	return math.Sqrt(sum / float64(len(rows)))
}

func TestSeriesHelpEachOther(t *testing.T) {
	c, truth := chain(16, 30, 15)
	misses := func(alone bool) (old, young, coverage float64) {
		r := must(c.Forecast(t.Context(), &forecast.Spec{Ahead: 12, Alone: alone}))
		rng := rand.New(rand.NewPCG(1, 1))
		for shop, s := range r.Series[:15] {
			old += rowsMiss(s.Forecast, func(i int) float64 { return truth(shop, i) }, 30) / 15
			for i, row := range s.Forecast {
				if y := frame.Float(truth(shop, 30+i) + 15*rng.NormFloat64()); row.Lower < y && y < row.Upper {
					coverage += 1.0 / 15 / 12
				}
			}
		}
		return old, rowsMiss(r.Series[15].Forecast, func(i int) float64 { return truth(15, i) }, 30), coverage
	}
	old, young, coverage := misses(false)
	oldAlone, youngAlone, _ := misses(true)
	assert.Less(t, old, 0.7*oldAlone)
	assert.Less(t, young, 0.4*youngAlone)
	assert.InDelta(t, 0.96, coverage, 0.04)
}

func TestAPromotionThatASeriesNeverHadIsLearnedFromOthers(t *testing.T) {
	c := new(forecast.Collection)
	for shop := range 8 {
		offer := exactly(41, day, func(i int) float64 { return map[bool]float64{true: 1}[i == 40 || shop > 0 && (i+shop)%9 == 0] }).Values
		s := simulate(41, day, func(i int) float64 { return float64(100*shop+100) * (1 + offer[i]/2) }, 3, uint64(shop))
		s.Values[40], s.Regressors = math.NaN(), []forecast.Regressor{{Name: "offer", Values: offer}}
		s.Key = forecast.Key{{Column: "shop", Value: fmt.Sprint(shop)}}
		c.Series = append(c.Series, s)
	}
	assert.InDelta(t, 150, float64(must(c.Forecast(t.Context(), &forecast.Spec{Ahead: 1})).Series[0].Forecast[0].Mean), 10)
}

func TestNoRowThatIsHeldOutReachesAForecast(t *testing.T) {
	c, _ := chain(7, 36, 5)
	c.Series = c.Series[:6]
	one := 1
	spec := &forecast.Spec{Holdout: 4, Backtest: &one}
	want := must(c.Forecast(t.Context(), spec))
	for _, s := range c.Series {
		copy(s.Values[32:], []float64{-500, 0, 9000, 0})
	}
	for _, s := range c.Series[1:] { // the first keeps the rows that its backtest scores
		copy(s.Values[28:], []float64{1, 1, 1, 1})
	}
	assert.Equal(t, want.Series[0].Backtest, must(c.Forecast(t.Context(), spec)).Series[0].Backtest)

	fresh, _ := chain(7, 36, 5)
	for k, s := range c.Series {
		copy(s.Values, fresh.Series[k].Values[:32])
	}
	assert.Equal(t, want.Series[0].Forecast, must(c.Forecast(t.Context(), spec)).Series[0].Forecast)
}

func TestOneSeriesAndWhatIsSharedGiveItsRows(t *testing.T) {
	c, _ := chain(7, 30, 5)
	spec := &forecast.Spec{Ahead: 3}
	want := must(c.Forecast(t.Context(), spec)).Series[2]
	reversed := slices.Clone(c.Series)
	slices.Reverse(reversed)
	var shared forecast.Shared
	require.NoError(t, json.Unmarshal(must(json.Marshal(must(forecast.Learn(t.Context(), reversed, spec)))), &shared))
	assert.Equal(t, want.Forecast, shared.Forecast(t.Context(), c.Series[2], spec).Forecast)
}

func TestTotalsAddUpAndAllowForMovingTogether(t *testing.T) {
	c, _ := chain(7, 36, 1)
	c.Series = c.Series[:6]
	weather := simulate(36, month, func(int) float64 { return 0 }, 10, 99).Values
	for _, s := range c.Series {
		for i, v := range weather {
			s.Values[i] += v
		}
	}
	r := must(c.Forecast(t.Context(), &forecast.Spec{Ahead: 2, Totals: true}))
	require.Len(t, r.Series, 9)
	assert.Equal(t, "town 1, shop (all)", r.Series[7].Key.String())
	mean := func(k int) frame.Float { return r.Series[k].Forecast[1].Mean }
	assert.Equal(t, mean(1)+mean(3)+mean(5), mean(7))
	assert.Equal(t, mean(6)+mean(7), mean(8))
	total := r.Series[8].Forecast[1]
	assert.Greater(t, float64(total.Upper-total.Lower), 2*1.96*50, "six independent shops would give 25")
}

func TestTotalsAreScoredAsTheyArePrinted(t *testing.T) {
	c, _ := chain(7, 36, 10)
	c.Series = c.Series[:6]
	one := 1
	held := must(c.Forecast(t.Context(), &forecast.Spec{Holdout: 4, Totals: true}))
	tested := must(c.Forecast(t.Context(), &forecast.Spec{Ahead: 4, Backtest: &one, Totals: true}))
	for k, s := range held.Series {
		assert.InEpsilon(t, rowsMiss(s.Forecast, func(i int) float64 { return s.Actual[i] }, 0), s.Holdout.RMSE, 1e-12)
		assert.InEpsilon(t, s.Holdout.RMSE, tested.Series[k].Backtest.RMSE, 1e-12)
	}
}

func TestASeriesThatNeverChangesHasItsPlaceAmongOthers(t *testing.T) {
	c, _ := chain(8, 36, 5)
	copy(c.Series[7].Values, slices.Repeat([]float64{300}, 5))
	r := must(c.Forecast(t.Context(), &forecast.Spec{Ahead: 3}))
	require.NoError(t, r.Series[7].Err)
	assert.InDelta(t, 300, float64(r.Series[7].Forecast[2].Mean), 30)
}

func TestAnInterruptedRunKeepsWhatIsFinished(t *testing.T) {
	c, _ := chain(40, 24, 5)
	ctx, cancel := context.WithCancel(t.Context())
	r, err := c.Forecast(ctx, &forecast.Spec{Ahead: 1, Alone: true, Progress: func(optimize.Progress) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	assert.NotEmpty(t, r.Forecasted())
	assert.Len(t, r.Series, len(r.Forecasted()))
}

func TestTheSeriesThatNeedALookComeFirst(t *testing.T) {
	c, _ := chain(4, 48, 1)
	c.Series[1].Values[47] *= 3
	first := must(c.Forecast(t.Context(), &forecast.Spec{Ahead: 6})).ByUrgency()
	assert.Equal(t, c.Series[1].Key, first[0].Key)
	assert.Contains(t, first[0].NeedsALook, "last value")
	assert.Contains(t, first[1].NeedsALook, "with 5 values")
	assert.Empty(t, first[2].NeedsALook)
}

func TestFilesAreTakenAsTheyCome(t *testing.T) {
	lines := func(header string, n int, line func(i int) string) string {
		for i := range n {
			header += "\n" + line(i)
		}
		return header + "\n"
	}
	date := func(i int) string { return day(i).Format(time.DateOnly) }
	log := lines("time,amount", 2*191, func(i int) string { return fmt.Sprintf("%s %02d:30,%d", date(i/2), 9+i%2, 10+i%3) })
	for name, c := range map[string]struct {
		file   string
		spec   forecast.Spec
		series int
		time   string
		mean   float64
	}{
		"a log, which ends on 10 July": {log, forecast.Spec{Every: "1mo"}, 1, "2010-07-01", 31 * 22},
		"its rows counted by weeks":    {log, forecast.Spec{Every: "1w", Aggregate: "count"}, 1, "2010-07-05", 14},
		"no row where nothing sold":    {lines("day,units", 40, func(i int) string { return date(i*i*i%41%3+i*3) + ",1" }), forecast.Spec{}, 1, "2010-04-29", 1.0 / 3},
		"a column for each year":       {"land,code,2001,2002,2003,2004,2005\nA,x,5,6,7,8,\nB,x,1,2,3,4,\n", forecast.Spec{}, 2, "2005", 9},
		"a column for each series":     {lines("day,a,b,c", 12, func(i int) string { return fmt.Sprintf("%s,%d,%d,7.5", date(i), 100+i%2, 50+i) }), forecast.Spec{}, 3, "2010-01-13", 100},
		"a key in two cases":           {lines("shop,day,y", 12, func(i int) string { return []string{"North", "NORTH"}[i%2] + "," + date(i) + ",50" }), forecast.Spec{By: []string{"shop"}}, 1, "2010-01-13", 50},
	} {
		c.spec.Ahead = 1
		r, err := forecast.Run(t.Context(), must(frame.Read(t.Context(), strings.NewReader(c.file), nil)), &c.spec)
		require.NoError(t, err, name)
		require.Len(t, r.Forecasted(), c.series, name)
		assert.Equal(t, c.time, r.Series[0].Forecast[0].Time.String(), name)
		assert.InEpsilon(t, c.mean, float64(r.Series[0].Forecast[0].Mean), 0.1, name)
	}
}

func TestACollectionsIntervalsCoverWhateverBuildsUp(t *testing.T) {
	const count, months, horizon = 100, 60, 12
	for name, memory := range map[string]float64{"noise": 0, "walks": 1} {
		c, later := new(forecast.Collection), make([][]float64, count)
		for k := range count {
			s := simulate(months+horizon, month, func(int) float64 { return 0 }, 1, uint64(k))
			for i := 1; i < len(s.Values); i++ {
				s.Values[i] += memory * s.Values[i-1]
			}
			s.Key, later[k] = forecast.Key{{Column: "k", Value: fmt.Sprint(k)}}, s.Values[months:]
			s.Times, s.Values = s.Times[:months], s.Values[:months]
			c.Series = append(c.Series, s)
		}
		var coverage float64
		for k, s := range must(c.Forecast(t.Context(), &forecast.Spec{Ahead: horizon})).Series {
			for i, row := range s.Forecast {
				if y := frame.Float(later[k][i]); row.Lower < y && y < row.Upper {
					coverage += 1.0 / count / horizon
				}
			}
		}
		assert.InDelta(t, 0.95, coverage, 0.025, name)
	}
}
