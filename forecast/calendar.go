package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/seasons"
)

// Season is a pattern that repeats.
type Season struct {
	// Name is "daily", "weekly" or "yearly", or else empty.
	Name string `json:"name,omitempty"`
	// Period is in the units of the times: days, for dates.
	Period float64 `json:"period"`
}

// season is a Season with the detail that its shape may have.
type season struct {
	Season
	harmonics int
	given     bool // by the caller, so it needs no evidence
}

const monthLength = seasons.DaysInYear / 12

// calendar is what the times alone say of a series.
type calendar struct {
	step, start, end float64
	// year is its length in the units of the times, or 0 if they do not tell.
	year float64
	// months is how many of the calendar's months a row covers, or 0 if it does not keep to them.
	months int
	// datedByLastDay says that a row of several days covers those up to its date.
	datedByLastDay bool
}

func newCalendar(s Series) calendar {
	c := calendar{step: seasons.Step(s.Times), start: s.Times[0], end: s.Times[len(s.Times)-1], year: seasons.Year(s.Times, s.Dates)}
	// Four weeks are no month.
	if months := int(math.Round(c.step / monthLength)); s.Dates && c.step > 28 && 12%months == 0 && sameStep(c.step, float64(months)*monthLength) {
		c.months = months
	}
	return c
}

// usualHorizon is that of a model whose caller has not said how far it will forecast.
func (c calendar) usualHorizon() int {
	const units = 12
	return int(math.Round(units * c.unit() / c.step))
}

func (c calendar) span() float64 { return c.end - c.start + c.step }

// unit is the time in which the priors are stated. They were learned on series
// of about a hundred months, so it is a month where the step allows, and
// otherwise a hundredth of the series.
func (c calendar) unit() float64 {
	unit := max(c.step, c.span()/100)
	if c.year > 0 {
		unit = min(unit, c.year/12)
	}
	return unit
}

// seasons returns those that s may have, shortest first: the given ones, and
// the calendar's, and any others that the values clearly show.
func (c calendar) seasons(s Series, given []float64) ([]season, error) {
	found, known := seasons.OfCalendar(s.Times, s.Dates)
	if !known && len(given) == 0 {
		found = seasons.OfSpectrum(s.Times, s.Values)
	} else if len(given) == 0 {
		found = append(found, ownCycles(s, found)...)
	}
	var all []season
	for _, f := range found {
		all = append(all, season{Season: Season(f)})
	}
	const fewestMonths = 8 // the shape of a month is faint beside that of a week
	if s.Dates && c.step >= 1 && c.step <= longestDailyStep && c.span() > fewestMonths*monthLength {
		all = append(all, season{Season: Season{"monthly", monthLength}})
	}
	for _, period := range given {
		if !(period >= seasons.ShortestCycle*c.step && period <= c.span()) {
			return nil, fmt.Errorf("%w: a season of %v does not fit the series: it must last from two steps, of %.6g each, to all its %.6g%s",
				gp.ErrModel, period, c.step, c.span(), map[bool]string{true: " days"}[s.Dates])
		}
		if i := slices.IndexFunc(all, func(other season) bool { return math.Abs(other.Period/period-1) < 0.005 }); i >= 0 {
			all[i].given = true
		} else {
			all = append(all, season{Season: Season{Period: period}, given: true})
		}
	}
	slices.SortFunc(all, func(a, b season) int { return cmp.Compare(a.Period, b.Period) })
	for i := range all {
		all[i].harmonics = c.harmonics(all[i].Period, all[:i])
	}
	return all, nil
}

// harmonics returns how many a season gets. Each costs two states, so they stop
// short of all that the step resolves.
func (c calendar) harmonics(period float64, shorter []season) int {
	if period == monthLength {
		return 4 // weeks resolve that many too, as they fall on ever other days of the month
	}
	shorter = slices.DeleteFunc(slices.Clone(shorter), func(s season) bool { return s.Period == monthLength || 2*s.Period > period })
	most := 26
	if len(shorter) > 0 {
		const perShorterCycle, fewCycles = 6, 8
		cycles := period / shorter[len(shorter)-1].Period
		switch {
		case cycles < fewCycles: // the days of a week each have a shape of their own
			most = perShorterCycle * int(math.Round(cycles))
		case len(shorter) == 1:
			most = 16
		default:
			most = 6
		}
	}
	return max(1, min(most, int(period/c.step/seasons.ShortestCycle)))
}
