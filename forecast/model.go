package forecast

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/optimize"
)

// Model is a fitted series. It is safe for concurrent use.
type Model struct {
	// Predictor is the Gaussian process, or the average of several. Its inputs
	// are the time, and then a column for each of Effects.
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
	Warnings []gp.Warning

	structure structure
	members   []member
	future    Series
}

// Forecast is the distribution of the values at some times.
type Forecast struct {
	Times []float64
	*gp.Marginals
}

// Fit returns the model of a series.
func Fit(ctx context.Context, series Series, settings *Settings) (*Model, error) {
	own, err := settings.completed()
	if err != nil {
		return nil, err
	}
	m := new(Model)
	m.Series, m.future, err = series.split()
	if err != nil {
		return nil, err
	}
	if err := checkSize(m.Series.Values); err != nil {
		return nil, err
	}
	if err := checkCounts(m.Series, own.Likelihood); err != nil {
		return nil, err
	}
	p, err := m.findStructure(ctx, own)
	if err != nil {
		return nil, err
	}
	m.structure = p.structure
	m.structure.likelihood, m.structure.widens = own.Likelihood, true
	m.structure.seasons, err = p.supportedSeasons(ctx)
	if err != nil {
		return nil, err
	}
	m.members, err = p.members(ctx, m.structure)
	if err != nil {
		return nil, err
	}
	m.Predictor, err = mixtureOf(m.members)
	if err != nil {
		return nil, err
	}
	if err := m.describe(ctx, own.Level); err != nil {
		return nil, err
	}
	return m, nil
}

// findStructure returns the pilot once it has the series' shifts, and lacks its
// outliers. It notes the anomalies on the way.
func (m *Model) findStructure(ctx context.Context, own Settings) (p *pilot, err error) {
	s := structure{calendar: newCalendar(m.Series), budget: budgets[own.Effort], rows: m.Series}
	s.seasons, err = s.calendar.seasons(m.Series, own.Seasons)
	if err != nil {
		return nil, err
	}
	events, err := own.allEvents(m.Series)
	if err != nil {
		return nil, err
	}
	s.inputs, m.Warnings, err = newInputs(m.Series, events, s.calendar)
	if err != nil {
		return nil, err
	}
	p, err = newPilot(ctx, s)
	if err != nil {
		return nil, err
	}
	p, err = p.settle(ctx)
	if err != nil {
		return nil, err
	}
	m.Anomalies, err = p.anomalies(ctx, m.Series)
	if err != nil {
		return nil, err
	}
	return p.withoutEpisodes(ctx, m.Anomalies)
}

// checkSize refuses values whose variances, and the products of those, a float64 cannot hold.
func checkSize(values []float64) error {
	if size := floats.Norm(values, math.Inf(1)); size > 1e50 || size < 1e-50 && size > 0 {
		return fmt.Errorf("%w: the largest value has the size %.3g, outside the range from 1e-50 to 1e50; change the units", gp.ErrData, size)
	}
	return nil
}

func checkCounts(s Series, l gp.Likelihood) error {
	if !(structure{likelihood: l}).isCounts() {
		return nil
	}
	if i := slices.IndexFunc(s.Values, isNoCount); i >= 0 {
		return fmt.Errorf("%w: the value at %s is %v, which is no count; correct it, or choose the gaussian likelihood", gp.ErrData, s.format(s.Times[i]), s.Values[i])
	}
	if floats.Max(s.Values) == 0 {
		return fmt.Errorf("%w: every count is 0, which tells no rate; choose the gaussian likelihood", gp.ErrData)
	}
	return nil
}

func isNoCount(v float64) bool { return v < 0 || v != math.Floor(v) }

// looksLikeFewEvents reports whether the values are counts, of which a tenth or more are 0.
func looksLikeFewEvents(values []float64) bool {
	zeros := floats.Count(func(v float64) bool { return v == 0 }, values)
	return 10*zeros >= len(values) && zeros < len(values) && !slices.ContainsFunc(values, isNoCount)
}

// describe fills in what m says of its series.
func (m *Model) describe(ctx context.Context, level float64) (err error) {
	s := m.structure
	m.Step = s.step
	for _, season := range s.seasons {
		m.Seasons = append(m.Seasons, season.Season)
	}
	m.Shifts, m.Effects, err = s.sizes(ctx, m.members, level)
	if err != nil {
		return err
	}
	m.Outliers = pick(m.Series.Times, m.Series.placesWithout(s.rows))
	if slices.Contains(m.Outliers, s.end) {
		m.Warnings = append(m.Warnings, fault.Warn(LastValueOdd, "the last value, at %s, is far from the others and was left out; "+
			"if it starts a new level, the forecast misses that until another value confirms it", m.Series.format(s.end)))
	}
	if s.likelihood == nil && looksLikeFewEvents(s.rows.Values) {
		m.Warnings = append(m.Warnings, fault.Warn(optimize.WrongLikelihood, "the values look like small counts, and these intervals can reach below zero; %v forecasts whole numbers", fault.Use("Likelihood", "negbin")))
	}
	if floats.Min(s.rows.Values) == floats.Max(s.rows.Values) {
		m.Warnings = append(m.Warnings, fault.Warn(FewValues, "the values never change, so the intervals have no width"))
	} else if len(s.rows.Values) < 8 {
		m.Warnings = append(m.Warnings, fault.Warn(FewValues, "with %d values, the forecast and its intervals are little more than a guess", len(s.rows.Values)))
	}
	return nil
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
	calendar, err := m.Series.calendar()
	if err != nil {
		return nil, err
	}
	step, err := axis.UsualStep(m.Series.Times, m.Series.Dates)
	if err != nil {
		return nil, err
	}
	times, _, err := step.AheadOn(calendar.Clock, m.Series.Times, steps)
	if err != nil {
		return nil, err
	}
	return m.at(ctx, Series{Times: times, Dates: m.Series.Dates})
}

func (m *Model) at(ctx context.Context, rows Series) (*Forecast, error) {
	if err := rows.checkRegressors(); err != nil {
		return nil, err
	}
	marginals, err := m.Predictor.Predict(ctx, design(rows, m.structure.inputs))
	if err != nil {
		return nil, err
	}
	return &Forecast{rows.Times, marginals}, nil
}
