package forecast_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/forecast"
)

func TestABacktestNeverSeesItsFuture(t *testing.T) {
	s := simulate(84, month, sales, 1, 1)
	past := forecast.Series{Times: s.Times[:72], Values: s.Values[:72], Dates: true}
	want := must(must(forecast.Fit(t.Context(), past, nil)).Ahead(t.Context(), 12))
	floats.Scale(-40, s.Values[72:]) // seen, this would rule out the log scale and be a shift
	got := must(forecast.Backtest(t.Context(), s, 12, 1, nil))
	assert.Equal(t, want.Mean, got.Forecast.Mean)
	assert.Equal(t, want.ObservedVar, got.Forecast.ObservedVar)
	assert.Zero(t, got.Coverage)
}

func TestScoresFollowTheirDefinitions(t *testing.T) {
	s := simulate(84, month, sales, 1, 2)
	score := must(forecast.Backtest(t.Context(), s, 12, 1, nil))
	actual, y := s.Values[72:], s.Values[:72]
	medians := make([]float64, 12)
	for i := range medians {
		medians[i] = score.Forecast.Quantile(i, 0.5)
	}
	seasonalChange := floats.Distance(y[12:], y[:60], 1) / 60
	assert.InEpsilon(t, floats.Distance(actual, score.Forecast.Mean, 2)/math.Sqrt(12), score.RMSE, 1e-12)
	assert.InEpsilon(t, floats.Distance(actual, medians, 1)/12/seasonalChange, score.MASE, 1e-12)
	assert.InEpsilon(t, floats.Distance(actual, y[60:], 2)/math.Sqrt(12), score.NaiveRMSE, 1e-12)
}

func TestIntervalsCoverOverManyOrigins(t *testing.T) {
	score := must(forecast.Backtest(t.Context(), simulate(240, month, sales, 2, 3), 6, 20, &forecast.Settings{Level: 0.8}))
	assert.Equal(t, 120, score.Rows)
	assert.InDelta(t, 0.8, score.Coverage, 0.1)
	assert.Less(t, score.RMSE, score.NaiveRMSE)

	_, err := forecast.Backtest(t.Context(), simulate(10, month, sales, 2, 3), 8, 1, nil)
	assert.ErrorContains(t, err, "score fewer")
}

func TestAnglesAreScoredOnTheCircle(t *testing.T) {
	s := simulate(100, hour, func(int) float64 { return 360 }, 15, 8)
	for i, v := range s.Values {
		s.Values[i] = math.Mod(v, 360)
	}
	score := must(forecast.Backtest(t.Context(), s, 20, 1, nil))
	assert.InDelta(t, 15, score.RMSE, 5)
	assert.InDelta(t, 0.95, score.Coverage, 0.1)
	assert.Less(t, score.NaiveRMSE, 40.0)
}
