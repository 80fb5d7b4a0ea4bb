// Package dates reads and prints dates, which the rest of the project holds as
// days since 1970-01-01 on some [Clock]: UTC, unless the data follow a local one.
package dates

import (
	"math"
	"time"
)

const (
	secondsPerDay = 86400
	// A float64 of days resolves about a microsecond, so finer digits are rounding.
	resolution = 10 * time.Microsecond
	// The days of the years 1 to 9999.
	firstDay, lastDay = -719162, 2932897
)

// Days returns t in days since 1970-01-01 UTC.
func Days(t time.Time) float64 {
	return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay
}

// Time is the inverse of Days, to ten microseconds.
func Time(days float64) time.Time {
	whole := math.Floor(days)
	within := time.Duration((days - whole) * secondsPerDay * 1e9).Round(resolution)
	return time.Unix(int64(whole)*secondsPerDay, 0).UTC().Add(within)
}

// InRange reports whether days lies in the years 1 to 9999.
func InRange(days float64) bool { return days >= firstDay && days < lastDay }

// Epoch is a way in which spreadsheets number the days.
type Epoch uint8

// The epochs. The first two differ only in January and February 1900.
const (
	From1900 Epoch = iota // Excel's: 1 is 1 January 1900, and 60 a 29 February that never was
	From1899              // LibreOffice's: 0 is 30 December 1899
	From1904              // 0 is 1 January 1904
)

// FromSerial converts a spreadsheet's day number to days, to the millisecond
// that spreadsheets keep. Excel has no dates before 1900; programs that do count
// them back from 30 December 1899.
func FromSerial(serial float64, epoch Epoch) float64 {
	switch {
	case epoch == From1904:
		serial += 1462
	case epoch == From1900 && serial >= 1 && serial < 60:
		serial++
	}
	return Days(Time(serial - 25569).Round(time.Millisecond))
}

// FromDigits converts a number such as 20240131, in the years 1800 to 2199, to days.
func FromDigits(v float64) (days float64, ok bool) {
	if !(v >= 18000101 && v < 22000101) || v != math.Floor(v) {
		return 0, false
	}
	n := int(v)
	days = civil(n/10000, n/100%100, n%100, timeOfDay{})
	return days, !math.IsNaN(days)
}

// civil returns the days of a calendar date and time, or NaN if there is no such date.
func civil(year, month, day int, c timeOfDay) float64 {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1 || month < 1 || month > 12 || day < 1 || day > 31 || t.Day() != day {
		return math.NaN()
	}
	return Days(t.Add(c.sinceMidnight - c.offset.duration()))
}
