package table

import (
	"fmt"
	"math"

	"example.com/covary/internal/files/dates"
)

// conversion turns a number into days, if it can be a date.
type conversion func(float64) (days float64, ok bool)

func fromSerial(v float64) (float64, bool) {
	const from1970, to2100 = 25569, 73051
	if v < from1970 || v >= to2100 {
		return 0, false
	}
	return dates.FromSerial(v, false), true
}

// fromMonthDigits converts a number such as 202401.
func fromMonthDigits(v float64) (float64, bool) {
	days, ok := dates.FromDigits(100*v + 1)
	return days, ok && v == math.Floor(v)
}

// findNumberedDates turns numbers into dates if they are all like 20240131, or
// if they are like 202401 or a spreadsheet's day numbers under a name that says so.
func (c *Column) findNumberedDates() {
	dated := hasWord(c.Name, dateNames)
	calendar := dated || hasWord(c.Name, calendarNames)
	// One number in 27 of the right size is a date by chance.
	if (calendar || c.kinds[Number].count >= 5) && c.convert(dates.FromDigits) ||
		calendar && c.convert(fromMonthDigits) || dated && c.convert(fromSerial) {
		first := c.kinds[Number]
		c.Kind = Date
		c.note("read %s as the date %s", first.text, dates.Format(c.Value(first.row)))
	}
}

// numberedDatesWarning points out numbers that could all be dates.
func (c *Column) numberedDatesWarning() string {
	if c.Kind != Number || c.unit != "" || !c.allConvert(dates.FromDigits) && !c.allConvert(fromMonthDigits) {
		return ""
	}
	return fmt.Sprintf(`%s: %s: values such as %s are used as plain numbers; if they are dates, name the column "date"`,
		c.table.Source, c.label(), c.kinds[Number].text)
}

func (c *Column) allConvert(to conversion) bool {
	for row := range c.values.n {
		if v := c.Value(row); !math.IsNaN(v) {
			if _, ok := to(v); !ok {
				return false
			}
		}
	}
	return true
}

// convert replaces the values if all of them can be converted.
func (c *Column) convert(to conversion) bool {
	if !c.allConvert(to) {
		return false
	}
	for row := range c.values.n {
		if v := c.values.at(row); !math.IsNaN(*v) {
			*v, _ = to(*v)
		}
	}
	return true
}
