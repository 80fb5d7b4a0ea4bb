package beamforecast

import (
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"example.com/covary/forecast"
	"example.com/covary/gp"
)

func init() {
	for _, element := range []any{Rows{}, Result{}, Problem{}} {
		beam.RegisterType(reflect.TypeOf(element))
	}
}

// Namespace is that of the counters.
const Namespace = "covary"

var (
	rowsRead       = beam.NewCounter(Namespace, "rows_read")
	rowsRejected   = beam.NewCounter(Namespace, "rows_rejected")
	seriesFound    = beam.NewCounter(Namespace, "series_found")
	seriesForecast = beam.NewCounter(Namespace, "series_forecast")
	seriesRejected = beam.NewCounter(Namespace, "series_rejected")
	seriesInDoubt  = beam.NewCounter(Namespace, "series_with_warnings")
)

// Rows are some of one series, from a single row to all. Those of one key are joined, whatever the case of its values.
type Rows struct {
	Key []forecast.KeyPart
	// Times, Dates, Values, Regressors and Percent are as in a [forecast.Series].
	Times      []float64
	Dates      bool
	Values     []float64
	Regressors []forecast.Regressor
	Percent    bool
	// TimeName and ValueName name the columns. Clock and Weeks are those of a [gp.Column] of dates, and may be empty.
	TimeName, ValueName string
	Clock, Weeks        string
	// Source and Line say where the first of them was read. They are optional.
	Source string
	Line   int
}

func (r Rows) key() forecast.Key { return r.Key }

func (r Rows) series() forecast.Series {
	time := gp.Column{Name: r.TimeName, Clock: r.Clock, Weeks: r.Weeks}
	if r.Dates {
		time.Kind = gp.DateColumn
	}
	return forecast.Series{
		Key: r.Key, Times: r.Times, Dates: r.Dates, Values: r.Values, Regressors: r.Regressors, Percent: r.Percent,
		Labels: gp.Labels{Inputs: []gp.Column{time}, Output: gp.Column{Name: r.ValueName}},
	}
}

// Result is the forecast of one series.
type Result struct {
	Key   []forecast.KeyPart
	Steps []Step
	// Header names the key's columns, the time, and then a step's numbers.
	Header []string
}

// Step is the forecast at one time.
type Step struct {
	Time                       forecast.Moment
	Mean, Median, Lower, Upper float64
	// Quantiles are in the order of the spec's.
	Quantiles []float64
}

// Problem is a row or a series that was left out, or a doubt about a forecast.
type Problem struct {
	// Kind is [BadRow], [BadSeries] or [Warning].
	Kind string
	// Series names the series, if there is one. Source and Line say where the row is, or the series' first.
	Series string
	Source string
	Line   int
	Reason string
}

// The kinds of problem.
const (
	BadRow    = "row"
	BadSeries = "series"
	Warning   = "warning"
)
