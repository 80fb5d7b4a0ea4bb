package forecast

import (
	"cmp"
	"fmt"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/holidays"
	"example.com/covary/internal/fault"
)

// Settings are the options of [Fit] and [Backtest]. A nil pointer gives the defaults.
type Settings struct {
	// Seasons are periods that the calendar does not imply, in the units of the times.
	Seasons []float64
	// Events are days that differ, past and future. Those of one name share an effect, whatever its case.
	Events []Event
	// Holidays is the code of a country, such as "US", whose holidays are events too.
	Holidays string
	// Likelihood is one of counts, or Student's t. If it is nil, the values decide,
	// unless KeepLikelihood says that Gaussian noise is meant.
	Likelihood     gp.Likelihood
	KeepLikelihood bool
	// Bounds are limits to the values. nil: those that they show. The zero value lifts all.
	Bounds *gp.Bounds
	// Angle says that the values are degrees on a circle, even if they seldom pass 360.
	Angle bool
	// Horizon is the number of steps ahead that matters most, by which the models are weighted.
	// 0: [Spec.Ahead], the horizon of a backtest, or else a year or an eighth of the series.
	Horizon int
	Effort  Effort
	// Level is the probability of the intervals of effects, and of those whose
	// coverage is scored. 0: 0.95.
	Level float64

	// shared has the lessons of the series' collection. Those without each series' last cut rows apply.
	shared      *Shared
	cut         int
	isLogarithm bool // of the values already, so that they stay on their scale
}

// Effort is a budget of work. It counts operations and not seconds, so results
// are the same on every machine.
type Effort int

// The efforts.
const (
	Quick    Effort = iota - 1 // two models, with parameters from fewer rows
	Normal                     // the default
	Thorough                   // every model, with parameters from more rows
)

// budget is what an effort allows.
type budget struct {
	// gradient and average are the costs, by [gp.Model.Cost], that one gradient
	// may have, and one on all rows for each model in the average.
	gradient, average float64
	tolerance         float64 // in the log posterior
	latest            int     // rows at even steps from which parameters are estimated
}

var budgets = map[Effort]budget{
	Quick:    {gradient: 0.01, tolerance: 0.2, latest: 300},
	Normal:   {gradient: 0.025, average: 0.08, tolerance: 0.05, latest: 500},
	Thorough: {gradient: 0.4, average: 10, tolerance: 0.01, latest: 4000},
}

func (s *Settings) level() float64 { return cmp.Or(s.Level, 0.95) }

// completed checks s, and returns it with its defaults.
func (s *Settings) completed() (Settings, error) {
	var own Settings
	if s != nil {
		own = *s
	}
	own.Level = own.level()
	if own.Holidays != "" {
		if _, err := holidays.Parse(own.Holidays); err != nil {
			return own, fault.Errorf(gp.ErrModel, "%v: %w", fault.Use("Holidays", ""), err)
		}
	}
	if !(own.Level > 0 && own.Level < 1) {
		return own, fault.Errorf(gp.ErrModel, "the level is %v; give %v a probability between 0 and 1, such as 0.95", own.Level, fault.Use("Level", ""))
	}
	if _, known := budgets[own.Effort]; !known {
		return own, fmt.Errorf("%w: the effort is %d; choose Quick, Normal or Thorough", gp.ErrModel, own.Effort)
	}
	if (gp.Model{Likelihood: own.Likelihood}).Traits().Labels {
		return own, fmt.Errorf("%w: a forecast is of numbers or counts, and %s is for labels; fit those with package optimize, or gpdemo fit", gp.ErrUnsupported, own.Likelihood)
	}
	if own.Horizon < 0 {
		return own, fault.Errorf(gp.ErrModel, "the horizon is %d; give a number of steps, or 0", own.Horizon)
	}
	for _, e := range own.Events {
		if !isFinite(e.Time) {
			return own, fmt.Errorf("%w: the event %s is at %v; give it a time", gp.ErrData, e.Name, e.Time)
		}
	}
	return own, nil
}
