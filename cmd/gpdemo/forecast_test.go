package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shops returns two good monthly series and one that is too short, stacked.
func shops() string {
	text := "shop,month,sales\n"
	for _, shop := range []string{"=north", "south"} {
		for _, line := range strings.Fields(monthly(0, 48))[1:] {
			text += shop + "," + line + "\n"
		}
	}
	return text + "new,2023-12,5\n"
}

// kiosk returns daily sales that rise by 30 on the Fourth of July and fall by 3
// with each unit of price. The last five rows, from 2 July 2023, have no sales yet.
func kiosk() string {
	text, last := "day,price,sold\n", time.Date(2023, time.July, 6, 0, 0, 0, 0, time.UTC)
	for back := 399; back >= 0; back-- {
		day, price := last.AddDate(0, 0, -back), 5+math.Sin(float64(7*back*back))
		sold := 50 - 3*price + math.Sin(float64(back*back))
		if day.Month() == time.July && day.Day() == 4 {
			sold += 30
		}
		cell := fmt.Sprintf("%.2f", sold)
		if back < 5 {
			cell = ""
		}
		text += fmt.Sprintf("%s,%.2f,%s\n", day.Format(time.DateOnly), price, cell)
	}
	return text
}

func TestForecastWritesWhatItsSavedModelPredicts(t *testing.T) {
	model, plot := tempPath(t, "model.json"), tempPath(t, "plot.svg")
	o := succeed(t, monthly(0, 60), "forecast", "-", "--ahead", "3", "--quantiles", "0.5", "-o", model, "--plot", plot)
	rows := parseCSV(t, o.stdout)
	assert.Equal(t, []string{"month", "mean", "median", "lower", "upper", "q0.5"}, rows[0])
	assert.Equal(t, []string{"2025-01-01", "2025-02-01", "2025-03-01"}, rows.column(t, "month"))
	assert.InDeltaSlice(t, []float64{50, 55, 58.66}, rows.numbers(t, "mean"), 1)
	assert.Regexp(t, `Seasons +yearly`, o.stderr)
	assert.Contains(t, o.stderr, "3 rows from each of 3 origins")
	assert.Contains(t, contentOf(t, plot), "The yearly season")

	predicted := parseCSV(t, succeed(t, "", "predict", model, "--ahead", "3").stdout)
	assert.InEpsilonSlice(t, rows.numbers(t, "upper"), predicted.numbers(t, "upper"), 1e-9)
}

func TestOneBadSeriesDoesNotStopTheOthers(t *testing.T) {
	o := succeed(t, shops(), "forecast", "-", "--by", "shop", "--ahead", "1")
	assert.Equal(t, []string{"'=north", "south"}, parseCSV(t, o.stdout).column(t, "shop"))
	assert.Contains(t, o.stderr, "shop new: no forecast")

	var result struct{ Series []struct{ Error string } }
	require.NoError(t, json.Unmarshal([]byte(succeed(t, shops(), "forecast", "-", "--by", "shop", "--holdout", "6", "--json").stdout), &result))
	require.Len(t, result.Series, 3)
	assert.Empty(t, result.Series[1].Error)
	assert.Contains(t, result.Series[2].Error, "at least 3 values")
}

func TestForecastWithRegressorsHolidaysAndEvents(t *testing.T) {
	events := writeTemp(t, "events.csv", "date,name\n2022-07-04,parade\n2023-07-04,parade\n")
	for _, days := range [][]string{{"--holidays", "us"}, {"--events", events}} {
		o := succeed(t, kiosk(), append([]string{"forecast", "-", "--regressors", "price", "--ahead", "5", "--backtest", "0"}, days...)...)
		mean := parseCSV(t, o.stdout).numbers(t, "mean")
		assert.InDelta(t, 30, mean[2]-mean[4], 7)
		assert.Regexp(t, `price +-(2\.[89]|3\.[01])`, o.stderr)
	}
}

func TestForecastRefusesByCause(t *testing.T) {
	for cause, args := range map[string][]string{
		"add --by shop":         {shops(), "--ahead", "1"},
		"say how far":           {monthly(0, 24)},
		"score fewer":           {monthly(0, 24), "--holdout", "23"},
		"-o saves one model":    {shops(), "--by", "shop", "--ahead", "1", "-o", tempPath(t, "m.json")},
		"--holidays":            {monthly(0, 24), "--ahead", "1", "--holidays", "Atlantis"},
		"which is no count":     {monthly(0, 24), "--ahead", "1", "--likelihood", "poisson"},
		"and 5 rows have them":  {kiosk(), "--ahead", "6", "--regressors", "price"},
		"--ahead takes from 1 ": {monthly(0, 24), "--ahead", "99999999999"},
	} {
		o := gpdemo(t, args[0], append([]string{"forecast", "-"}, args[1:]...)...)
		assert.NotEqual(t, exitOK, o.code, cause)
		assert.Contains(t, o.stderr, cause)
	}
}

func TestFitPointsToForecast(t *testing.T) {
	assert.Contains(t, succeed(t, shops(), "fit", "-").stdout, "shop has")
	assert.Contains(t, succeed(t, monthly(0, 72), "fit", "-", "--kernel", "linear").stderr, "the residuals hold a yearly season")
	assert.NotContains(t, succeed(t, monthly(0, 72), "fit", "-", "--kernel", "periodic(period=fixed(365.25))").stderr, "forecast")
}

func TestASavedModelHasAllRowsAndKnowsItsCalendar(t *testing.T) {
	text, model := "day,sold\n", tempPath(t, "model.json")
	for i := range 200 { // from a Monday to a Thursday; Sundays are closed, and the first of a month is busy
		day, sold := time.Date(2024, time.January, 8+i, 0, 0, 0, 0, time.UTC), 100+math.Sin(float64(i*i))
		if day.Day() == 1 {
			sold += 50
		}
		text += fmt.Sprintf("%s,%.2f\n", day.Format(time.DateOnly), sold*float64(min(1, day.Weekday())))
	}
	succeed(t, text, "forecast", "-", "--holdout", "10", "-o", model)
	assert.Equal(t, []string{"2024-07-26"}, parseCSV(t, succeed(t, "", "predict", model, "--ahead", "1").stdout).column(t, "day"))
	predicted := parseCSV(t, succeed(t, "day\n2024-07-28\n2024-07-31\n2024-08-01\n", "predict", model, "-").stdout)
	assert.InDeltaSlice(t, []float64{0, 100, 150}, predicted.numbers(t, "mean"), 2)
}
