package forecast

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/kernels"
)

// Findings are a series' forecast, and what its model says of it. Without [Spec.Ahead], they
// are those of the rows that were held out.
type Findings struct {
	Forecast  []Row          `json:"forecast"`
	Seasons   []Season       `json:"seasons"`
	Effects   []Effect       `json:"effects"`
	Shifts    []DatedShift   `json:"shifts"`
	Anomalies []DatedAnomaly `json:"anomalies"`
	Holdout   *Score         `json:"holdout,omitempty"`
	Backtest  *Score         `json:"backtest,omitempty"`
	Models    []Member       `json:"models"`
	Choices   []gp.Warning   `json:"choices"`
	Warnings  []gp.Warning   `json:"warnings"`

	// NeedsALook, unless it is "", says why a person should look at the series.
	NeedsALook string `json:"needs_a_look,omitempty"`

	// Past, Step and Outliers are the [Model]'s Series, Step and Outliers.
	Past     Series    `json:"-"`
	Step     float64   `json:"-"`
	Outliers []float64 `json:"-"`
	// Actual has the value of each row of the forecast, if those were held out.
	Actual []float64 `json:"-"`
	// Model has all the rows, even those that were held out. Only a single series keeps it.
	Model *Model `json:"-"`

	urgency   int // of the look
	level     float64
	areCounts bool
}

// Row is the forecast at one time.
type Row struct {
	Time   Moment      `json:"time"`
	Mean   frame.Float `json:"mean"`
	Median frame.Float `json:"median"`
	Lower  frame.Float `json:"lower"`
	Upper  frame.Float `json:"upper"`
	// Quantiles are named by their probabilities, as in "q0.1".
	Quantiles map[string]frame.Float `json:"quantiles,omitempty"`
}

// Moment is a time of a series. Its Date is empty if the times are plain numbers.
type Moment struct {
	Value float64
	Date  string
}

// MarshalJSON writes the date, or else the number.
func (m Moment) MarshalJSON() ([]byte, error) {
	if m.Date != "" {
		return json.Marshal(m.Date)
	}
	return json.Marshal(m.Value)
}

// String returns the date, or else the number.
func (m Moment) String() string {
	if m.Date != "" {
		return m.Date
	}
	return fmt.Sprintf("%.10g", m.Value)
}

// DatedShift is a [Shift] in a report.
type DatedShift struct {
	Time Moment      `json:"time"`
	Size frame.Float `json:"size"`
}

// DatedAnomaly is an [Anomaly] in a report.
type DatedAnomaly struct {
	From Moment      `json:"from"`
	To   Moment      `json:"to"`
	Z    frame.Float `json:"z"`
}

// String gives the span, and says whether it is high or low.
func (a DatedAnomaly) String() string {
	text := a.From.String()
	if a.To != a.From {
		text += " to " + a.To.String()
	}
	if a.Z > 0 {
		return text + " (high)"
	}
	return text + " (low)"
}

// Member describes one Gaussian process of the average.
type Member struct {
	Weight     float64 `json:"weight"`
	Likelihood string  `json:"likelihood"`
	Transform  string  `json:"transform"`
	Kernel     string  `json:"kernel"`
	// Observation has the parameters after the kernel's, such as the noise.
	Observation map[string]float64 `json:"observation"`
}

func newFindings(m *Model, next *Forecast, spec *Spec) *Findings {
	f := &Findings{
		Seasons: append([]Season{}, m.Seasons...), Effects: append([]Effect{}, m.Effects...), Shifts: []DatedShift{}, Anomalies: []DatedAnomaly{},
		Choices: append([]gp.Warning{}, m.Choices...), Warnings: append([]gp.Warning{}, m.Warnings...), Past: m.Series, Step: m.Step, Outliers: m.Outliers,
		level: spec.level(), areCounts: m.structure.hasRate(),
	}
	times := slices.Concat(m.Series.Times, next.Times)
	moment := m.Series.moments(times)
	past := func(t float64) Moment { return moment(slices.Index(times, t)) }
	for i := range next.Times {
		f.Forecast = append(f.Forecast, next.row(i, moment(len(m.Series.Times)+i), spec))
		if m.structure.isAngle {
			f.Forecast[i].wrap(slices.Min(m.Series.Values) < 0)
		}
	}
	for _, shift := range m.Shifts {
		f.Shifts = append(f.Shifts, DatedShift{past(shift.Time), frame.Float(shift.Size)})
	}
	for _, a := range m.Anomalies {
		f.Anomalies = append(f.Anomalies, DatedAnomaly{past(a.From), past(a.To), frame.Float(a.Z)})
	}
	for _, member := range m.Predictor.Members() {
		model := member.Posterior.Model()
		own := Member{member.Weight, model.Traits().Likelihood, model.Transform.String(), fmt.Sprint(model.Kernel), map[string]float64{}}
		for _, p := range model.Params()[len(kernels.Params(model.Kernel)):] {
			own.Observation[p.Name] = p.Value
		}
		f.Models = append(f.Models, own)
	}
	return f
}

func (f *Forecast) row(i int, time Moment, spec *Spec) Row {
	tail := (1 - spec.level()) / 2
	q := f.Quantiles(i, append([]float64{0.5, tail, 1 - tail}, spec.Quantiles...))
	row := Row{Time: time, Mean: frame.Float(f.Mean[i]), Median: frame.Float(q[0]), Lower: frame.Float(q[1]), Upper: frame.Float(q[2])}
	if len(spec.Quantiles) > 0 {
		row.Quantiles = map[string]frame.Float{}
	}
	for k, p := range spec.Quantiles {
		row.Quantiles[quantileName(p)] = frame.Float(q[3+k])
	}
	return row
}

// wrap takes degrees to the range from 0 to 360 or, if signed, from −180 to 180. An interval runs clockwise from Lower to Upper.
func (row *Row) wrap(signed bool) {
	row.change(func(degrees frame.Float) frame.Float {
		if degrees = frame.Float(math.Remainder(float64(degrees), 360)); degrees < 0 && !signed {
			return degrees + 360
		}
		return degrees
	})
}

// change replaces the mean and each quantile by a function of it.
func (row *Row) change(f func(frame.Float) frame.Float) {
	row.Mean, row.Median, row.Lower, row.Upper = f(row.Mean), f(row.Median), f(row.Lower), f(row.Upper)
	for name, v := range row.Quantiles {
		row.Quantiles[name] = f(v)
	}
}

// moments returns a function that writes each of the times as the series' file would.
func (s Series) moments(times []float64) func(i int) Moment {
	if !s.Dates {
		return func(i int) Moment { return Moment{Value: times[i]} }
	}
	calendar, _ := s.calendar() // Series.check has seen to it
	offsets, format := calendar.Clock.Offsets(times), calendar.Formatter(times)
	return func(i int) Moment { return Moment{times[i], format(times[i], offsets[i])} }
}

func (s Series) calendar() (dates.Calendar, error) {
	label := s.timeLabel()
	return dates.ParseCalendar(label.Clock, label.Weeks)
}
