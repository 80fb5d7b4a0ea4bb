package choice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// season is one that an input may have.
type season struct {
	seasons.Season
	column, harmonics int
	steps             float64 // in a cycle
	// known says that the period is the calendar's, or a whole number of steps.
	known bool
	// drifts says that its shape changes slowly.
	drifts bool
}

func (s season) String() string {
	return "a " + cmp.Or(s.Name, digits.Text(s.Period, 4)+"-long") + " season"
}

// expression returns its kernel, among that many inputs.
func (s season) expression(inputs int) string {
	period := fmt.Sprint(s.Period)
	if s.known {
		period = "fixed(" + period + ")"
	}
	kernel := fmt.Sprintf("seasonal(harmonics=%d, period=%s)", s.harmonics, period)
	if s.harmonics == 1 { // its decay would mean nothing
		kernel = fmt.Sprintf("cosine(period=%s)", period)
	}
	if s.drifts {
		kernel = "matern32*" + kernel
	}
	if inputs > 1 {
		return fmt.Sprintf("select(%d, %s)", s.column, kernel)
	}
	return kernel
}

// trySeasons adds each season that the rows show, and then what a series with seasons usually has too.
func (c *chooser) trySeasons(ctx context.Context, plain *trial) *trial {
	best := plain
	var names []string
	for _, s := range c.possibleSeasons() {
		var next *trial
		if c.table != nil {
			next = c.withSeason(ctx, best, s)
		} else {
			next = c.addSeason(ctx, best, &s)
		}
		if next != best {
			best, names = next, append(names, s.String())
		}
	}
	if best == plain {
		return plain
	}
	if len(c.stats.Columns) == 1 {
		seasonal := best
		best = c.richer(ctx, seasonal, seasonal.name+" + matern32")
		// Restarts would take most of a long series' time. They gain only where two curves can divide the work in several ways.
		c.Warm = c.stats.X.Len >= manyRows && best == seasonal
	}
	c.explain(Kernel, "%s, which beat a smooth curve alone: %s", strings.Join(names, " and "), versus(average{best}, plain))
	return best
}

// addSeason gives a field's kernel a season, if the evidence pays for it, and otherwise returns t. It sets s to what it took.
func (c *chooser) addSeason(ctx context.Context, t *trial, s *season) *trial {
	with := func(s season) *trial { return c.richer(ctx, t, t.name+" + "+s.expression(len(c.stats.Columns))) }
	best := with(*s)
	if s.known && s.Name == "" {
		best = loosenPeriod(best, s, with)
	}
	if best == t || c.stats.X.Len < manyRows {
		return best
	}
	return dropHarmonics(best, *s, with)
}

// loosenPeriod returns the trial of a whole period, unless the season slips out of phase under it. Then
// either the period only lies near a whole number of steps, or the shape drifts; the evidence says which.
func loosenPeriod(whole *trial, s *season, with func(season) *trial) *trial {
	free, drifting := *s, *s
	free.known, drifting.drifts = false, true
	byPeriod := with(free)
	if byPeriod.worth() <= whole.worth()+margin {
		return whole
	}
	if byDrift := with(drifting); byDrift.worth()+margin > byPeriod.worth() {
		*s = drifting
		return byDrift
	}
	params := kernels.Params(byPeriod.model.Kernel)
	s.known, s.Period = false, params[len(params)-1].Value
	return byPeriod
}

// dropHarmonics takes out those that many cycles do not show. They add next to nothing, and on a long series each costs seconds.
func dropHarmonics(best *trial, s season, with func(season) *trial) *trial {
	const manyCycles, slightLoss = 30, 1 // in the sample; and in nats
	if float64(len(best.sample.Y)) < manyCycles*s.steps {
		return best
	}
	needed := best.logEvidence - slightLoss
	for s.harmonics /= 3; s.harmonics > 0; s.harmonics /= 3 {
		fewer := with(s)
		if fewer.logEvidence < needed {
			break
		}
		best = fewer
	}
	return best
}

// withSeason gives every kernel of the table a season, if the evidence pays for it, and otherwise returns t.
func (c *chooser) withSeason(ctx context.Context, t *trial, s season) *trial {
	with := *c.table
	with.seasons = append(slices.Clip(with.seasons), s)
	next := first(fitAll(ctx, t.sample, mostSteps, with.draft(plainRecipe, t.model, len(t.sample.Y))))
	if next == nil || next.worth() < t.worth()+margin {
		return t
	}
	c.table = &with
	return next
}

// possibleSeasons returns those of the first input that is a date, or of a lone input that goes by nearly even steps.
func (c *chooser) possibleSeasons() (possible []season) {
	const mostRows, mostHarmonics = 20_000, 10
	labels := c.stats.Data.Labels.Inputs
	column := slices.IndexFunc(labels, func(input gp.Column) bool { return input.Kind == gp.DateColumn })
	isDate := column >= 0
	if column = max(column, 0); !isDate && (len(c.stats.Columns) > 1 || len(labels) > 0 && labels[0].Kind != gp.NumberColumn) {
		return nil
	}
	times, order := slices.Clone(c.stats.X.Column(column)), make([]int, c.stats.X.Len)
	floats.ArgsortStable(times, order)
	distinct := slices.Compact(slices.Clone(times))
	if len(distinct) < fewestRows {
		return nil
	}
	step := seasons.Step(distinct)
	found, ofCalendar := seasons.OfCalendar(distinct, isDate)
	if !ofCalendar && mostlyApart(times, step/2) {
		values := points.Pick(c.stats.Residual, order[:min(len(order), mostRows)])
		found = seasons.OfSpectrum(times[:len(values)], values)
	}
	for _, s := range found {
		steps := s.Period / step
		// Scattered dates show finer detail than their typical step does.
		harmonics := int(max(1, min(s.Period/c.stats.Columns[column].Gap/seasons.ShortestCycle, mostHarmonics)))
		known := s.Name != "" || math.Abs(steps-math.Round(steps)) <= 1e-9
		possible = append(possible, season{Season: s, column: column, harmonics: harmonics, steps: steps, known: known})
	}
	return possible
}

// mostlyApart reports whether nine in ten of some sorted times follow the one before by gap or more. A clock's
// do, though it may jitter or repeat itself; the settings of an experiment, scattered or replicated, do not.
func mostlyApart(times []float64, gap float64) bool {
	crowded := 0
	for i, t := range times[1:] {
		if t-times[i] < gap {
			crowded++
		}
	}
	return 10*crowded < len(times)
}
