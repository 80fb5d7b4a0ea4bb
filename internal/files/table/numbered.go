package table

import (
	"fmt"
	"math"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/fault"
)

// conversion turns a number into days, if it can be a date.
type conversion func(float64) (days float64, ok bool)

func (f form) fromSerial(v float64) (float64, bool) {
	const to2100 = 47482
	days := dates.FromSerial(v, f.epoch)
	return days, v > 0 && v < 1e5 && days >= 0 && days < to2100
}

// fromMonthDigits converts a number such as 202401.
func fromMonthDigits(v float64) (float64, bool) {
	days, ok := dates.FromDigits(100*v + 1)
	return days, ok && v == math.Floor(v)
}

// findNumberedDates turns numbers into dates if they are all like 20240131, or
// if they are like 202401 or a spreadsheet's day numbers and a name or an option says so.
func (c *Column) findNumberedDates(f form) {
	dated, first := hasWord(c.Name, dateNames), c.kinds[Number]
	calendar := dated || hasWord(c.Name, calendarNames)
	var hint fault.Warning
	switch {
	case f.Weeks && c.firstUnlike(likeWeek) < 0:
		if row := c.firstUnlike(dates.FromWeekDigits); row >= 0 {
			c.failAt(example{row: row, text: fmt.Sprint(c.Value(row))}, "is not an ISO week, as that year has only 52: write the column as dates")
			return
		}
		c.convert(dates.FromWeekDigits)
		c.Calendar.Weeks = dates.CompactWeeks
	case calendar && c.convert(fromMonthDigits):
		hint = fault.Warn(fault.Reading, " (%v reads it as a week)", fault.Use("Weeks", ""))
	// One number in 27 of the right size is a date by chance.
	case (calendar || first.count >= 5) && c.convert(dates.FromDigits), dated && c.convert(f.fromSerial):
	default:
		return
	}
	c.Kind = Date
	c.note("read %s as the date %s%v", first.text, dates.Format(c.Value(first.row)), hint)
}

// likeWeek accepts the digits of a week, and week 53 in any year.
func likeWeek(v float64) (float64, bool) {
	if math.Mod(v, 100) == 53 {
		v--
	}
	return dates.FromWeekDigits(v)
}

// numberedDatesWarning points out numbers that could all be dates.
func (c *Column) numberedDatesWarning() fault.Warning {
	remedy := badData(`dates, name the column "date"`)
	switch {
	case c.Kind != Number || c.unit != "":
		return fault.Warning{}
	case c.firstUnlike(dates.FromDigits) < 0, c.firstUnlike(fromMonthDigits) < 0:
	case c.firstUnlike(likeWeek) < 0:
		remedy = badData("ISO weeks, use %v", fault.Use("Weeks", ""))
	default:
		return fault.Warning{}
	}
	return fault.Warn(fault.Reading, "%s: %s: values such as %s are used as plain numbers; if they are %v", c.table.Source, c.label(), c.kinds[Number].text, remedy)
}

// firstUnlike returns the first row whose value cannot be converted, or -1.
func (c *Column) firstUnlike(to conversion) int {
	for row := range c.values.n {
		if _, ok := to(c.Value(row)); !ok && !math.IsNaN(c.Value(row)) {
			return row
		}
	}
	return -1
}

// convert replaces the values if all of them can be converted.
func (c *Column) convert(to conversion) bool {
	if c.firstUnlike(to) >= 0 {
		return false
	}
	for row := range c.values.n {
		if v := c.values.at(row); !math.IsNaN(*v) {
			*v, _ = to(*v)
		}
	}
	return true
}
