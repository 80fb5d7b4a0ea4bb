package forecast

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/panel"
)

// Collection is the series of a frame, in the order in which they first appear.
type Collection struct {
	Summary frame.Summary
	// Series has at least one.
	Series   []Series
	Warnings []gp.Warning
}

// Gather finds the series in a frame. Of the spec, which may be nil, it reads only the columns.
func Gather(data *frame.Frame, spec *Spec) (*Collection, error) {
	spec = cmp.Or(spec, &Spec{})
	if periods, times, areDates := periodColumns(data); periods != nil && spec.X == "" && spec.Y == "" && len(spec.Regressors) == 0 {
		return gatherAcross(data, spec, periods, times, areDates)
	}
	r, err := chooseRoles(data, spec)
	if err != nil {
		return nil, err
	}
	time := r.X[0]
	used := slices.Concat(r.X, r.Y, r.regressors)
	for _, column := range used {
		if err := column.Check(); err != nil {
			return nil, err
		}
	}
	needed := used
	if len(r.Y) > 1 { // each has gaps of its own
		needed = r.X
	}
	complete, skipped, err := columns.Complete(data, needed...)
	if err != nil {
		return nil, err
	}
	rows := panel.Timed(time)
	if len(r.regressors) > 0 { // rows without a target are the future, and not skipped
		rows, skipped = r.withRegressors(data, rows)
	}
	var others []*frame.Column
	if spec.Every == "" { // otherwise rows may well share a time
		others = data.Others(used, r.by)
	}
	if keys := panel.Keys(rows, time, r.by, others); keys != nil {
		names := strings.Join(frame.Names(keys), ",")
		return nil, fault.Errorf(gp.ErrData, "%s holds several series, one for each %s: add %v", data.Source(), safetext.Quote(names), fault.Use("By", names))
	}
	c := &Collection{Summary: r.Summary(data, len(complete), r.regressors...), Warnings: slices.Concat(r.Warnings, columns.Doubts(data, r.X, r.Y...), skipped)}
	c.Summary.Target = safetext.Some(frame.Names(r.Y))
	for _, g := range panel.Split(rows, r.by) {
		for _, target := range r.Y {
			c.Series = append(c.Series, r.series(data, g, target))
		}
	}
	return c, nil
}

// series returns that of one target in one group of rows.
func (r roles) series(data *frame.Frame, g panel.Group, target *frame.Column) Series {
	time := r.X[0]
	s := Series{
		Times: columns.At(time, g.Rows), Dates: time.Kind() == frame.Time, Values: columns.At(target, g.Rows),
		Labels:  gp.Labels{Inputs: []gp.Column{time.Label()}, Output: target.Label(), Missing: data.Missing()},
		Percent: strings.Contains(target.Text(g.Rows[0]), "%"), Key: keyOf(r.by, g),
	}
	if !data.Named() {
		s.Labels.Unnamed = len(data.Columns())
	}
	if len(r.Y) > 1 {
		s.Key = append(s.Key, KeyPart{"series", target.Name()})
	}
	for _, column := range r.regressors {
		s.Regressors = append(s.Regressors, Regressor{column.Name(), columns.At(column, g.Rows)})
	}
	return s
}

func keyOf(by []*frame.Column, g panel.Group) (key Key) {
	for j, column := range by {
		key = append(key, KeyPart{column.Name(), g.Key[j]})
	}
	return key
}

// roles are the columns of a frame by their use. X is the time alone.
type roles struct {
	*columns.Choice
	by, regressors []*frame.Column
}

func chooseRoles(data *frame.Frame, spec *Spec) (r roles, err error) {
	find := func(setting string, names ...string) []*frame.Column {
		found, failure := data.Find(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })...)
		if failure != nil && err == nil {
			err = fault.Errorf(gp.ErrData, "%v: %w", fault.Use(setting, ""), failure)
		}
		return found
	}
	r.by, r.regressors = find("By", spec.By...), find("Regressors", spec.Regressors...)
	named := columns.Roles{X: find("X", spec.X), Y: find("Y", spec.Y), Taken: slices.Concat(r.by, r.regressors)}
	angles := find("Angles", spec.Angles)
	switch {
	case err != nil:
		return r, err
	case len(named.X) > 1:
		return r, fault.Errorf(gp.ErrData, "%v names the one column of times: name other inputs with %v", fault.Use("X", ""), fault.Use("Regressors", ""))
	case spec.Aggregate == "count" && spec.Y == "":
		named.Y = []*frame.Column{frame.Numbers("count", slices.Repeat([]float64{1}, data.Len()))}
	case spec.Y == "" && len(angles) > 0:
		named.Y = angles
	case spec.Y == "":
		named.Y = seriesColumns(data, spec)
	case len(angles) > 0 && !slices.Equal(angles, named.Y):
		return r, fault.Errorf(gp.ErrSetting, "in a forecast, %v can only name the target", fault.Use("Angles", ""))
	}
	if r.Choice, err = columns.Choose(data, named); err != nil {
		return r, err
	}
	time := panel.Time(r.X)
	if time == nil {
		return r, fault.Errorf(gp.ErrData, "%s has no column of dates, or of numbers in order: name the times with %v or, if the first row has a year for each column, add %v",
			data.Source(), fault.Use("X", ""), fault.Use("Header", "yes"))
	}
	for _, column := range r.X {
		if column != time {
			r.LeftOut = append(r.LeftOut, frame.LeftOut{Name: column.Name(), Reason: fault.Warn(fault.Reading, "not in %v", fault.Use("Regressors", ""))})
		}
	}
	r.X = []*frame.Column{time}
	return r, nil
}

// withRegressors leaves out the rows that have a target but lack a regressor, and warns of them.
func (r roles) withRegressors(data *frame.Frame, rows []int) (kept []int, warnings []gp.Warning) {
	var skipped []int
	for _, row := range rows {
		lacks := func(c *frame.Column) bool { return math.IsNaN(c.Value(row)) }
		if !lacks(r.Y[0]) && slices.ContainsFunc(r.regressors, lacks) {
			skipped = append(skipped, row)
		} else {
			kept = append(kept, row)
		}
	}
	if len(skipped) > 0 {
		warnings = append(warnings, fault.Warn(fault.Reading, "%s: skipped %s for an empty regressor: %s",
			data.Source(), safetext.Count(len(skipped), "row"), columns.Places(data, skipped)))
	}
	return kept, warnings
}
