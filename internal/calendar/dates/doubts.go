package dates

import (
	"errors"
	"math"

	"example.com/covary/internal/fault"
)

// Doubts follows a column's dates from row to row, to see whether they make more
// sense in their rarer meaning.
type Doubts struct {
	doubt Doubt // of the first
	count int   // of the dates with that doubt

	last, lastYearFirst float64
	path, pathYearFirst float64 // the days travelled from row to row
	steps, inSameMonth  int     // changes of date, and those that keep the month's name
}

// Add takes the next date that has a doubt, and its days.
func (d *Doubts) Add(v Reading, days float64) {
	switch {
	case d.count == 0:
		d.doubt = v.Doubt
	case v.Doubt != d.doubt:
		return
	case days != d.last:
		d.steps++
		d.path += math.Abs(days - d.last)
		d.pathYearFirst += math.Abs(v.YearFirst - d.lastYearFirst)
		if Time(days).Month() == Time(d.last).Month() {
			d.inSameMonth++
		}
	}
	d.count++
	d.last, d.lastYearFirst = days, v.YearFirst
}

// ErrOrder is the problem of a date whose year may come first.
var ErrOrder = fault.Errorf(fault.ErrData, "may start with the day, the month or the year: say which with %v, mdy or ymd", fault.Use("DateOrder", "dmy"))

// Problem says what is doubtful about a column with that many dates, or returns nil.
func (d *Doubts) Problem(total int) error {
	switch {
	case d.count < total || d.steps == 0:
	case d.doubt == MayStartWithYear && d.pathYearFirst < d.path:
		return ErrOrder
	case d.doubt == MayLackYear && 3*d.inSameMonth >= d.steps:
		return errors.New("may end with a day or a year: write the column with four-digit years, as in 2024-01-29 or Jan 2029")
	case d.doubt == MaySpanYears:
		return errors.New("may be a month or a span of two years: write the column as single years (2008) or as full dates (2008-09-01)")
	}
	return nil
}
