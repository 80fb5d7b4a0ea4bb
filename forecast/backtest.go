package forecast

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/parallel"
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
	trials := make([]errorSums, origins)
	score := &Score{Origins: origins}
	periods, err := naivePeriods(all.rows(indices(0, n-horizon-(origins-1)*spacing)), own.Seasons)
	if err != nil {
		return nil, err
	}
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
			score.Model, score.Forecast, score.Actual = m, f, next.Values
		}
		trials[k], err = sumErrors(past, next, f, periods, own.Level)
		return err
	})
	if err != nil {
		return nil, err
	}
	score.total(trials, periods)
	return score, nil
}

// errorSums are the errors from one origin, each added over its rows.
type errorSums struct {
	optimize.Score
	scaled, inside float64
	naive          []float64 // squared, for each period
}

func sumErrors(past, next Series, f *Forecast, periods []float64, level float64) (errorSums, error) {
	score, err := optimize.ScorePredictions(f.Marginals, next.Values)
	step := newCalendar(past).step
	sums, scale := errorSums{Score: score, naive: make([]float64, len(periods))}, meanChange(past, periods[0], step)
	end := past.Times[len(past.Times)-1]
	for i, y := range next.Values {
		sums.scaled += math.Abs(y-f.Quantile(i, 0.5)) / scale
		if lower, upper := f.Interval(i, level); lower <= y && y <= upper {
			sums.inside++
		}
		for j, period := range periods {
			at := end
			if period > 0 {
				at = next.Times[i] - period*math.Ceil((next.Times[i]-end-step/2)/period)
			}
			miss := y - past.Values[seasons.Nearest(past.Times, at)]
			sums.naive[j] += miss * miss
		}
	}
	return sums, err
}

func (s *Score) total(trials []errorSums, periods []float64) {
	s.Rows = len(trials) * trials[0].Rows
	rows, naive := float64(s.Rows), make([]float64, len(periods))
	for _, t := range trials {
		s.RMSE += float64(t.Rows) * t.RMSE * t.RMSE
		s.LogDensity += t.LogDensity / float64(len(trials))
		s.MASE += t.scaled
		s.Coverage += t.inside
		for j, squared := range t.naive {
			naive[j] += squared
		}
	}
	best := slices.Index(naive, slices.Min(naive))
	s.RMSE, s.MASE, s.Coverage = math.Sqrt(s.RMSE/rows), s.MASE/rows, s.Coverage/rows
	s.NaiveRMSE, s.NaivePeriod = math.Sqrt(naive[best]/rows), periods[best]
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
