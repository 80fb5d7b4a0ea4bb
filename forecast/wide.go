package forecast

import (
	"math"
	"slices"
	"strconv"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/panel"
)

// periodColumns returns the columns whose names are years or dates, with those times, if there are enough for a series.
func periodColumns(data *frame.Frame) (periods []*frame.Column, times []float64, areDates bool) {
	const firstYear, lastYear = 1000, 2200
	for _, c := range data.Columns() {
		year, err := strconv.Atoi(c.Name())
		reading, isDate := dates.Parse(c.Name(), dates.Unknown)
		switch isYear := err == nil && year >= firstYear && year <= lastYear; {
		case isYear && !areDates:
			periods, times = append(periods, c), append(times, float64(year))
		case !isYear && isDate && reading.DayFirst == reading.MonthFirst && (areDates || periods == nil):
			periods, times, areDates = append(periods, c), append(times, reading.DayFirst), true
		}
	}
	hasTimes := slices.ContainsFunc(data.Columns(), func(c *frame.Column) bool { return c.Kind() == frame.Time })
	if len(periods) < fewestRows || hasTimes && len(periods) < data.Len() && !areDates { // such as shops with numbers for names
		return nil, nil, false
	}
	return periods, times, areDates
}

// gatherAcross returns the series of a frame with a row for each, and a column for each period.
// Unless the spec names them, the keys are the first columns that tell the rows apart.
func gatherAcross(data *frame.Frame, spec *Spec, periods []*frame.Column, times []float64, areDates bool) (*Collection, error) {
	by, err := data.Find(spec.By...)
	if err != nil {
		return nil, fault.Errorf(gp.ErrData, "%v: %w", fault.Use("By", ""), err)
	}
	rows, others := indices(0, data.Len()), data.Others(periods, by)
	for len(spec.By) == 0 && len(others) > 0 && len(panel.Split(rows, by)) < len(rows) {
		if more := append(slices.Clip(by), others[0]); len(panel.Split(rows, more)) > len(panel.Split(rows, by)) {
			by = more
		}
		others = others[1:]
	}
	if len(panel.Split(rows, by)) < len(rows) && spec.Every == "" {
		return nil, fault.Errorf(gp.ErrData, "%s has a column for each period, and several rows for one series: name the columns that tell them apart with %v",
			data.Source(), fault.Use("By", ""))
	}
	labels := gp.Labels{Inputs: []gp.Column{{Name: "year"}}, Output: gp.Column{Name: "value"}}
	if areDates {
		labels.Inputs[0] = gp.Column{Name: "date", Kind: gp.DateColumn}
	}
	c := &Collection{Summary: frame.Summary{Source: data.Source(), Rows: len(rows), Inputs: []string{labels.Inputs[0].Name}, Target: "value", LeftOut: []frame.LeftOut{}}}
	c.Summary.Notes = append(data.Notes(), fault.Warn(fault.Reading, "each row is a series, with a column for each period from %s to %s", periods[0].Name(), periods[len(periods)-1].Name()))
	for _, p := range periods {
		if err := p.Check(); err != nil && p.Kind() != frame.Empty {
			return nil, err
		}
	}
	for _, g := range panel.Split(rows, by) {
		s := Series{Dates: areDates, Labels: labels, Key: keyOf(by, g)}
		for _, row := range g.Rows {
			for k, p := range periods {
				if p.Kind() != frame.Empty && !math.IsNaN(p.Value(row)) {
					s.Times, s.Values = append(s.Times, times[k]), append(s.Values, p.Value(row))
				}
			}
		}
		c.Series = append(c.Series, s)
	}
	return c, nil
}

// seriesColumns returns the candidates for the target if each seems to be a series of its own: they
// are three or more, beside a column of dates, and none is a mark of 0 and 1. Otherwise it returns nil.
func seriesColumns(data *frame.Frame, spec *Spec) (series []*frame.Column) {
	const fewest = 3
	if spec.Y != "" || len(spec.By)+len(spec.Regressors) > 0 || spec.Every != "" {
		return nil
	}
	for _, c := range data.Columns() {
		if c.Kind() == frame.Number && c.Aside() == "" {
			series = append(series, c)
		}
	}
	isMark := func(c *frame.Column) bool { return isIndicator(c.Values()) && varies(c.Values()) }
	others := data.Others(series)
	if len(series) < fewest || len(others) != 1 || others[0].Kind() != frame.Time || slices.ContainsFunc(series, isMark) {
		return nil
	}
	return series
}
