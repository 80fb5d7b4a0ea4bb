package forecast

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/files/table"
)

// Report is the forecasts of a collection. As JSON it is what gpdemo forecast --json prints.
type Report struct {
	frame.Summary
	Series   []*Result    `json:"series"`
	Warnings []gp.Warning `json:"warnings"`
	// Level is the probability between the lower and upper end of each interval.
	Level float64 `json:"-"`

	header []string
}

// Result is what became of one series: an error, or else the findings.
type Result struct {
	Key   Key    `json:"key"`
	Err   error  `json:"-"`
	Error string `json:"error,omitempty"` // the text of Err
	*Findings
}

// The kinds of warning about a series.
const (
	LastValueOdd  gp.WarningKind = "last_value_odd" // it was left out, but may start a new level
	FewValues     gp.WarningKind = "few_values"     // they are too few, or never change
	UnknownEffect gp.WarningKind = "unknown_effect" // the past does not show that of an event or a regressor
	NoBacktest    gp.WarningKind = "no_backtest"    // the series is too short for it
)

func newReport(c *Collection, spec *Spec) *Report {
	return &Report{
		Summary: c.Summary, Warnings: append([]gp.Warning{}, c.Warnings...),
		Level: spec.level(), header: Header(c.Series[0], spec),
	}
}

// Forecasted returns the series that have a forecast.
func (r *Report) Forecasted() []*Result {
	return slices.DeleteFunc(slices.Clone(r.Series), func(s *Result) bool { return s.Err != nil })
}

// Header returns the names of the columns that [Report.WriteCSV] writes for a collection with
// that series. One of its own whose name is taken gets "given_" in front.
func Header(s Series, spec *Spec) []string {
	results := []string{"mean", "median", "lower", "upper"}
	for _, p := range spec.Quantiles {
		results = append(results, quantileName(p))
	}
	var given []string
	for _, part := range append(slices.Clip(s.Key), KeyPart{Column: s.timeLabel().Name}) {
		for slices.Contains(results, part.Column) || slices.Contains(given, part.Column) {
			part.Column = "given_" + part.Column
		}
		given = append(given, part.Column)
	}
	return append(given, results...)
}

func quantileName(probability float64) string {
	return "q" + strconv.FormatFloat(probability, 'f', -1, 64)
}

// WriteCSV writes a header and the rows of every series that has a forecast. No text
// in it can act as a spreadsheet's formula.
func (r *Report) WriteCSV(out io.Writer) error {
	w := table.NewWriter(out)
	w.Text(r.header...)
	err := w.EndRow()
	for _, result := range r.Forecasted() {
		if err == nil {
			err = result.write(w, r.header)
		}
	}
	return cmp.Or(err, w.Flush())
}

// WriteCSV writes the lines that [Report.WriteCSV] has for one series, given its [Header].
func (r *Result) WriteCSV(out io.Writer, header []string) error {
	w := table.NewWriter(out)
	return cmp.Or(r.write(w, header), w.Flush())
}

func (r *Result) write(w *table.Writer, header []string) (err error) {
	for i := 0; err == nil && r.Err == nil && i < len(r.Forecast); i++ {
		r.Forecast[i].write(w, r.Key, header)
		err = w.EndRow()
	}
	return err
}

func (row *Row) write(w *table.Writer, key Key, header []string) {
	for _, part := range key {
		w.Text(part.Value)
	}
	if row.Time.Date != "" {
		w.Text(row.Time.Date)
	} else {
		w.Number(row.Time.Value)
	}
	w.Number(float64(row.Mean), float64(row.Median), float64(row.Lower), float64(row.Upper))
	for _, name := range header[len(key)+5:] {
		w.Number(float64(row.Quantiles[name]))
	}
}
