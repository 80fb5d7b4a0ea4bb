package forecast

import (
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/optimize"
)

// Spec says what [Run] is to forecast. Its fields are the flags of gpdemo forecast.
// Columns are given by name or by position from 1, and each may be a list with commas between.
type Spec struct {
	// X is the column of times. The default is the dates, or the numbers that are in order.
	X string
	// Y is the target. The default is the last column of numbers.
	Y string
	// By tell the series apart, whatever the case of their cells.
	By []string
	// Regressors are known inputs. The last rows give their future, and have no target.
	Regressors []string

	// Ahead is how many steps to forecast. Holdout is how many of each series' last rows
	// to forecast from the others, and score. At least one of the two is needed.
	Ahead, Holdout int
	// Backtest is how many earlier origins to score. nil: 1 to 3 for a single series without Holdout.
	Backtest *int
	// Quantiles are probabilities, each of which gets its quantile in every row.
	Quantiles []float64
	Settings
	// Progress, unless nil, is called as series are finished, one call at a time.
	Progress func(optimize.Progress) `json:"-"`
}

// mostOrigins limits a backtest, which fits once for each.
const mostOrigins = 1000

// Check reports what is wrong with s, whatever the data.
func (s *Spec) Check() error {
	ahead, holdout := fault.Use("Ahead", ""), fault.Use("Holdout", "")
	switch {
	case s == nil || s.Ahead == 0 && s.Holdout == 0:
		return fault.Errorf(gp.ErrModel, "say how far to forecast with %v, or score the last rows with %v", ahead, holdout)
	case s.Ahead < 0 || s.Ahead > axis.MaxPoints:
		return fault.Errorf(gp.ErrModel, "%v takes from 1 to %d steps", ahead, axis.MaxPoints)
	case s.Holdout < 0:
		return fault.Errorf(gp.ErrModel, "%v takes a number of rows, at least 1", holdout)
	case s.Backtest != nil && (*s.Backtest < 0 || *s.Backtest > mostOrigins):
		return fault.Errorf(gp.ErrModel, "%v takes from 0 to %d origins", fault.Use("Backtest", ""), mostOrigins)
	}
	for _, p := range s.Quantiles {
		if !(p > 0 && p < 1) {
			return fault.Errorf(gp.ErrModel, "%v are probabilities between 0 and 1, and %v is none", fault.Use("Quantiles", ""), p)
		}
	}
	_, err := s.completed()
	return err
}

// ParsePeriod reads the length of a season: a number or, for dates, one with a unit, such as 12h, 14d or 6mo.
func ParsePeriod(text string, dates bool) (float64, error) {
	step, err := axis.ParseStep(text, dates)
	return step.Size(), err
}
