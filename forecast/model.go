package forecast

import (
	"context"
	"fmt"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
)

// Model is a fitted series. It is safe for concurrent use.
type Model struct {
	// Predictor is the Gaussian process, or the average of several. Its inputs are the
	// time, and then a column for each of Effects and for closed times, as its labels say.
	Predictor gp.Predictor
	// Series holds the observed rows, in order of time.
	Series Series
	// Step is the usual time between rows.
	Step float64
	// Seasons are those that the values show, the shortest first.
	Seasons []Season
	Effects []Effect
	Shifts  []Shift
	// Anomalies are in order of strength.
	Anomalies []Anomaly
	// Outliers are the times of the rows so far out that Predictor was not given them.
	Outliers []float64
	// Choices say what the values were taken to be, and Warnings what is in doubt.
	Choices, Warnings []gp.Warning

	structure  structure
	members    []member
	future     Series
	resolution resolution
}

// Forecast is the distribution of the values at some times.
type Forecast struct {
	Times []float64
	*gp.Marginals

	resolution resolution
}

// Fit returns the model of a series.
func Fit(ctx context.Context, series Series, settings *Settings) (*Model, error) {
	own, err := settings.completed()
	if err != nil {
		return nil, err
	}
	m := new(Model)
	if m.Series, m.future, err = series.split(); err != nil {
		return nil, err
	}
	v, err := newSurvey(ctx, m.Series, own)
	if err != nil {
		return nil, err
	}
	m.structure, m.resolution = v.final, v.resolution()
	if m.members, err = v.members(ctx); err != nil {
		return nil, err
	}
	if m.Predictor, err = averageOf(m.members, v.final.bounds); err != nil {
		return nil, err
	}
	if m.Shifts, m.Effects, err = v.final.sizes(ctx, m.members, own.Level); err != nil {
		return nil, err
	}
	m.describe(v)
	return m, nil
}

// describe fills in what m says of its series.
func (m *Model) describe(v *survey) {
	s := m.structure
	m.Step, m.Anomalies, m.Choices, m.Warnings = newCalendar(m.Series).step, v.anomalies, v.choices(), v.warnings
	for _, season := range s.seasons {
		m.Seasons = append(m.Seasons, season.Season)
	}
	m.Outliers = points.Pick(v.open.Times, v.open.placesWithout(s.rows))
	if slices.Contains(m.Outliers, s.end) {
		m.Warnings = append(m.Warnings, fault.Warn(LastValueOdd, "the last value, at %s, is far from the others and was left out; "+
			"if it starts a new level, the forecast misses that until another value confirms it", m.Series.format(s.end)))
	}
	const fewValues = 8
	if !varies(s.rows.Values) && !s.hasRate() {
		m.Warnings = append(m.Warnings, fault.Warn(FewValues, "the values never change, so the intervals have no width"))
	} else if len(s.rows.Values) < fewValues {
		m.Warnings = append(m.Warnings, fault.Warn(FewValues, "with %d values, the forecast and its intervals are little more than a guess", len(s.rows.Values)))
	}
}

// Ahead returns the forecast of the next steps, which follow the calendar. With
// regressors, they are the series' future rows instead.
func (m *Model) Ahead(ctx context.Context, steps int) (*Forecast, error) {
	if steps < 1 {
		return nil, fmt.Errorf("%w: a forecast needs at least 1 step, not %d", gp.ErrData, steps)
	}
	if len(m.Series.Regressors) > 0 {
		if known := len(m.future.Times); known < steps {
			return nil, fmt.Errorf("%w: %d steps ahead need the regressors' future values, and %d rows have them; "+
				"add rows at the end that have times and regressors but no value", gp.ErrData, steps, known)
		}
		return m.at(ctx, m.future.rows(indices(0, steps)))
	}
	times, err := m.Series.timesAhead(steps)
	if err != nil {
		return nil, err
	}
	return m.at(ctx, Series{Times: times, Dates: m.Series.Dates})
}

// timesAhead returns the next steps, on the calendar and the clock of s.
func (s Series) timesAhead(steps int) ([]float64, error) {
	calendar, err := s.calendar()
	if err != nil {
		return nil, err
	}
	step, err := axis.UsualStep(s.Times, s.Dates)
	if err != nil {
		return nil, err
	}
	times, _, err := step.AheadOn(calendar.Clock, s.Times, steps)
	return times, err
}

func (m *Model) at(ctx context.Context, rows Series) (*Forecast, error) {
	if err := rows.checkRegressors(); err != nil {
		return nil, err
	}
	marginals, err := m.Predictor.Predict(ctx, design(rows, m.structure.inputs))
	if err != nil {
		return nil, err
	}
	return &Forecast{rows.Times, marginals, m.resolution}, nil
}
