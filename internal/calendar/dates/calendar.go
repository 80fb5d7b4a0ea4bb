package dates

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Calendar is what a column of dates needs, besides its days, to be continued and
// written as it was read. The zero value is plain dates in UTC.
type Calendar struct {
	Clock Clock
	Weeks WeekForm
}

// Texts returns the clock and the form of weeks as a model's labels hold them. Both are "" for plain dates in UTC.
func (c Calendar) Texts() (clock, weeks string) {
	if !c.Clock.IsUTC() {
		clock = c.Clock.String()
	}
	return clock, string(c.Weeks)
}

// ParseCalendar is the inverse of [Calendar.Texts].
func ParseCalendar(clock, weeks string) (Calendar, error) {
	parsed, err := ParseClock(clock)
	return Calendar{parsed, WeekForm(weeks)}, err
}

// Format prints days of UTC in ISO 8601, with the time unless it is midnight.
func Format(days float64) string { return Formatter([]float64{days})(days) }

// Formatter is [Calendar.Formatter] for plain dates in UTC.
func Formatter(column []float64) func(days float64) string {
	format := Calendar{}.Formatter(column)
	return func(days float64) string { return format(days, Offset{}) }
}

// Formatter returns a function that prints all of column alike, so that other
// programs read it as one: as weeks, as dates, or with times that have the same
// number of decimals. Values that are no dates print as numbers.
func (c Calendar) Formatter(column []float64) func(local float64, o Offset) string {
	weekFormat := weekFormats[c.Weeks]
	timed, decimals := !c.Clock.IsUTC(), ""
	for _, days := range column {
		if !InRange(days) {
			continue
		}
		t := Time(days)
		timed = timed || days != math.Floor(days)
		if timed || t.Weekday() != time.Monday {
			weekFormat = ""
		}
		if t.Nanosecond()%1e6 != 0 {
			decimals = ".000000"
		} else if t.Nanosecond() != 0 && decimals == "" {
			decimals = ".000"
		}
	}
	layout := time.DateOnly
	if timed && c.Clock.IsUTC() {
		layout = "2006-01-02T15:04:05" + decimals + "Z"
	} else if timed {
		layout = "2006-01-02T15:04:05" + decimals + "-07:00"
	}
	return func(local float64, o Offset) string {
		switch {
		case !InRange(local):
			return strconv.FormatFloat(local, 'g', -1, 64)
		case weekFormat != "":
			year, week := Time(local).ISOWeek()
			return fmt.Sprintf(weekFormat, year, week)
		}
		return o.in(Time(local).Add(-o.duration())).Format(layout)
	}
}
