package forecast

import (
	"math"
	"slices"

	"example.com/covary/internal/fitting/seasons"
)

// lessons are what some series have in common. The methods take a nil pointer for none.
type lessons struct {
	// Step is that of the series that they are for.
	Step float64
	// Amounts says that none of them seems able to go below 0.
	Amounts bool
	// Trend and Pattern are the parts of the logarithm of their common level, at the Times. Pattern has
	// the seasons and the effects of the calendar. After End, both are forecasts.
	Times, Trend, Pattern []float64
	End                   float64
	// Effects are the priors of the inputs' coefficients, by name, as shares of a series' level.
	Effects map[string]normal
	// Offsets are added to the logarithms of the priors' medians.
	Offsets map[string]float64
	// Widening, unless 0, is the factor on the variances with which 95% intervals would have held 95% of the past.
	Widening float64
}

// The names of the effects that are not the user's.
const levelEffect, trendEffect, patternEffect = "(level)", "(common trend)", "(common pattern)"

// lessons returns those that a fit with these settings may use.
func (s Settings) lessons() *lessons {
	if s.shared == nil {
		return nil
	}
	return s.shared.record.Lessons[s.cut]
}

// String says what is shared.
func (l *lessons) String() string {
	shared := "their priors"
	if _, known := l.effect(trendEffect); known {
		shared += ", a trend"
	}
	if _, known := l.effect(patternEffect); known {
		shared += ", a pattern in the calendar"
	}
	return shared
}

func (l *lessons) areAmounts() bool { return l != nil && l.Amounts }

func (l *lessons) suit(s structure) bool { return l != nil && sameStep(l.Step, s.step) && !s.isAngle }

// sameStep allows for the lengths of months.
func sameStep(a, b float64) bool { return math.Abs(a/b-1) < 0.12 }

func (l *lessons) effect(name string) (prior normal, known bool) {
	if l != nil {
		prior, known = l.Effects[name]
	}
	return prior, known
}

// curves returns the common ones as inputs. A series that ends before the others gets none: they would
// show it its future, and flatter a backtest. Nor does one that reaches beyond them.
func (l *lessons) curves(s structure) (inputs []input) {
	if len(l.Times) == 0 || slices.Min(s.rows.Values) < 0 {
		return nil
	}
	end := s.history.Times[len(s.history.Times)-1]
	if end < l.End-s.step/2 || s.start < l.Times[0]-s.step/2 || end+float64(s.horizon)*s.step > l.Times[len(l.Times)-1] {
		return nil
	}
	for _, curve := range []struct {
		name   string
		values []float64
	}{{trendEffect, l.Trend}, {patternEffect, l.Pattern}} {
		if _, known := l.Effects[curve.name]; !known {
			continue
		}
		inputs = append(inputs, input{name: curve.name, kind: sharedInput, values: func(rows Series) []float64 {
			values := make([]float64, len(rows.Times))
			for i, t := range rows.Times {
				values[i] = curve.values[seasons.Nearest(l.Times, t)]
			}
			return values
		}})
	}
	return inputs
}
