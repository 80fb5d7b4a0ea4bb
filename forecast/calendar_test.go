package forecast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/covary/forecast"
	"example.com/covary/internal/calendar/holidays"
	"example.com/covary/internal/files/co2"
)

func TestWeeksMayBeDatedByEitherEnd(t *testing.T) {
	offers := []int{9, 30, 47, 70, 82}
	sold := func(i int) float64 {
		return 100 + 50*float64(len(slices.DeleteFunc(slices.Clone(offers), func(week int) bool { return week != i })))
	}
	for _, offset := range []int{-3, 3} {
		var settings forecast.Settings
		for k, week := range offers {
			settings.Events = append(settings.Events, forecast.Event{Name: []string{"Offer", "OFFER "}[k%2], Time: forecast.Days(day(7*week + offset))})
		}
		m := must(forecast.Fit(t.Context(), simulate(80, func(i int) time.Time { return day(7 * i) }, sold, 2, 1), &settings))
		assert.Len(t, m.Effects, 1)
		assert.Less(t, miss(must(m.Ahead(t.Context(), 5)), sold, 80), 3.0)
	}
}

func isHoliday(country string, t time.Time) bool {
	return slices.ContainsFunc(must(holidays.Parse(country)).Between(t.Year(), t.Year()), func(h holidays.Holiday) bool {
		return h.Day == forecast.Days(t)
	})
}

func TestADayIsClosedOnlyOnce(t *testing.T) {
	const rows = 730 // up to 1 July 2015; the 4th is a Saturday
	at := func(i int) time.Time { return day(1277 + i) }
	visits := func(i int) float64 {
		if weekday := at(i).Weekday(); weekday == time.Saturday || weekday == time.Sunday || isHoliday("US", at(i)) {
			return 100
		}
		return 200
	}
	f := ahead(t, simulate(rows, at, visits, 3, 2), 7, &forecast.Settings{Holidays: "us", Effort: forecast.Quick})
	assert.Less(t, miss(f, visits, rows), 3.0)
}

func TestTheCalendarsEffectsAreFoundUnasked(t *testing.T) {
	workingDays := func(i int) (days float64) {
		for d := month(i); d.Before(month(i + 1)); d = d.AddDate(0, 0, 1) {
			days += float64(min(1, int(d.Weekday())%6))
		}
		return 10 * days
	}
	when := func(test func(int) bool) func(int) float64 {
		return func(i int) float64 { return map[bool]float64{true: 130, false: 100}[test(i)] }
	}
	fairs := []int{20, 61, 130, 171, 240, 305}
	var settings forecast.Settings
	for _, i := range fairs {
		settings.Events = append(settings.Events, forecast.Event{Name: "fair", Time: forecast.Days(day(i))})
	}
	newYearIsInJanuary := map[int]bool{2012: true, 2014: true, 2017: true, 2020: true}
	for name, c := range map[string]struct {
		rows     int
		at       func(int) time.Time
		f        func(int) float64
		settings *forecast.Settings
	}{
		"working days":      {60, month, workingDays, nil},
		"the month's end":   {300, day, when(func(i int) bool { return day(i+1).Day() == 1 }), nil},
		"the eve of a fair": {300, day, when(func(i int) bool { return slices.Contains(fairs, i+1) }), &settings},
		"the lunar new year": {120, month, when(func(i int) bool { return i%12 < 2 && i%12 == 0 == newYearIsInJanuary[2010+i/12] }),
			&forecast.Settings{Holidays: "CN"}},
	} {
		assert.Less(t, miss(ahead(t, simulate(c.rows, c.at, c.f, 1, 3), 12, c.settings), c.f, c.rows), 1.5, name)
	}
}

func TestARegressorMayActWithADelay(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	spent := exactly(105, day, func(int) float64 { return 10 * rng.Float64() }).Values
	sold := func(i int) float64 { return 50 + 2*spent[max(0, i-2)] }
	s := simulate(105, day, sold, 1, 4)
	s.Regressors = []forecast.Regressor{{Name: "spent", Values: spent}}
	copy(s.Values[100:], slices.Repeat([]float64{math.NaN()}, 5))
	assert.Less(t, miss(ahead(t, s, 5, nil), sold, 100), 1.0)
}

func TestCarbonDioxideYearsAhead(t *testing.T) {
	year, ppm := co2.Series()
	for horizon, rmse := range map[int]float64{24: 0.6, 120: 1.5, 240: 5} {
		score := must(forecast.Backtest(t.Context(), forecast.Series{Times: year, Values: ppm}, horizon, 1, nil))
		assert.Less(t, score.RMSE, rmse, "%d months", horizon)
		assert.Greater(t, score.Coverage, 0.9, "%d months", horizon)
	}
}
