package forecast

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/score"
	"example.com/covary/optimize"
)

// Score is how forecasts from earlier origins did, over all their rows.
type Score struct {
	// Score has the coverage of the intervals at [Settings.Level].
	optimize.Score
	Origins int
	// MASE is the mean absolute error of the median, over the mean absolute
	// change in the past across the calendar's shortest season, or else one step.
	// It is not finite if there was no change.
	MASE float64
	// NaivePeriod is what the naive forecast repeats: whichever season of the
	// calendar does best or, if there is none and it is 0, the last value.
	NaivePeriod float64

	// Model and Forecast are those of the latest origin, and Actual is what followed it.
	Model    *Model
	Forecast *Forecast
	Actual   []float64

	trials  []trial   // the latest first
	periods []float64 // of the naive forecasts
}

// MarshalJSON writes the figures, with null for any that is not finite.
func (s *Score) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]frame.Float{
		"origins": frame.Float(s.Origins), "rows": frame.Float(s.Rows), "rmse": frame.Float(s.RMSE), "mase": frame.Float(s.MASE),
		"coverage": frame.Float(s.Coverage), "naive_rmse": frame.Float(s.NaiveRMSE),
	})
}

// Backtest forecasts the last rows of a series, as many as horizon, from those
// before. Further origins lie each one horizon earlier, or closer if that would
// reach into the first half of the series. Every origin has a [Fit] of its own,
// which sees no later value.
func Backtest(ctx context.Context, series Series, horizon, origins int, settings *Settings) (*Score, error) {
	own, err := settings.completed()
	if err != nil {
		return nil, err
	}
	all, _, err := series.split()
	if err != nil {
		return nil, err
	}
	n := len(all.Times)
	if horizon < 1 || origins < 1 {
		return nil, fmt.Errorf("%w: a backtest needs at least 1 row ahead and 1 origin, not %d and %d", gp.ErrModel, horizon, origins)
	}
	if horizon > n || origins > n || n-horizon-(origins-1) < fewestRows {
		return nil, fmt.Errorf("%w: scoring %d rows ahead from %d origins would leave under %d of the %d values to fit; score fewer",
			gp.ErrData, horizon, origins, fewestRows, n)
	}
	spacing := max(1, min(horizon, (n/2-horizon)/max(1, origins-1)))
	periods, err := naivePeriods(all.rows(indices(0, n-horizon-(origins-1)*spacing)), own.Seasons)
	if err != nil {
		return nil, err
	}
	s := &Score{Origins: origins, trials: make([]trial, origins), periods: periods}
	err = parallel.For(ctx, origins, func(ctx context.Context, k int) error {
		origin := n - horizon - k*spacing
		past, next := all.rows(indices(0, origin)), all.rows(indices(origin, origin+horizon))
		atOrigin := own
		atOrigin.cut, atOrigin.Horizon = own.cut+(k+1)*horizon, cmp.Or(own.Horizon, horizon)
		m, err := Fit(ctx, past, &atOrigin)
		if err != nil {
			return err
		}
		f, err := m.at(ctx, next)
		if err != nil {
			return err
		}
		if k == 0 {
			s.Model, s.Forecast, s.Actual = m, f, next.Values
		}
		s.trials[k], err = newTrial(m, next, f, periods, own.Level)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.total()
	return s, nil
}

// trial is the forecast from one origin, and what followed it.
type trial struct {
	rows   []Row
	actual []float64
	// scale is that of the MASE, and naive has the sum of squared errors for each period.
	scale, logDensity float64
	naive             []float64
}

func newTrial(m *Model, next Series, f *Forecast, periods []float64, level float64) (trial, error) {
	overall, err := optimize.ScorePredictions(f.Marginals, next.Values)
	past := m.Series
	t := trial{scale: meanChange(past, periods[0], m.Step), logDensity: overall.LogDensity, naive: make([]float64, len(periods))}
	miss := func(actual, forecast float64) float64 {
		if m.structure.isAngle {
			return math.Remainder(actual-forecast, 360)
		}
		return actual - forecast
	}
	end := past.Times[len(past.Times)-1]
	centers, _ := score.Center(f.Marginals)
	for i, y := range next.Values {
		row := f.row(i, Moment{Value: next.Times[i]}, &Spec{Settings: Settings{Level: level}})
		row.Mean = frame.Float(centers[i])
		if m.structure.isAngle {
			y = centers[i] + miss(y, centers[i])
		}
		t.rows, t.actual = append(t.rows, row), append(t.actual, y)
		for j, period := range periods {
			at := end
			if period > 0 {
				at = next.Times[i] - period*math.Ceil((next.Times[i]-end-m.Step/2)/period)
			}
			t.naive[j] += math.Pow(miss(y, past.Values[seasons.Nearest(past.Times, at)]), 2)
		}
	}
	return t, err
}

// total sets the figures from the trials.
func (s *Score) total() {
	var squared, scaled, inside, logDensity float64
	naive := make([]float64, len(s.periods))
	for _, t := range s.trials {
		for i, row := range t.rows {
			y := t.actual[i]
			squared += math.Pow(y-float64(row.Mean), 2)
			scaled += math.Abs(y-float64(row.Median)) / t.scale
			if float64(row.Lower) <= y && y <= float64(row.Upper) {
				inside++
			}
		}
		logDensity += t.logDensity
		floats.Add(naive, t.naive)
	}
	s.Rows = s.Origins * len(s.trials[0].rows)
	rows, best := float64(s.Rows), floats.MinIdx(naive)
	s.RMSE, s.MASE, s.Coverage, s.LogDensity = math.Sqrt(squared/rows), scaled/rows, inside/rows, logDensity/float64(s.Origins)
	s.NaiveRMSE, s.NaivePeriod = math.Sqrt(naive[best]/rows), s.periods[best]
}

// naivePeriods returns the periods that a naive forecast may repeat, or 0 alone.
func naivePeriods(past Series, given []float64) (periods []float64, err error) {
	found, err := newCalendar(past).seasons(past, given)
	for _, s := range found {
		if s.Period != monthLength { // months differ too much in length to repeat one
			periods = append(periods, s.Period)
		}
	}
	if len(periods) == 0 {
		periods = []float64{0}
	}
	return periods, err
}

// meanChange returns the mean absolute change across a period or, for 0, from row to row.
func meanChange(s Series, period, step float64) float64 {
	var sum, count float64
	for i := 1; i < len(s.Times); i++ {
		earlier := i - 1
		if period > 0 {
			earlier = seasons.Nearest(s.Times, s.Times[i]-period)
		}
		if period == 0 || math.Abs(s.Times[i]-period-s.Times[earlier]) < step/2 {
			sum += math.Abs(s.Values[i] - s.Values[earlier])
			count++
		}
	}
	return sum / count
}
