package dates

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	for want, texts := range map[string][]string{
		"2023-01-25": {"2023-01-25", "2023/1/25", "2023.01.25", "25 Jan 2023", "January 25th, 2023", "25-JAN-23",
			"Wed, 25 Jan 2023 00:00:00 GMT", "2023-Jan-25", "25Jan2023", "2023-01-24T24:00", "2023-01-25 12:00 AM"},
		"1949-04-01": {"1949-04", "04/1949", "Apr 1949", "1949 April", "Apr-49", "1949M04", "1949-Q2", "Q2 1949"},
		"2023-01-25T13:30:00Z": {"2023-01-25T13:30:00Z", "2023-01-25 13:30", "2023-01-25 1:30:00 pm",
			"2023-01-25T19:00+05:30", "2023-01-25 08:30:00 -0500", "2023-01-25 14:30+01", "2023-01-25 13:30:00 UTC"},
		"1969-12-31T23:59:59.125Z": {"1969-12-31T23:59:59.125", "1969-12-31 23:59:59,1250000000001"},
	} {
		for _, text := range texts {
			r, ok := Parse(text, Unknown)
			if assert.True(t, ok, text) {
				assert.Equal(t, want, Format(r.DayFirst), text)
				assert.Equal(t, r.DayFirst, r.MonthFirst, text)
			}
		}
	}
}

func TestNoDates(t *testing.T) {
	for _, text := range []string{"", "2023", "2023.10", "2023-13", "2023-02-29", "1.234.567", "1 2 2023", "12:30", "Jan 12",
		"13/13/2023", "2023-01-25 25:00", "2023-01-25 13:00 PM", "2023-01-25 10:00 CST", "2023-01-25 10:00:7", "-2023-01-25", "1-2-3-4"} {
		_, ok := Parse(text, Unknown)
		assert.False(t, ok, text)
	}
}

func TestOrder(t *testing.T) {
	for order, want := range map[Order]string{DayFirst: "2003-02-01", MonthFirst: "2003-01-02", YearFirst: "2001-02-03"} {
		r, _ := Parse("01/02/03", order)
		assert.Equal(t, Reading{DayFirst: r.DayFirst, MonthFirst: r.DayFirst, ShortYear: true}, r)
		assert.Equal(t, want, Format(r.DayFirst))
	}
	r, _ := Parse("13/01/1970", Unknown)
	assert.Equal(t, 12.0, r.DayFirst)
	assert.True(t, math.IsNaN(r.MonthFirst))
}

func TestNumberedDates(t *testing.T) {
	assert.Equal(t, "2023-01-05T08:00:00Z", Format(FromSerial(44931.333333333, From1900)))
	assert.Equal(t, "1900-01-01", Format(FromSerial(1, From1900)))
	assert.Equal(t, "1904-01-02", Format(FromSerial(1, From1904)))
	days, ok := FromDigits(19700201)
	assert.True(t, ok)
	assert.Equal(t, 31.0, days)
	_, ok = FromDigits(19700230)
	assert.False(t, ok)
}

func TestFormatter(t *testing.T) {
	assert.Equal(t, "1970-01-02T00:00:00Z", Formatter([]float64{1, 1.5})(1))
	assert.Equal(t, "1e+300", Format(1e300))
}
