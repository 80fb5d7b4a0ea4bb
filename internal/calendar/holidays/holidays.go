// Package holidays lists national holidays.
package holidays

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/files/safetext"
)

// Holiday is one in a particular year.
type Holiday struct {
	Name string
	Day  float64 // since 1970
}

// Country is the code of a country whose holidays are known.
type Country string

// Countries returns the codes that are known, in order.
func Countries() []string { return slices.Sorted(maps.Keys(calendars)) }

// Parse reads a code in either case.
func Parse(text string) (Country, error) {
	code := strings.ToUpper(strings.TrimSpace(text))
	if code == "UK" {
		code = "GB"
	}
	if calendars[code] == nil {
		return "", fmt.Errorf("the holidays of %s are not known: choose one of %s, or list the days with --events",
			safetext.Quote(text), strings.Join(Countries(), ", "))
	}
	return Country(code), nil
}

// Between returns the holidays in those years and all between. One that is made
// up for on another day counts on both.
func (c Country) Between(firstYear, lastYear int) (list []Holiday) {
	for _, h := range calendars[string(c)] {
		for year := firstYear; year <= lastYear; year++ {
			actual, observed := h.Calc(year)
			if actual.IsZero() {
				continue
			}
			list = append(list, Holiday{h.Name, day(actual)})
			if day(observed) != day(actual) {
				list = append(list, Holiday{h.Name, day(observed)})
			}
		}
	}
	return list
}

// day ignores the zone of t, which is the machine's.
func day(t time.Time) float64 {
	return dates.Days(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC))
}
