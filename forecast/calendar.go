package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/periodogram"
)

// Season is a pattern that repeats.
type Season struct {
	// Name is "daily", "weekly" or "yearly", or else empty.
	Name string
	// Period is in the units of the times: days, for dates.
	Period float64
}

// season is a Season with the detail that its shape may have.
type season struct {
	Season
	harmonics int
	given     bool // by the caller, so it needs no evidence
}

// calendar is what the times alone say of a series.
type calendar struct {
	step, start, end float64
	// year is its length in the units of the times, or 0 if they do not tell.
	year float64
}

const daysInYear = 365.25

func newCalendar(s Series) calendar {
	gaps := make([]float64, len(s.Times)-1)
	for i := range gaps {
		gaps[i] = s.Times[i+1] - s.Times[i]
	}
	c := calendar{step: median(gaps), start: s.Times[0], end: s.Times[len(gaps)]}
	switch {
	case s.Dates:
		c.year = daysInYear
	case c.start >= 1000 && c.end <= 2200 && c.step <= 1: // such as 1958.21
		c.year = 1
	}
	return c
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
// the calendar's or, where there is none, any that the values clearly show.
func (c calendar) seasons(s Series, given []float64) ([]season, error) {
	var all []season
	switch {
	case s.Dates:
		all = c.fitting(Season{"daily", 1}, Season{"weekly", 7}, Season{"yearly", daysInYear})
	case c.year > 0 && c.step < 1:
		all = c.fitting(Season{"yearly", 1})
	case len(given) == 0:
		all = c.fitting(clearSeasons(s, c.step)...)
	}
	for _, period := range given {
		if !(period >= shortestCycle*c.step && period <= c.span()) {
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

// shortestCycle is two steps, less what the calendar's months differ by.
const shortestCycle = 1.95

// fitting returns the seasons that the step resolves and that the series repeats.
func (c calendar) fitting(candidates ...Season) (seasons []season) {
	const fewestCycles = 1.5
	for _, s := range candidates {
		if s.Period >= shortestCycle*c.step && c.span() >= fewestCycles*s.Period {
			seasons = append(seasons, season{Season: s})
		}
	}
	return seasons
}

// harmonics returns how many a season gets. Each costs two states, so they stop
// short of all that the step resolves.
func (c calendar) harmonics(period float64, shorter []season) int {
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
	return max(1, min(most, int(period/c.step/shortestCycle)))
}

// clearSeasons returns the periods that stand out in the spectrum of s, without
// those that are harmonics of others.
func clearSeasons(s Series, step float64) (seasons []Season) {
	const peaks, most = 6, 2
	span := s.Times[len(s.Times)-1] - s.Times[0]
	// Frequencies closer than about a quarter of a cycle over the series look the same.
	same := func(a, b float64) bool { return math.Abs(1/a-1/b)*span < 0.25 }
	isHarmonic := func(short, long float64) bool { return long > short && same(short, long/math.Round(long/short)) }
	for _, peak := range periodogram.Peaks(s.Times, s.Values, step, peaks) {
		period := peak.Period
		if whole := step * math.Round(period/step); same(whole, period) {
			period = whole
		}
		if !peak.Clear || slices.ContainsFunc(seasons, func(o Season) bool { return isHarmonic(period, o.Period) }) {
			continue
		}
		// A season of many rows keeps its place beside a multiple, as a day does beside a week.
		seasons = slices.DeleteFunc(seasons, func(o Season) bool { return isHarmonic(o.Period, period) && period < 60*step })
		if len(seasons) < most {
			seasons = append(seasons, Season{Period: period})
		}
	}
	return seasons
}
