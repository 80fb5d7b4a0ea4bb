package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
)

// survey is what is found in a series before the models of its forecast are fitted.
type survey struct {
	*pilot
	// final is the structure of those models.
	final structure
	// open are the rows since the launch, less those that were closed.
	open      Series
	anomalies []Anomaly
	warnings  []gp.Warning
}

// newSurvey finds the structure of the observed rows of a series.
func newSurvey(ctx context.Context, past Series, own Settings) (*survey, error) {
	v := new(survey)
	s, events, err := v.outline(past, own)
	if err != nil {
		return nil, err
	}
	p, err := v.firstPilot(ctx, s, events)
	if err != nil {
		return nil, err
	}
	if p, err = p.withProposals(ctx, events); err != nil {
		return nil, err
	}
	if p, err = p.lightened(ctx); err != nil {
		return nil, err
	}
	if !p.isSparse {
		if p, err = p.settle(ctx); err != nil {
			return nil, err
		}
		if p, err = p.withLoneShift(ctx); err != nil {
			return nil, err
		}
		if v.anomalies, err = p.anomalies(ctx, v.open); err != nil {
			return nil, err
		}
		if p, err = p.withoutEpisodes(ctx, v.anomalies); err != nil {
			return nil, err
		}
	}
	v.pilot, v.final = p, p.structure
	v.final.isFinal, v.final.domain = true, p.confirmed()
	// A saved model has the inputs that its user supplies before those that follow from the date.
	v.final.inputs = slices.Clone(p.inputs)
	slices.SortStableFunc(v.final.inputs, func(a, b input) int { return min(1, len(a.rule)) - min(1, len(b.rule)) })
	if v.final.lessons.hasWidening() {
		if v.final.buildUp, err = p.buildUpShare(ctx); err != nil {
			return nil, err
		}
	}
	v.final.seasons, err = p.supportedSeasons(ctx)
	return v, err
}

// outline returns the structure as far as it takes no fit to see, and the events that are still to be added to it.
func (v *survey) outline(past Series, own Settings) (s structure, events []event, err error) {
	s = structure{budget: budgets[own.Effort], history: past, rows: past}
	if own.Bounds == nil && !own.Angle || own.Bounds != nil && *own.Bounds != (gp.Bounds{}) && own.Bounds.Low == 0 {
		s.rows = sinceLaunch(past)
		s.rows, s.inputs = withoutClosures(s.rows, newCalendar(s.rows), own.Seasons)
	}
	v.open, s.calendar = s.rows, newCalendar(s.rows)
	s.horizon = cmp.Or(own.Horizon, s.usualHorizon())
	if s.domain, err = newDomain(past, s.rows, own); err != nil {
		return s, nil, err
	}
	if s.seasons, err = s.calendar.seasons(s.rows, own.Seasons); err != nil {
		return s, nil, err
	}
	if l := own.lessons(); l.suit(s) {
		s.lessons, s.inputs = l, append(s.inputs, l.curves(s)...)
	}
	events, v.warnings, err = s.holidays(own.Holidays)
	return s, append(groupEvents(own.Events, false), events...), err
}

// firstPilot adds the inputs to s, and fits it. A row of several days, such as a week, may be dated
// by its first day or by its last. The evidence says which of the two puts the events in the right rows.
func (v *survey) firstPilot(ctx context.Context, s structure, events []event) (best *pilot, err error) {
	const leastGain = 2 // in the log evidence, since the first day is the more usual
	datings := []bool{false}
	if s.rows.Dates && len(events) > 0 && s.months == 0 && math.Round(s.step) > 1 {
		datings = append(datings, true)
	}
	var warnings []gp.Warning
	for _, byLastDay := range datings {
		dated := s
		dated.datedByLastDay, dated.inputs = byLastDay, slices.Clone(s.inputs)
		doubts, err := dated.addInputs(events)
		if err != nil {
			return nil, err
		}
		p, err := newPilot(ctx, dated)
		if err != nil {
			return nil, err
		}
		if best == nil || p.best().score() > best.best().score()+leastGain {
			best, warnings = p, doubts
		}
	}
	v.warnings = append(v.warnings, warnings...)
	return best, nil
}
