package forecast

import (
	"cmp"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/target"
	"example.com/covary/optimize"
)

// Spec says what [Run] is to forecast. Its fields are the flags of gpdemo forecast.
// Columns are given by name or by position from 1, and each may be a list with commas between.
type Spec struct {
	// X is the column of times. The default is the dates, or the numbers that are in order.
	X string
	// Y is the target, or several that are each a series. The default is the last column of numbers.
	Y string
	// By tell the series apart, whatever the case of their cells.
	By []string
	// Regressors are known inputs. The last rows give their future, and have no target.
	Regressors []string

	// Angles names the target, if it holds degrees on a circle.
	Angles string

	// Every gathers the rows into periods of one step, such as "1d", "1w" or "1mo". Aggregate says
	// what a period holds of its rows: their "sum", which is the default, their "mean" or their "count".
	Every, Aggregate string
	// Absent says what a step with no row means: "zero" or "unknown". The default is as the values show.
	Absent string
	// Totals adds the sums over the last column of By, over the last two, and so on, with means that add up.
	Totals bool

	// Ahead is how many steps to forecast. Holdout is how many of each series' last rows
	// to forecast from the others, and score. At least one of the two is needed.
	Ahead, Holdout int
	// Backtest is how many earlier origins to score. nil: 1 to 3 for a single series without Holdout.
	Backtest *int
	// Quantiles are probabilities, each of which gets its quantile in every row.
	Quantiles []float64
	// Alone forecasts each series by itself, with nothing learned from the others.
	Alone bool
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
		return fault.Errorf(gp.ErrSetting, "say how far to forecast with %v, or score the last rows with %v", ahead, holdout)
	case s.Ahead < 0 || s.Ahead > axis.MaxPoints:
		return fault.Errorf(gp.ErrSetting, "%v takes from 1 to %d steps", ahead, axis.MaxPoints)
	case s.Holdout < 0:
		return fault.Errorf(gp.ErrSetting, "%v takes a number of rows, at least 1", holdout)
	case s.Backtest != nil && (*s.Backtest < 0 || *s.Backtest > mostOrigins):
		return fault.Errorf(gp.ErrSetting, "%v takes from 0 to %d origins", fault.Use("Backtest", ""), mostOrigins)
	case !slices.Contains([]string{"", "sum", "mean", "count"}, s.Aggregate) || s.Aggregate != "" && s.Every == "":
		return fault.Errorf(gp.ErrSetting, "%v is sum, mean or count, and needs %v", fault.Use("Aggregate", ""), fault.Use("Every", ""))
	case !slices.Contains([]string{"", "zero", "unknown"}, s.Absent):
		return fault.Errorf(gp.ErrSetting, "%v is zero or unknown", fault.Use("Absent", ""))
	}
	for _, p := range s.Quantiles {
		if !(p > 0 && p < 1) {
			return fault.Errorf(gp.ErrSetting, "%v are probabilities between 0 and 1, and %v is none", fault.Use("Quantiles", ""), p)
		}
	}
	_, err := s.completed()
	return err
}

// ParseBounds reads [Settings.Bounds]: "LO:HI", where either may be left out, or "none", or "" for nil.
func ParseBounds(text string) (*gp.Bounds, error) {
	low, high, none, err := columns.ParseBounds(text)
	switch open := target.Open; {
	case err != nil || text == "":
		return nil, err
	case none:
		return &gp.Bounds{}, nil
	default:
		return &gp.Bounds{Low: *cmp.Or(low, &open.Low), High: *cmp.Or(high, &open.High)}, nil
	}
}

// ParsePeriod reads the length of a season: a number or, for dates, one with a unit, such as 12h, 14d or 6mo.
func ParsePeriod(text string, dates bool) (float64, error) {
	step, err := axis.ParseStep(text, dates)
	return step.Size(), err
}

// settings returns those of a series' forecast, with the lessons of its collection.
func (s *Spec) settings(shared *Shared) Settings {
	own := s.Settings
	own.shared, own.Horizon = shared, cmp.Or(own.Horizon, max(s.Ahead, s.Holdout))
	own.Level, own.Angle = own.level(), own.Angle || s.Angles != ""
	return own
}
