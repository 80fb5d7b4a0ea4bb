package tabular

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Model predicts the target of a table from its other columns.
type Model struct {
	// Predictor is the Gaussian process, or the average of some, which works on
	// matrices. The labels of its data say what each column is.
	Predictor gp.Predictor
	// Report describes the model. Only one from [Fit] has scores, and the reasons for its choices.
	Report *Report

	schema
	data gp.Data
	only []int // the codes of the outputs to predict; nil for all

	fitted    *dataset      // nil unless the model came from Fit
	held      *Predictions  // of the last rows, if they were held out
	residuals *gp.Marginals // each row as the others predict it; nil if that is not known
}

func newModel(p gp.Predictor) *Model {
	m := &Model{Predictor: p, data: p.Data()}
	m.schema = schemaOf(m.data)
	m.Report = m.describe()
	return m
}

// New returns the model of any predictor, such as one from gp.Load or package forecast.
// Its inputs go by the labels of its data, or else are called x, or x1, x2 and so on.
func New(p gp.Predictor) (*Model, error) {
	if p == nil {
		return nil, fault.Errorf(gp.ErrModel, "the predictor is nil")
	}
	for _, c := range p.Data().Labels.Inputs {
		if _, err := dates.ParseCalendar(c.Clock, c.Weeks); err != nil {
			return nil, fault.Errorf(gp.ErrData, "column %s: %w", safetext.Quote(c.Name), err)
		}
	}
	return newModel(p), nil
}

// Load reads a model that [Model.Save], gp.Save or gpdemo wrote, in any release.
func Load(ctx context.Context, r io.Reader) (*Model, error) {
	p, err := gp.Load(ctx, r, nil)
	if err != nil {
		return nil, err
	}
	return New(p)
}

// Save writes the model, with its data, as gp.Save does.
func (m *Model) Save(w io.Writer) error { return gp.Save(w, m.Predictor) }

// Output returns the model that predicts only the named one of several outputs.
func (m *Model) Output(name string) (*Model, error) {
	k := safetext.Index(m.targets(), name)
	switch {
	case k >= 0:
		one := *m
		one.only = []int{k}
		return &one, nil
	case m.outputs() == nil:
		return nil, fault.Wrong("Output", "it chooses among several outputs, and this model has only %s", m.schema.Output.Name)
	}
	return nil, fault.Wrong("Output", "the model's outputs are %s, and not %s", strings.Join(m.outputs(), ", "), safetext.Quote(name))
}

// InZone returns the model with its times following the rules of a zone, which knows the
// changes to summer time that are still to come. The zone must agree with the model's data.
func (m *Model) InZone(zone *time.Location) (*Model, error) {
	moved := *m
	moved.Inputs = slices.Clone(m.Inputs)
	for j, c := range m.Inputs {
		if c.Kind != gp.DateColumn || m.hasOnlyDates(j) {
			continue
		}
		calendar := calendarOf(c)
		if !calendar.Clock.Agrees(zone) {
			return nil, fault.Wrong("TimeZone", "the model does not follow the clock of %s: fit it again in that zone, or name none", zone)
		}
		calendar.Clock = dates.ZoneClock(zone)
		moved.Inputs[j].Clock, _ = calendar.Texts()
	}
	return &moved, nil
}

// calendarOf returns that of a label, which New has checked.
func calendarOf(c gp.Column) dates.Calendar {
	calendar, _ := dates.ParseCalendar(c.Clock, c.Weeks)
	return calendar
}

// hasOnlyDates reports whether input j is days without times, which are the same on every clock.
func (m *Model) hasOnlyDates(j int) bool { return m.Inputs[j].Clock == "" && areWholeDays(m.seen(j)) }

func areWholeDays(days []float64) bool {
	return !slices.ContainsFunc(days, func(v float64) bool { return v > math.Floor(v) })
}

// seen returns the data's values of input j.
func (m *Model) seen(j int) []float64 {
	if len(m.data.Y) == 0 {
		return nil
	}
	return mat.Col(nil, j, m.data.X)
}

// heaviest returns the model of p's heaviest member.
func heaviest(p gp.Predictor) gp.Model { return p.Members()[0].Posterior.Model() }

func traitsOf(p gp.Predictor) gp.ModelTraits { return heaviest(p).Traits() }
